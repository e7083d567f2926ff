package outside

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"wick/internal/spelling"
	"wick/tools"
)

// Catalogue lists the sources and their tools. One that you were given never changes.
type Catalogue struct {
	Sources []Source
	// Problems are the mistakes in the folder that belong to no source.
	Problems []string

	tools        []tools.Tool
	patientUntil time.Time
	// replaced is closed when there is a newer catalogue.
	replaced chan struct{}
}

// Source is how a Python file or a server stands.
type Source struct {
	Name     string
	Python   bool
	Starting bool
	// Secrets names the secrets that it is given.
	Secrets []string
	// Problems say why it, or some of its tools, cannot be used.
	Problems []string
	Tools    []tools.Tool
}

// Starting reports whether any source has yet to give its tools.
func (c *Catalogue) Starting() bool {
	return slices.ContainsFunc(c.Sources, func(s Source) bool { return s.Starting })
}

// AllProblems returns every problem, each naming its source.
func (c *Catalogue) AllProblems() []string {
	problems := slices.Clone(c.Problems)
	for _, source := range c.Sources {
		for _, problem := range source.Problems {
			if !strings.HasPrefix(problem, source.Name+":") {
				problem = source.Name + ": " + problem
			}
			problems = append(problems, problem)
		}
	}
	return problems
}

// A model is sent this many Python tools whole. It loads the rest, and every server's, by name.
const maxCommon = 16

// publish replaces the catalogue. The caller holds the lock.
func (h *Hub) publish() {
	next := &Catalogue{Problems: h.problems, replaced: make(chan struct{})}
	taken := map[string]bool{}
	for _, name := range tools.Reserved() {
		taken[spelling.Key(name)] = true
	}
	for _, name := range h.order {
		s := h.sources[name]
		shown := Source{Name: name, Python: s.recipe.python, Starting: s.listed != s.latest, Secrets: s.recipe.secrets}
		if until := s.latest.started.Add(s.latest.patience); shown.Starting && until.After(next.patientUntil) {
			next.patientUntil = until
		}
		if s.listed != nil {
			if shown.Problems = s.listed.problems; s.listed.err != nil {
				shown.Problems = []string{s.listed.err.Error()}
			}
			for _, f := range s.listed.functions {
				tool := h.toolOf(name, f, claim(taken, s.recipe.prefix, f.name))
				tool.Rare, tool.Python = !shown.Python || len(next.tools) >= maxCommon, shown.Python
				shown.Tools, next.tools = append(shown.Tools, tool), append(next.tools, tool)
			}
		}
		next.Sources = append(next.Sources, shown)
	}
	before := h.catalogue.Swap(next)
	if before.replaced != nil {
		close(before.replaced)
	}
	h.options.OnChange(before, next)
}

// claim returns a name that no other tool has, however it is spelled: the function's own, or else with its source before it.
func claim(taken map[string]bool, prefix, function string) string {
	const longest = 64 // what model servers accept
	name, prefixed := identifier(function), identifier(prefix+"_"+function)
	for n := 1; taken[spelling.Key(name)] || spelling.Key(name) == "" || len(name) > longest; n++ {
		if name = prefixed; n > 1 {
			name = fmt.Sprint(prefixed[:min(len(prefixed), longest-5)], "_", n)
		}
	}
	taken[spelling.Key(name)] = true
	return name
}

func (h *Hub) toolOf(source string, f function, name string) tools.Tool {
	kind := tools.Write
	if f.readOnly {
		kind = tools.Read
	}
	about := tools.Tool{Name: name, Description: f.description, Kind: kind, Schema: f.schema, Source: source, Function: f.name}
	return tools.NewOutside(about, func(ctx context.Context, arguments json.RawMessage) (any, error) {
		return h.call(ctx, source, f, arguments)
	})
}
