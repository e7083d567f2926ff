// Package variables turns #markers and {{placeholders}} into text and context chips.
//
// To add a variable, write a Definition like those in market.go and list it in Builtin.
package variables

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wick/charts"
	"wick/internal/scope"
	"wick/internal/spelling"
	"wick/internal/trading"
)

// Definition describes a variable.
type Definition struct {
	Name, Label, Description string
	// Icon names an icon of the window's set.
	Icon string
	// Argument describes the optional argument, or is "" if there is none.
	Argument string
	// Context variables put a short value in the text and their content in a chip.
	Context bool
	// TemplateOnly variables are not offered in the composer.
	TemplateOnly bool
	// Suggest lists arguments to complete. It may be nil, and may block.
	Suggest func(context.Context, *Request) []Suggestion
	// Resolve is the variable's usual resolver, which scores 1.
	Resolve ResolveFunc
}

// Suggestion is one way to complete an argument.
type Suggestion struct{ Arg, Description string }

// ResolveFunc gives a variable's value. It may block.
type ResolveFunc func(context.Context, *Request) (Value, error)

// Resolver is one way to resolve a variable.
type Resolver struct {
	// Score says how well it suits a request. The highest wins, the earliest on a tie; below 1 it is never used.
	Score   func(*Request) int
	Resolve ResolveFunc
}

// Value is a resolved variable.
type Value struct {
	Text string
	Chip *Chip
}

// Env is what variables are resolved against.
type Env struct {
	*scope.Scope
	Workspace *charts.Snapshot
	Trading   *trading.Service
	// Selection is the text that the trader has selected.
	Selection string
	// Context is the chips of the message, as they will be sent.
	Context []Delivery
}

// Request asks for one variable.
type Request struct {
	*Env
	Arg        string
	resolution *Resolution
}

// Use resolves another variable. A cycle is an error.
func (r *Request) Use(ctx context.Context, name, arg string) (Value, error) {
	return r.resolution.Resolve(ctx, name, arg)
}

type entry struct {
	Definition
	resolvers []Resolver
}

// Registry holds definitions and their resolvers. Fill it before using it.
type Registry struct{ entries []entry }

// NewRegistry returns a registry of the built-in variables.
func NewRegistry() *Registry {
	r := (&Registry{}).With(Builtin()...)
	r.AddResolver("currentPrice", priceOnChart)
	return r
}

// Builtin returns the variables that every agent sees.
func Builtin() []Definition {
	return []Definition{
		chartVariable, barVariable, rangeVariable, indicatorVariable, drawingVariable, patternVariable, signalVariable, pictureVariable,
		newsVariable, earningsVariable, insidersVariable, eventsVariable, marketNews,
		positionVariable, portfolioVariable, performanceVariable, tradeVariable,
		currentPrice, currentSymbol, technicalIndicators, currentText, today, contextSummary, contextDetails,
	}
}

// With returns a registry that also holds an agent's own variables, which win over those of the same name.
func (r *Registry) With(definitions ...Definition) *Registry {
	extended := &Registry{}
	for _, definition := range definitions {
		extended.entries = append(extended.entries, entry{definition, []Resolver{{func(*Request) int { return 1 }, definition.Resolve}}})
	}
	extended.entries = append(extended.entries, r.entries...)
	return extended
}

// AddResolver adds another way to resolve a variable that is already defined.
func (r *Registry) AddResolver(name string, resolver Resolver) {
	e := r.find(name)
	e.resolvers = append(slices.Clip(e.resolvers), resolver)
}

func (r *Registry) find(name string) *entry {
	key := spelling.Key(name)
	for i := range r.entries {
		if spelling.Key(r.entries[i].Name) == key {
			return &r.entries[i]
		}
	}
	return nil
}

// Find returns a definition by name, whatever the case or separators.
func (r *Registry) Find(name string) (Definition, error) {
	if e := r.find(name); e != nil {
		return e.Definition, nil
	}
	var names []string
	for _, e := range r.entries {
		names = append(names, e.Name)
	}
	if nearest := spelling.Nearest(name, names); nearest != "" {
		return Definition{}, fmt.Errorf("unknown variable #%s; did you mean #%s?", name, nearest)
	}
	return Definition{}, fmt.Errorf(`unknown variable #%s; type # to see them all, or write \#%[1]s to keep it as text`, name)
}

// All returns every definition.
func (r *Registry) All() (definitions []Definition) {
	for _, e := range r.entries {
		definitions = append(definitions, e.Definition)
	}
	return definitions
}

// Resolution resolves the variables of one message or template, each at most once.
type Resolution struct {
	registry *Registry
	env      *Env
	values   map[string]Value
	pending  []string
}

// Begin starts a resolution.
func (r *Registry) Begin(env *Env) *Resolution {
	return &Resolution{registry: r, env: env, values: map[string]Value{}}
}

// Resolve returns a variable's value.
func (r *Resolution) Resolve(ctx context.Context, name, arg string) (Value, error) {
	const maxDepth = 32
	definition, err := r.registry.Find(name)
	if err != nil {
		return Value{}, err
	}
	key := Write(definition.Name, arg)
	if value, known := r.values[key]; known {
		return value, nil
	}
	if slices.Contains(r.pending, key) || len(r.pending) == maxDepth {
		return Value{}, fmt.Errorf("it uses itself (%s → %s); remove one of those references", strings.Join(r.pending, " → "), key)
	}
	if arg != "" && definition.Argument == "" {
		return Value{}, fmt.Errorf("#%s takes no argument; remove :%s", definition.Name, arg)
	}
	r.pending = append(r.pending, key)
	defer func() { r.pending = r.pending[:len(r.pending)-1] }()

	request := &Request{r.env, arg, r}
	var best Resolver
	top := 0
	for _, resolver := range r.registry.find(name).resolvers {
		if score := resolver.Score(request); score > top {
			best, top = resolver, score
		}
	}
	value, err := best.Resolve(ctx, request)
	if err != nil {
		return Value{}, fmt.Errorf("%s: %w", key, err)
	}
	if value.Chip != nil && value.Chip.Variable == "" {
		value.Chip.complete(definition, request)
	}
	r.values[key] = value
	return value, nil
}

// Suggest lists the arguments that complete a variable.
func (r *Resolution) Suggest(ctx context.Context, name, typed string) []Suggestion {
	if e := r.registry.find(name); e != nil && e.Suggest != nil {
		return e.Suggest(ctx, &Request{r.env, typed, r})
	}
	return nil
}
