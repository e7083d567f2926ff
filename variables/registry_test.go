package variables_test

import (
	"context"
	"errors"
	"testing"

	"wick/app/apptest"
	"wick/variables"
)

func gives(text string) variables.ResolveFunc {
	return func(context.Context, *variables.Request) (variables.Value, error) {
		return variables.Value{Text: text}, nil
	}
}

func uses(name, other string) variables.Definition {
	return variables.Definition{Name: name, Resolve: func(ctx context.Context, r *variables.Request) (variables.Value, error) {
		return r.Use(ctx, other, "")
	}}
}

func TestTheHighestScoreWinsAndTheEarliestOnATie(t *testing.T) {
	registry := new(variables.Registry).With(variables.Definition{Name: "v", Argument: "any", Resolve: gives("usual")})
	add := func(resolve variables.ResolveFunc, scores map[string]int) {
		registry.AddResolver("v", variables.Resolver{Score: func(r *variables.Request) int { return scores[r.Arg] }, Resolve: resolve})
	}
	add(gives("first"), map[string]int{"tie": 5, "high": 2, "one": 1, "negative": -3})
	add(gives("second"), map[string]int{"tie": 5, "high": 3})
	add(func(context.Context, *variables.Request) (variables.Value, error) {
		return variables.Value{}, errors.New("broke")
	}, map[string]int{"failing": 9})

	resolution := registry.Begin(&variables.Env{})
	for arg, want := range map[string]string{"": "usual", "tie": "first", "high": "second", "one": "usual", "negative": "usual"} {
		value, err := resolution.Resolve(t.Context(), "V", arg)
		apptest.Must(t, err)
		apptest.Equal(t, arg, value.Text, want)
	}
	_, err := resolution.Resolve(t.Context(), "v", "failing")
	apptest.Refused(t, err, "#v:failing: broke")
}

func TestACycleIsAnErrorButASharedVariableIsResolvedOnce(t *testing.T) {
	runs := 0
	resolution := new(variables.Registry).With(uses("a", "b"), uses("b", "a"), uses("left", "leaf"), uses("right", "leaf"),
		variables.Definition{Name: "leaf", Resolve: func(context.Context, *variables.Request) (variables.Value, error) {
			runs++
			return variables.Value{}, nil
		}},
		variables.Definition{Name: "endless", Argument: "any", Resolve: func(ctx context.Context, r *variables.Request) (variables.Value, error) {
			return r.Use(ctx, "endless", r.Arg+"x")
		}},
	).Begin(&variables.Env{})

	for name, want := range map[string]string{"a": "#a → #b → #a", "endless": "uses itself"} {
		_, err := resolution.Resolve(t.Context(), name, "")
		apptest.Refused(t, err, want)
	}
	for _, name := range []string{"left", "right"} {
		_, err := resolution.Resolve(t.Context(), name, "")
		apptest.Must(t, err)
	}
	apptest.Equal(t, "runs", runs, 1)
}

func TestOwnVariablesWinAndStayPrivate(t *testing.T) {
	global := variables.NewRegistry()
	own := global.With(variables.Definition{Name: "today", Resolve: gives("mine")}, variables.Definition{Name: "private", Resolve: gives("")})
	value, err := own.Begin(&variables.Env{}).Resolve(t.Context(), "today", "")
	apptest.Must(t, err)
	apptest.Equal(t, "today", value.Text, "mine")
	_, err = global.Find("private")
	apptest.Refused(t, err, "unknown variable #private")
}
