package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wick/app"
	"wick/app/apptest"
	"wick/app/cli"
	"wick/tools"
)

type client struct {
	*mcp.ClientSession
	t *testing.T
}

// connect runs "wick mcp" until the test ends.
func connect(t *testing.T) client {
	requests, requester := io.Pipe()
	replies, replier := io.Pipe()
	status := make(chan int)
	go func() {
		status <- (&cli.Program{In: requests, Out: replier, Errors: io.Discard}).Run(context.Background(), []string{"--offline", "mcp"})
	}()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "Tester"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: replies, Writer: requester}, nil)
	must(t, err)
	t.Cleanup(func() {
		must(t, session.Close())
		apptest.Equal(t, "status", <-status, 0)
	})
	return client{session, t}
}

// start makes a call, whose text arrives later. A failure's begins with "failed: ".
func (c client) start(ctx context.Context, name, arguments string) <-chan string {
	text := make(chan string, 1)
	go func() {
		result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		if err != nil {
			text <- err.Error()
			return
		}
		text <- map[bool]string{true: "failed: "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
	}()
	return text
}

func (c client) call(name, arguments string) string { return <-c.start(c.t.Context(), name, arguments) }

func (c client) list() string {
	list, err := c.ListTools(c.t.Context(), nil)
	must(c.t, err)
	encoded, err := json.Marshal(list.Tools)
	must(c.t, err)
	return string(encoded)
}

func awaitCount(t *testing.T, want int, count func() int) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); count() != want; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d are waiting, want %d", count(), want)
		}
	}
}

const oneAlpha = `{"symbol":"demo:ALPHA","side":"buy","amount":1}`

func TestAClientThatStartedFirstDoesNotKeepTheWindowFromOpening(t *testing.T) {
	folder, _ := apptest.Isolate(t)
	write(t, folder, "settings.toml", "[tools]\nfind_levels = 'off'")
	c := connect(t)
	contains(t, c.list(), `"name":"get_ticker"`, `"name":"place_order"`, `"readOnlyHint":true`)
	lacks(t, c.list(), `"name":"find_levels"`, tools.ListContextName)
	contains(t, c.call("get_ticker", `{}`), `"simulated":true`)
	contains(t, c.call("get_klines", `{"limit":"many"}`), "failed: limit must be one plain number")
	contains(t, c.call("find_levels", `{}`), "failed: the trader has turned find_levels off")
	contains(t, c.call("run_chart_command", `{"command":"deposit","args":{"amount":1}}`), "failed: unknown command")
	contains(t, c.call("place_order", oneAlpha), "failed: ", "ask the trader to open Wick")
	contains(t, c.call("draw_indicator", `{"indicator":"ema(31)"}`), `"done"`)

	window, err := app.Open(app.Options{Offline: true})
	must(t, err)
	_, err = window.OwnWindow(t.Context(), app.Launch{}, func(message string) { t.Error(message) })
	must(t, err)
	contains(t, c.call("draw_indicator", `{"indicator":"ema(32)"}`), `"done"`)
	contains(t, string(window.Workspace.Snapshot().Encode()), "ema(31)", "ema(32)")
	must(t, window.Close())
	contains(t, c.call("get_chart_state", `{}`), "ema(32)")
}

func TestAClientsOrderWaitsForAClickAndIsWithdrawnIfItLeaves(t *testing.T) {
	desk := openWindow(t)
	c, cards := connect(t), func() int { return len(desk.Account().Cards) }
	ctx, leave := context.WithCancel(t.Context())
	c.start(ctx, "place_order", oneAlpha)
	awaitCount(t, 1, cards)
	leave()
	awaitCount(t, 0, cards)

	result := c.start(t.Context(), "place_order", oneAlpha)
	awaitCount(t, 1, cards)
	card := desk.Account().Cards[0]
	apptest.Equal(t, "proposer", card.Origin.Agent, "Tester (MCP)")
	apptest.Equal(t, "positions before the click", len(desk.Account().Positions), 0)
	_, err := desk.Trading.Approve(t.Context(), card.ID)
	must(t, err)
	contains(t, <-result, `"status":"filled"`)
}

func TestPythonToolsOnTheCommandLineAndOverMCP(t *testing.T) {
	desk := openWindow(t)
	desk.UsePython().Write("tools/own.py", "async def act() -> dict:\n    'Acts.'\n    return {'acted': True}\nasync def vague(): pass")
	out, said := succeeds(t, "tool")
	contains(t, out, "Acts.")
	contains(t, said, "own.py:4: vague has no description")
	fails(t, "needs the trader's approval", "tool", "act")
	out, _ = succeeds(t, "tool", "act", "--yes")
	apptest.Equal(t, "result", out, "{\"acted\":true}\n")

	c, waiting := connect(t), func() int { return len(desk.Approvals()) }
	contains(t, c.list(), `"name":"act"`)
	for allow, want := range map[bool]string{true: `{"acted":true}`, false: "did not get it"} {
		result := c.start(t.Context(), "act", `{}`)
		awaitCount(t, 1, waiting)
		desk.Approvals()[0].Decide(allow)
		contains(t, <-result, want)
	}
}

func TestWithoutAnOwnerAToolIsStartedLoggedAndChecked(t *testing.T) {
	folder, _ := apptest.Isolate(t)
	write(t, folder, "settings.toml", fmt.Sprintf("python = %q", apptest.Python(t)))
	must(t, os.Mkdir(filepath.Join(folder, "tools"), 0o700))
	write(t, folder, "tools/own.py", "async def divide() -> dict:\n    'Divides.'\n    return {'a': 1 / 0}")
	write(t, folder, "tools/tools.toml", "[own]\nread_only = ['divide']")
	fails(t, "own.py:3: ZeroDivisionError", "tool", "divide")
	log, err := os.ReadFile(filepath.Join(folder, "wick.log"))
	must(t, err)
	contains(t, string(log), "Traceback")

	write(t, folder, "tools/tools.toml", "[own]\nrequired_secrets = ['OWN_KEY']")
	var found []app.Finding
	must(t, app.Examine(t.Context(), app.Options{Offline: true}, func(finding app.Finding) { found = append(found, finding) }))
	contains(t, fmt.Sprint(found), "FAIL Your tools own.py: OWN_KEY is not set")
}

func TestTheTypeScriptClientReadsDrawsAndProposes(t *testing.T) {
	folder := os.Getenv("TEST_NPM")
	if folder == "" {
		t.Skip("set TEST_NPM to a folder in which @modelcontextprotocol/sdk is installed")
	}
	program := filepath.Join(t.TempDir(), "wick")
	if output, err := exec.Command("go", "build", "-tags", "ci", "-o", program, "wick").CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	script, err := os.ReadFile("testdata/client.mjs")
	must(t, err)
	desk, output := openWindow(t), make(chan string, 1)
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "-e", string(script), program)
	node.Dir = folder
	go func() {
		printed, err := node.CombinedOutput()
		output <- fmt.Sprint(string(printed), err)
	}()
	awaitCount(t, 1, func() int { return len(desk.Account().Cards) + len(output) })
	for _, card := range desk.Account().Cards {
		_, err = desk.Trading.Approve(t.Context(), card.ID)
		must(t, err)
	}
	contains(t, <-output, "listed get_ticker", "read demo:ALPHA", "Waiting for approval", "order filled\n<nil>")
	contains(t, string(desk.Workspace.Snapshot().Encode()), "ema(34)")
}
