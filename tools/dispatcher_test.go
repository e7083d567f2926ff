package tools_test

import (
	"context"
	"math"
	"strings"
	"testing"
	"time"

	"wick/app/apptest"
	"wick/internal/scope"
	"wick/tools"
)

type countArgs struct {
	Count int `json:"count"`
}

func giving(kind tools.Kind, value any) tools.Tool {
	return tools.New("some_tool", kind, "", func(context.Context, *tools.Env, countArgs) (tools.Result, error) {
		return tools.Result{Value: value}, nil
	})
}

func TestWhoMayRunWhat(t *testing.T) {
	for _, c := range []struct {
		name             string
		kind             tools.Kind
		chosen           tools.Permission
		arguments        string
		agrees           bool
		wantAsk, wantRun bool
	}{
		{"read", tools.Read, "", `{"count":1}`, false, false, true},
		{"chart", tools.Chart, "", `{"count":1}`, false, false, true},
		{"write approved", tools.Write, "", `{"count":1}`, true, true, true},
		{"write denied", tools.Write, "", `{"count":1}`, false, true, false},
		{"write with bad arguments", tools.Write, "", `{"count":`, true, false, false},
		{"read set to ask", tools.Read, tools.Ask, `{"count":1}`, false, true, false},
		{"off", tools.Write, tools.Off, `{"count":1}`, true, false, false},
	} {
		asked := false
		dispatcher := tools.Dispatcher{Tools: []tools.Tool{giving(c.kind, 1)}, Permissions: func() map[string]tools.Permission { return map[string]tools.Permission{"some_tool": c.chosen} }}
		env := &tools.Env{Scope: &scope.Scope{}, Approve: func(context.Context, tools.Tool, string) bool { asked = true; return c.agrees }}
		outcome := dispatcher.Call(t.Context(), env, "someTool", c.arguments)
		apptest.Equal(t, c.name+": asked", asked, c.wantAsk)
		apptest.Equal(t, c.name+": ran", outcome.Err == nil, c.wantRun)
	}
}

func TestEveryOutcomeIsAnObject(t *testing.T) {
	for want, tool := range map[string]tools.Tool{
		`{"result":[1]}`:                giving(tools.Read, []int{1}),
		`{"result":null}`:               giving(tools.Read, nil),
		`{"error":"json: unsupported`:   giving(tools.Read, math.NaN()),
		`{"error":"the result is over`:  giving(tools.Read, strings.Repeat("x", 5<<20)),
		`{"error":"some_tool needs the`: giving(tools.Write, 1),
	} {
		dispatcher := tools.Dispatcher{Tools: []tools.Tool{tool}}
		apptest.Contains(t, dispatcher.Call(t.Context(), &tools.Env{Scope: &scope.Scope{}}, tool.Name, `{"count":1}`).JSON, want)
	}
}

func TestAToolThatIgnoresItsTimeLimitIsLeftBehind(t *testing.T) {
	release, ended := make(chan struct{}), make(chan struct{})
	stuck := tools.New("stuck", tools.Read, "", func(_ context.Context, env *tools.Env, _ struct{}) (tools.Result, error) {
		defer close(ended)
		<-release
		env.Symbol = "demo:LATE"
		return tools.Result{}, nil
	})
	env := &tools.Env{Scope: &scope.Scope{Symbol: "demo:ALPHA"}}
	dispatcher := tools.Dispatcher{Tools: []tools.Tool{stuck}, Timeout: time.Millisecond}
	apptest.Refused(t, dispatcher.Call(t.Context(), env, "stuck", "").Err, "no result within 1ms")
	close(release)
	<-ended
	apptest.Equal(t, "scope", env.Symbol, "demo:ALPHA")
}
