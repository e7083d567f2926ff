package sweep

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/app"
	"wick/tools"
	"wick/variables"
)

var orderID = regexp.MustCompile(`"order_id":"([^"]+)"`)

// toolTrials calls every tool that an interface offers. Call returns a tool's JSON, and fails the benchmark on an error.
func toolTrials(offered func(tools.Tool) bool, call func(t testing.TB, name, arguments string) string) (trials []trial) {
	for _, tool := range tools.Builtin() {
		if !offered(tool) {
			continue
		}
		s, known := sampleOf(tool.Name, tool.Schema), blanks{"id": "chip"}
		trials = append(trials, trial{name: tool.Name,
			before: func(t testing.TB) {
				if name, arguments, has := strings.Cut(s.before, " "); has {
					known["id"] = orderID.FindStringSubmatch(call(t, name, arguments))[1]
				}
			},
			run: func(t testing.TB) time.Duration {
				call(t, tool.Name, known.fill(s.args))
				return 0
			},
		})
	}
	return trials
}

func dispatcherTrials(t testing.TB, w *world) []trial {
	desk := w.open(t)
	chip := resolve(t, desk, agent.Draft{}, "range").Chip
	return toolTrials(func(tools.Tool) bool { return true }, func(t testing.TB, name, arguments string) string {
		env := desk.ToolEnv()
		env.Approve, env.Terminal = func(context.Context, tools.Tool, string) bool { return true }, true
		env.Context = []tools.ContextItem{{ID: "chip", Parts: func() []string { return chip.Parts(8000) }}}
		outcome := desk.Tools.Call(t.Context(), env, name, arguments)
		must(t, outcome.Err)
		return outcome.JSON
	})
}

func variableTrials(t testing.TB, w *world) (trials []trial) {
	desk := w.open(t)
	chip := resolve(t, desk, agent.Draft{}, "range").Chip
	draft := agent.Draft{Selection: "some text", Chips: []variables.Chip{*chip}}
	for _, variable := range desk.Assistant.Variables.All() {
		trials = append(trials, trial{name: variable.Name, run: func(t testing.TB) time.Duration {
			resolve(t, desk, draft, variable.Name)
			return 0
		}})
	}
	return trials
}

func resolve(t testing.TB, desk *app.Desk, draft agent.Draft, name string) variables.Value {
	value, err := desk.Assistant.Variables.Begin(desk.Assistant.Env(desk.Scope(), draft)).Resolve(t.Context(), name, variableArgs[name])
	must(t, err)
	return value
}
