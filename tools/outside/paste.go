package outside

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Addition is a server that is about to be added, and the secrets that were taken out of it, by name.
type Addition struct {
	Name    string
	Server  Server
	Secrets map[string]string
}

// pastedServer is an entry as Claude Desktop, Cursor, Windsurf and VS Code write it.
type pastedServer struct {
	Type, Command, URL, ServerURL string
	Args                          []any
	Env, Headers                  map[string]any
	Disabled                      bool
}

// ReadServers reads what the trader typed or pasted: a command line, an address, or
// the usual mcpServers JSON. The name is needed only where the text gives none.
func ReadServers(name, text string) (added []Addition, err error) {
	var entries map[string]pastedServer
	switch text = strings.TrimSpace(text); {
	case text == "":
		return nil, errors.New("give a command, an address, or the server's mcpServers JSON")
	case text[0] == '{' || quotedKey.MatchString(text):
		if entries, err = readJSON(name, text); err != nil {
			return nil, err
		}
	case strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://"):
		entries = map[string]pastedServer{name: {URL: text}}
	default:
		entries = map[string]pastedServer{name: readCommandLine(text)}
	}
	for _, typed := range sortedKeys(entries) {
		if strings.TrimSpace(typed) == "" {
			return nil, errors.New("give the server a name")
		}
		if entries[typed].Disabled {
			continue
		}
		addition := entries[typed].addition(strings.Trim(identifier(typed), "_-"))
		if err := addition.Server.Check(addition.Name); err != nil {
			return nil, err
		}
		added = append(added, addition)
	}
	if added == nil {
		return nil, errors.New("the JSON holds no server that is turned on; paste one with a command or a url")
	}
	return added, nil
}

var (
	quotedKey = regexp.MustCompile(`^"[^"]*"\s*:`)
	shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	quoted    = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	variable  = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*)=(.*)$`)
)

// readCommandLine knows quotes and leading NAME=value words. A backslash is plain, as in a Windows path.
func readCommandLine(line string) pastedServer {
	server := pastedServer{Env: map[string]any{}}
	for _, word := range shellWord.FindAllString(line, -1) {
		word = quoted.ReplaceAllString(word, "$1$2")
		if match := variable.FindStringSubmatch(word); server.Command != "" {
			server.Args = append(server.Args, word)
		} else if match != nil {
			server.Env[match[1]] = match[2]
		} else {
			server.Command = word
		}
	}
	return server
}

// readJSON takes a whole settings file, its table of servers with or without the braces, or one entry.
func readJSON(name, text string) (entries map[string]pastedServer, err error) {
	if text[0] != '{' {
		text = "{" + strings.TrimSuffix(text, ",") + "}"
	}
	var outer struct {
		MCPServers, Servers json.RawMessage
		Command, URL        string
	}
	err = json.Unmarshal([]byte(text), &outer)
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
		return nil, fmt.Errorf("the JSON breaks off or has a mistake on line %d; check its commas, quotes and braces", 1+strings.Count(text[:syntax.Offset], "\n"))
	}
	if outer.Command+outer.URL != "" {
		key, _ := json.Marshal(name) // text always encodes
		text = fmt.Sprintf("{%s:%s}", key, text)
	}
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(string(outer.MCPServers), string(outer.Servers), text)))
	if decoder.UseNumber(); decoder.Decode(&entries) != nil {
		return nil, errors.New(`the JSON is not of the form {"mcpServers": {"name": {"command": "…", "args": ["…"]}}}`)
	}
	return entries, nil
}

var (
	secretName = regexp.MustCompile(`(?i)key|token|secret|passw|passphrase|credential|cookie|authorization|(^|[-_])(pat|pwd|pass|auth|dsn)$`)
	// A key is a long run of letters and digits. An address can hold a password, or a key in its query.
	longRun       = regexp.MustCompile(`[A-Za-z0-9]{20,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}`)
	secretAddress = regexp.MustCompile(`://([^/\s]*:[^/\s]*@|\S*\?\S*=)`)
	notSecret     = regexp.MustCompile(`(?i)^(true|false|\d{0,3})$|\$\{`)
	labelled      = regexp.MustCompile(`^([\w-]+)(=|: ?)([^/\\].*)$`)
	scheme        = regexp.MustCompile(`(?i)^(bearer|basic|token) `)
)

func looksSecret(label, value string) bool {
	return !notSecret.MatchString(value) &&
		(secretName.MatchString(label) || secretAddress.MatchString(value) || longRun.MatchString(value) && strings.ContainsAny(value, "0123456789"))
}

// addition replaces each value that looks like a secret with a reference to it.
func (p pastedServer) addition(name string) Addition {
	a := Addition{Name: name, Secrets: map[string]string{}}
	hide := func(label, value string) string {
		if !looksSecret(label, value) {
			return value
		}
		// Named after the server too, since many servers call theirs API_KEY.
		stem := strings.ToUpper(strings.ReplaceAll(identifier("MCP_"+name+"_"+strings.TrimLeft(label, "-")), "-", "_"))
		key := stem[:min(len(stem), 60)]
		for n := 2; a.Secrets[key] != ""; n++ {
			key = fmt.Sprint(stem[:min(len(stem), 60)], "_", n)
		}
		kind := scheme.FindString(value)
		a.Secrets[key] = value[len(kind):]
		return kind + "${" + key + "}"
	}
	hideAll := func(values map[string]any) map[string]string {
		hidden := map[string]string{}
		for _, label := range sortedKeys(values) {
			hidden[label] = hide(label, fmt.Sprint(values[label]))
		}
		return hidden
	}
	a.Server = Server{Command: p.Command, URL: cmp.Or(p.URL, p.ServerURL), Env: hideAll(p.Env), Headers: hideAll(p.Headers)}
	flag := "arg"
	for _, item := range p.Args {
		switch arg, match := fmt.Sprint(item), labelled.FindStringSubmatch(fmt.Sprint(item)); {
		case match != nil:
			a.Server.Args, flag = append(a.Server.Args, match[1]+match[2]+hide(match[1], match[3])), "arg"
		case strings.HasPrefix(arg, "-"):
			a.Server.Args, flag = append(a.Server.Args, arg), arg
		default:
			a.Server.Args, flag = append(a.Server.Args, hide(flag, arg)), "arg"
		}
	}
	if address, err := url.Parse(a.Server.URL); err == nil && address.Host != "" && address.User == nil {
		a.Server.SSE = p.Type == "sse" || p.Type == "" && strings.HasSuffix(address.Path, "/sse")
		// The host stays in sight, since it is what the secret is bound to.
		if path, label := strings.TrimPrefix(address.RequestURI(), "/"), "path"; !strings.Contains(a.Server.URL, "${") {
			if address.RawQuery != "" {
				label = "key"
			}
			a.Server.URL = address.Scheme + "://" + address.Host + "/" + hide(label, path)
		}
	}
	return a
}

var unfit = regexp.MustCompile(`[^\w-]+`)

// identifier returns a name in the letters that every model server accepts.
func identifier(name string) string { return unfit.ReplaceAllString(strings.TrimSpace(name), "_") }
