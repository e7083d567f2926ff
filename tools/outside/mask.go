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

// mask hides a source's secrets in whatever comes back from it.
type mask struct{ *strings.Replacer }

// newMask takes values by name. It knows each as it is written in an address, in JSON and in base64 too.
func newMask(secrets map[string]string) mask {
	var pairs [][]string
	for name, value := range secrets {
		quoted, _ := json.Marshal(value) // text always encodes
		forms := []string{value, url.QueryEscape(value), url.PathEscape(value), string(quoted[1 : len(quoted)-1]), base64.RawStdEncoding.EncodeToString([]byte(value))}
		for _, form := range forms {
			pairs = append(pairs, []string{form, "[" + name + "]"})
		}
	}
	// Longest first, or a secret that begins with another would keep its end.
	slices.SortFunc(pairs, func(a, b []string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	return mask{strings.NewReplacer(slices.Concat(pairs...)...)}
}

// value masks decoded JSON, which stays valid even where a secret is a number.
func (m mask) value(value any) any {
	switch value := value.(type) {
	case string:
		return m.Replace(value)
	case json.Number:
		if masked := m.Replace(value.String()); masked != value.String() {
			return masked
		}
	case []any:
		for i := range value {
			value[i] = m.value(value[i])
		}
	case map[string]any:
		masked := make(map[string]any, len(value))
		for key, item := range value {
			masked[m.Replace(key)] = m.value(item)
		}
		return masked
	}
	return value
}

// brief returns a message as one short line. It masks first, since a secret that is cut in two would not be found.
func (m mask) brief(message string) string {
	return clip(strings.Join(strings.Fields(m.Replace(message)), " "), maxErrorBytes)
}

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}
