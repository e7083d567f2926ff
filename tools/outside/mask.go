package outside

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

const maxErrorBytes = 500

// mask hides a source's secrets in whatever comes back from it. It maps each way of writing one to its name.
type mask map[string]string

// newMask takes values by name. It knows each as it is written in an address, in JSON and in base64 too.
func newMask(secrets map[string]string) mask {
	m := mask{}
	for name, value := range secrets {
		quoted, _ := json.Marshal(value) // text always encodes
		for _, form := range []string{value, url.QueryEscape(value), url.PathEscape(value), string(quoted[1 : len(quoted)-1]), base64.RawStdEncoding.EncodeToString([]byte(value))} {
			m[form] = name
		}
	}
	delete(m, "")
	return m
}

// text finds every secret before it replaces any, so that of two that overlap neither leaves a part behind.
func (m mask) text(text string) string {
	type span struct {
		start, end int
		name       string
	}
	var spans []span
	for form, name := range m {
		for from := 0; ; from++ {
			found := strings.Index(text[from:], form)
			if from += found; found < 0 {
				break
			}
			spans = append(spans, span{from, from + len(form), name})
		}
	}
	if spans == nil {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var masked strings.Builder
	covered := 0
	for _, s := range spans {
		if s.end > covered {
			masked.WriteString(text[covered:max(covered, s.start)] + "[" + s.name + "]")
			covered = s.end
		}
	}
	return masked.String() + text[covered:]
}

// value masks decoded JSON, which stays valid even where a secret is a number.
func (m mask) value(value any) any {
	switch value := value.(type) {
	case string:
		return m.text(value)
	case json.Number:
		if masked := m.text(value.String()); masked != value.String() {
			return masked
		}
	case []any:
		for i := range value {
			value[i] = m.value(value[i])
		}
	case map[string]any:
		masked := make(map[string]any, len(value))
		for key, item := range value {
			masked[m.text(key)] = m.value(item)
		}
		return masked
	}
	return value
}

// brief returns a message as one short line. It masks first, since a secret that is cut in two would not be found.
func (m mask) brief(message string) string {
	return clip(strings.Join(strings.Fields(m.text(message)), " "), maxErrorBytes)
}

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}
