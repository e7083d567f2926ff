package outside_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zalando/go-keyring"

	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/secrets"
	"wick/internal/transport"
	"wick/tools/outside"
)

const token = "tok-4f9a8c2d7e"

func newServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	add := func(name, schema string, run func(arguments string) (string, error)) {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(schema), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
		server.AddTool(tool, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text, err := run(string(request.Params.Arguments))
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, err
		})
	}
	const none = `{"type":"object"}`
	add("say.back", `{"type":"object","$schema":"http://json-schema.org/draft-04/schema#","required":["word","maybe"],"additionalProperties":true,
		"properties":{"word":{"type":"string","pattern":"^(?!x)"},"maybe":{"type":["string","null"]}}}`, func(arguments string) (string, error) { return arguments, nil })
	add("whoami", none, func(string) (string, error) {
		return "I am " + os.Getenv("API_TOKEN") + os.Getenv("OPENROUTER_API_KEY"), nil
	})
	add("refuse", none, func(string) (string, error) { return "", errors.New("not today") })
	add("flood", none, func(string) (string, error) { return strings.Repeat("x", 17<<20), nil })
	add("grow", none, func(string) (string, error) {
		add("grown", none, func(string) (string, error) { return "new", nil })
		return "ok", nil
	})
	return server
}

func addCommand(t *testing.T, desk *apptest.Desk, name, play string) (string, error) {
	return desk.AddServers(t.Context(), "", fmt.Sprintf(`{"mcpServers": {%q: {"command": %q, "env": {"PLAY": %q, "API_TOKEN": %q}}}}`, name, os.Args[0], play, token), false)
}

func TestAPastedCommandServerIsUsedAndRemoved(t *testing.T) {
	desk := apptest.Open(t)
	report, err := addCommand(t, desk, "my server", "server")
	must(t, err)
	apptest.Equal(t, "report", report, "Added my_server. Secrets moved to the keyring: 1.")
	lacks(t, read(t, filepath.Join(desk.Folder, "settings.toml")), token)
	_, err = addCommand(t, desk, "my server", "server")
	apptest.Refused(t, err, "already a server named my_server")
	desk.Restart()

	apptest.Equal(t, "secrets", call(t, desk, "whoami", ""), `{"result":"I am [MCP_MY_SERVER_API_TOKEN]"}`)
	apptest.Equal(t, "a foreign schema", call(t, desk, "say_back", `{"word":"a","maybe":null,"extra":1.10}`), `{"extra":1.10,"maybe":null,"word":"a"}`)
	apptest.Equal(t, "a refusal", call(t, desk, "refuse", ""), `{"error":"not today"}`)
	contains(t, call(t, desk, "flood", ""), "over 16 MB")
	call(t, desk, "grow", "")
	eventually(t, "the new tool", func() bool { return call(t, desk, "grown", "") == `{"result":"new"}` })

	// The server calls its tools read-only, which counts for nothing until the trader does.
	for _, want := range []string{"needs the trader's approval", "I am"} {
		desk.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "whoami", Arguments: "{}"}), llmtest.Text("Done."))
		contains(t, desk.Ask("Use ~whoami").Calls()[0].Result, want)
		desk.Configure(func(settings *app.Settings) {
			server := settings.Servers["my_server"]
			server.ReadOnly = []string{"whoami"}
			settings.Servers["my_server"] = server
		})
	}

	must(t, desk.RemoveServer(t.Context(), "my_server"))
	apptest.Equal(t, "tools", names(desk), "")
	_, err = desk.Secrets.Get(t.Context(), "MCP_MY_SERVER_API_TOKEN", "")
	apptest.Equal(t, "the secret is gone", errors.Is(err, secrets.ErrNotFound), true)
}

