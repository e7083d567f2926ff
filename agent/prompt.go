package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wick/agent/trace"
	"wick/variables"
)

// expansion resolves an agent's prompt, and the templates of its own variables, for one turn.
type expansion struct {
	*Assistant
	registry *variables.Registry
	turn     *Turn
	// hasChips means that the prompt places the turn's chips itself.
	hasChips bool
	// chips are those that the prompt's own context variables gave.
	chips []variables.Delivery
	// text is the result.
	text string
}

type resolveFunc func(ctx context.Context, name, arg string) (variables.Value, error)

// expansionFor gives the agent's own variables to this expansion alone.
func (a *Assistant) expansionFor(agent Definition, turn *Turn) *expansion {
	e := &expansion{Assistant: a, turn: turn}
	var own []variables.Definition
	if agent.Name == "Chart" {
		own = append(own, variables.Definition{Name: "command-ids", Resolve: func(context.Context, *variables.Request) (variables.Value, error) {
			return variables.Value{Text: a.Commands.Usage()}, nil
		}})
	}
	for _, name := range slices.Sorted(maps.Keys(agent.Variables)) {
		own = append(own, variables.Definition{Name: name, Resolve: func(ctx context.Context, request *variables.Request) (variables.Value, error) {
			text, err := e.expand(ctx, agent.Variables[name], request.Use)
			return variables.Value{Text: text}, err
		}})
	}
	e.registry = a.Variables.With(own...)
	return e
}

func (e *expansion) expand(ctx context.Context, template string, resolve resolveFunc) (string, error) {
	return variables.Replace(template, variables.ParseTemplate(template), func(marker variables.Marker) (string, error) {
		written := template[marker.Start:marker.End]
		if marker.Sign == '~' {
			return e.turn.want(e.Tools, marker, written)
		}
		definition, err := e.registry.Find(marker.Name)
		if err != nil && !marker.Braced {
			return written, nil
		}
		e.hasChips = e.hasChips || definition.Name == "contextDetails"
		value, err := resolve(ctx, marker.Name, marker.Arg)
		given := trace.Source{Label: "#" + definition.Name + " in the prompt", Content: value.Text}
		if value.Chip != nil { // a prompt has no chips, so the content goes in place
			chip := variables.Plan([]variables.Chip{*value.Chip}, e.Models.Settings().ChipBudget())[0]
			value.Text, given.Content = chip.Block(), chip.Body()
			e.chips = append(e.chips, chip)
		}
		if definition.Label != "" && !definition.TemplateOnly { // data, as opposed to the agent's own wording
			e.turn.Given = append(e.turn.Given, given)
		}
		return value.Text, err
	})
}

// prompt resolves an agent's template for a turn.
func (a *Assistant) prompt(ctx context.Context, env *variables.Env, agent Definition, turn *Turn) (e *expansion, err error) {
	e = a.expansionFor(agent, turn)
	turn.Given = nil // a retry resolves the prompt afresh
	if e.text, err = e.expand(ctx, agent.Prompt, e.registry.Begin(env).Resolve); err != nil {
		err = fmt.Errorf("the prompt of %s: %w", agent.Name, err)
	}
	return e, err
}

var errEmptyPrompt = errors.New("the prompt is empty; write one, or reset it")

// CheckPrompt returns the first unknown variable or tool in a prompt that is being edited.
func (a *Assistant) CheckPrompt(agent Definition, prompt string) error {
	if strings.TrimSpace(prompt) == "" {
		return errEmptyPrompt
	}
	registry := a.expansionFor(agent, nil).registry
	for _, marker := range variables.ParseTemplate(prompt) {
		_, err := registry.Find(marker.Name)
		if marker.Sign == '~' {
			_, err = a.Tools.Find(marker.Name)
		}
		if err != nil && marker.Braced {
			return err
		}
	}
	return nil
}
