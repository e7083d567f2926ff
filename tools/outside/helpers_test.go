package outside_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wick/app"
	"wick/app/apptest"
	"wick/tools"
)

var (
	must     = apptest.Must
	contains = apptest.Contains
	lacks    = apptest.Lacks
)

// TestMain lets the test program stand in for a server that is started by a command.
func TestMain(m *testing.M) {
	switch os.Getenv("PLAY") {
	case "":
		m.Run()
	case "server":
		fmt.Println("Server running on stdio") // as many do
		_ = newServer().Run(context.Background(), &mcp.StdioTransport{})
	case "silent":
		time.Sleep(time.Minute)
	case "wick":
		playWick()
	default:
		fmt.Fprintln(os.Stderr, "bad token", os.Getenv("API_TOKEN"))
		os.Exit(2)
	}
}

// withFile opens a desk that has one of the files in testdata.
func withFile(t testing.TB, name string) *apptest.Desk {
	source, err := os.ReadFile("testdata/" + name)
	must(t, err)
	desk := apptest.Open(t).UsePython()
	desk.Write("tools/"+name, string(source))
	return desk
}

// call runs a tool as the trader, who approves, and returns what a model would read.
func call(t testing.TB, desk *apptest.Desk, name, arguments string) string {
	env := desk.ToolEnv()
	env.Approve = func(context.Context, tools.Tool, string) bool { return true }
	desk.Tools.Ready(t.Context(), name)
	return desk.Tools.Call(t.Context(), env, name, arguments).JSON
}

func problems(t *testing.T, desk *apptest.Desk) string {
	desk.Outside.Settle(t.Context())
	return strings.Join(desk.Outside.Problems(), "\n")
}

func names(desk *apptest.Desk) string {
	var list []string
	for _, tool := range desk.Outside.Tools() {
		list = append(list, tool.Name)
	}
	return strings.Join(list, " ")
}

func permit(desk *apptest.Desk, key string, permission tools.Permission) {
	desk.Configure(func(settings *app.Settings) { settings.Tools[key] = permission })
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

// function returns the source of a tool with no arguments.
func function(name, result string) string {
	return fmt.Sprintf("import os\nasync def %s() -> dict:\n    'Does it.'\n    return %s\n", name, result)
}