func TestServersAtAnAddress(t *testing.T) {
	serve := func(*http.Request) *mcp.Server { return newServer() }
	for path, handler := range map[string]http.Handler{"/mcp": mcp.NewStreamableHTTPHandler(serve, nil), "/sse": mcp.NewSSEHandler(serve, nil)} {
		t.Run(path, func(t *testing.T) {
			var down atomic.Bool
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != "Bearer "+token {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				if down.Load() {
					w.WriteHeader(http.StatusBadGateway)
					return
				}
				handler.ServeHTTP(w, r)
			}))
			t.Cleanup(site.Close)
			desk := apptest.Open(t)
			_, err := desk.AddServers(t.Context(), "", fmt.Sprintf(`"web": {"url": %q, "headers": {"Authorization": "Bearer %s"}}, "keyless": {"url": %[1]q},`, site.URL+path, token), false)
			must(t, err)
			contains(t, problems(t, desk), "keyless: ", "answered 401 Unauthorized; give it a valid key")
			apptest.Equal(t, "result", call(t, desk, "say_back", `{"word":"`+token+`","maybe":""}`), `{"maybe":"","word":"[MCP_WEB_AUTHORIZATION]"}`)
			apptest.Equal(t, "a refusal", call(t, desk, "refuse", ""), `{"error":"not today"}`)
			down.Store(true)
			contains(t, call(t, desk, "whoami", ""), "Bad Gateway", "may have acted")
			down.Store(false)
			contains(t, call(t, desk, "whoami", ""), "I am")

			// The key is bound to the host that it was pasted for.
			desk.Configure(func(settings *app.Settings) {
				server := settings.Servers["web"]
				server.URL = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
				settings.Servers["web"] = server
			})
			contains(t, problems(t, desk), "MCP_WEB_AUTHORIZATION was saved for 127.0.0.1")
		})
	}
}

func TestBrokenAndSlowServersHoldNothingUp(t *testing.T) {
	desk := apptest.Open(t)
	_, err := addCommand(t, desk, "dying", "dying")
	must(t, err)
	_, err = desk.AddServers(t.Context(), "missing", "no-such-program --flag", false)
	must(t, err)
	contains(t, problems(t, desk), "dying: its process ended (exit status 2) after printing: bad token [MCP_DYING_API_TOKEN]", "missing: no-such-program was not found")

	hub := outside.New(outside.Options{
		Folder: t.TempDir(), Network: transport.New(true), StartTimeout: 100 * time.Millisecond, OnChange: func(_, _ *outside.Catalogue) {},
		Settings: func() (string, map[string]outside.Server) {
			return "", map[string]outside.Server{"slow": {Command: os.Args[0], Env: map[string]string{"PLAY": "silent"}}}
		},
	})
	defer hub.Close()
	hub.Settle(t.Context())
	contains(t, strings.Join(hub.Problems(), ""), "slow: it did not start within 100ms")
}

func TestWithoutAKeyringNothingIsAddedUnlessItsSecretsStayInMemory(t *testing.T) {
	desk := apptest.Open(t)
	keyring.MockInitWithError(errors.New("locked"))
	_, err := addCommand(t, desk, "s", "server")
	apptest.Refused(t, err, "nothing was added", "keyring")
	apptest.Equal(t, "servers", len(desk.Settings().Servers), 0)
	_, err = desk.AddServers(t.Context(), "s", fmt.Sprintf("PLAY=server API_TOKEN=%s '%s'", token, os.Args[0]), true)
	must(t, err)
	contains(t, call(t, desk, "whoami", ""), "[MCP_S_API_TOKEN]")
}

// The manual's example, on the reference server from npm.
func TestTheEverythingServer(t *testing.T) {
	folder := os.Getenv("TEST_NPM")
	if folder == "" {
		t.Skip("set TEST_NPM to a folder in which @modelcontextprotocol/server-everything is installed")
	}
	desk := apptest.Open(t)
	t.Chdir(folder)
	example := regexp.MustCompile("(?s)```json\n(.*?)```").FindStringSubmatch(read(t, apptest.InProject("docs/mcp.md")))[1]
	_, err := desk.AddServers(t.Context(), "", example, false)
	must(t, err)
	apptest.Equal(t, "problems", problems(t, desk), "")
	t.Log(names(desk))
	contains(t, call(t, desk, "get-sum", `{"a":2,"b":"3"}`), "is 5")
	contains(t, call(t, desk, "get-structured-content", `{"location":"chicago"}`), `"temperature":`)
	contains(t, call(t, desk, "get-tiny-image", ""), "is left out")
	environment := call(t, desk, "get-env", "")
	contains(t, environment, `"API_KEY":"[MCP_EVERYTHING_API_KEY]"`)
	lacks(t, environment, apptest.Key)
}
