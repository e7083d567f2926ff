package outside

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"wick/internal/transport"
)

// Server says how to reach an MCP server: by a command or at an address. In
// Args, Env, Headers and the path of URL, ${NAME} stands for the secret of that name.
type Server struct {
	Command string            `toml:"command,omitempty"`
	Args    []string          `toml:"args,omitempty"`
	Env     map[string]string `toml:"env,omitempty"`
	URL     string            `toml:"url,omitempty"`
	Headers map[string]string `toml:"headers,omitempty"`
	// SSE chooses the older of the two HTTP transports.
	SSE bool `toml:"sse,omitempty"`
	// ReadOnly names the tools that the trader says change nothing. A server's own word is not taken for it.
	ReadOnly []string `toml:"read_only,omitempty"`
}

var (
	serverName = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,39}$`)
	reference  = regexp.MustCompile(`\$\{([A-Z_][A-Z0-9_]*)\}`)
)

// Check returns the first mistake in a server of some name.
func (s Server) Check(name string) error {
	address, err := url.Parse(s.URL)
	switch {
	case !serverName.MatchString(name):
		return fmt.Errorf("%.50q cannot name a server; use up to 40 letters, digits, - and _", name)
	case (s.Command == "") == (s.URL == ""):
		err = errors.New("give it either a command or a url")
	case s.Command != "":
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		err = errors.New("its url is not an address like https://example.com/mcp")
	case address.User != nil:
		err = errors.New("its url holds a user name; send that in an Authorization header instead")
	case address.Scheme == "http" && len(s.Secrets()) > 0 && !transport.IsLoopback(address.Hostname()):
		err = errors.New("its secrets would cross the network unencrypted; use https")
	}
	if err != nil {
		return fmt.Errorf("server %s: %w", name, err)
	}
	return nil
}

// Host returns the one host that the server's secrets may be sent to, or "" for a command.
func (s Server) Host() string {
	if address, err := url.Parse(s.URL); err == nil {
		return address.Host
	}
	return ""
}

// Secrets lists the names of the secrets that the server refers to.
func (s Server) Secrets() (names []string) {
	s.rewritten(func(text string) string {
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
		return text
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// filled returns the server with secrets in place of their names.
func (s Server) filled(secrets map[string]string) Server {
	return s.rewritten(func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(written string) string { return secrets[strings.Trim(written, "${}")] })
	})
}

func (s Server) rewritten(change func(string) string) Server {
	s.URL, s.Args, s.Env, s.Headers = change(s.URL), slices.Clone(s.Args), maps.Clone(s.Env), maps.Clone(s.Headers)
	for i, arg := range s.Args {
		s.Args[i] = change(arg)
	}
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for name, value := range values {
			values[name] = change(value)
		}
	}
	return s
}

func sortedKeys[V any](values map[string]V) []string { return slices.Sorted(maps.Keys(values)) }
