package agent

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"wick/internal/excerpt"
	"wick/internal/scope"
	"wick/internal/spelling"
	"wick/tools"
	"wick/variables"
)

// Completion is one way to finish the marker at the cursor.
type Completion struct {
	// Insert replaces the marker. Label is what the list shows.
	Insert, Label, Description, Icon string
	// Partial means that an argument must follow.
	Partial bool
}

var (
	openMarker  = regexp.MustCompile(`(?:^|[\s(])(([#~@])\{?([A-Za-z][\w-]*)?(:\S*)?)$`)
	openCommand = regexp.MustCompile(`^\s*(/([\w-]*)(?: +(.*))?)$`)
)

// Complete lists the completions of the marker that ends the text before the cursor, and returns that marker. It may block.
func (a *Assistant) Complete(ctx context.Context, sc *scope.Scope, before string) (marker string, completions []Completion) {
	if match := openCommand.FindStringSubmatch(before); match != nil {
		if !strings.Contains(match[1], " ") {
			return match[1], matching(match[2], a.commandCompletions())
		}
		return match[1], matching(match[3], a.commandArguments(ctx, sc, match[2], match[3]))
	}
	match := openMarker.FindStringSubmatch(before)
	if match == nil {
		return "", nil
	}
	marker, typed := match[1], match[3]
	switch sign := match[2]; {
	case sign == "#" && match[4] != "":
		definition, _ := a.Variables.Find(typed) // an unknown one suggests nothing
		for _, suggestion := range a.suggest(ctx, sc, typed, match[4][1:]) {
			completions = append(completions, Completion{Insert: variables.Write(definition.Name, suggestion.Arg), Label: suggestion.Arg, Description: suggestion.Description, Icon: definition.Icon})
		}
		typed = match[4][1:]
	case sign == "#":
		for _, definition := range a.Variables.All() {
			if !definition.TemplateOnly {
				completions = append(completions, Completion{Insert: "#" + definition.Name, Label: "#" + definition.Name, Description: definition.Description, Icon: definition.Icon})
			}
		}
	case sign == "~":
		for _, tool := range a.Tools.All() {
			if a.Tools.Permission(tool) != tools.Off {
				completions = append(completions, Completion{Insert: "~" + tool.Name, Label: "~" + tool.Name, Description: tool.Description, Icon: "tool"})
			}
		}
	default:
		for _, agent := range a.Roster.All() {
			if agent.Err != nil {
				agent.Description = "Broken: " + agent.Err.Error()
			}
			completions = append(completions, Completion{Insert: "@" + agent.Name, Label: "@" + agent.Name, Description: agent.Description, Icon: "agent"})
		}
	}
	return marker, matching(typed, completions)
}

func (a *Assistant) suggest(ctx context.Context, sc *scope.Scope, variable, typed string) []variables.Suggestion {
	return a.Variables.Begin(a.Env(sc, Draft{})).Suggest(ctx, variable, typed)
}

func (a *Assistant) commandCompletions() (completions []Completion) {
	for _, command := range a.Commands.List(false) {
		description := command.Label
		if usage := command.Schema.Usage(); usage != "" {
			description += ": " + usage
		}
		completions = append(completions, Completion{"/" + command.ID, "/" + command.ID, description, "command", len(command.Schema.JSON().Required) > 0})
	}
	return completions
}

// commandArguments completes a command's first argument, borrowing the suggestions of the variable that takes the same thing.
func (a *Assistant) commandArguments(ctx context.Context, sc *scope.Scope, id, typed string) (completions []Completion) {
	command, err := a.Commands.Find(id, false)
	if err != nil || len(command.Schema.Fields()) == 0 {
		return nil
	}
	field, like := command.Schema.Fields()[0], ""
	var suggestions []variables.Suggestion
	switch {
	case field.Name == "symbol":
		like = "currentPrice"
	case strings.HasSuffix(command.ID, "_indicator"):
		like = "indicator"
	case field.Name == "id" && strings.HasSuffix(command.ID, "_drawing"):
		like = "drawing"
	case command.ID == "draw_finding":
		like = "pattern"
	case field.Name == "interval":
		field.Choices = strings.Fields("1m 5m 15m 30m 1h 4h 1d 1w 1M")
	}
	for _, choice := range field.Choices {
		suggestions = append(suggestions, variables.Suggestion{Arg: choice})
	}
	for _, suggestion := range append(suggestions, a.suggest(ctx, sc, like, typed)...) {
		completions = append(completions, Completion{Insert: "/" + command.ID + " " + suggestion.Arg, Label: suggestion.Arg, Description: suggestion.Description, Icon: "command"})
	}
	return completions
}

// matching keeps the completions that hold the typed text: the exact one first, then those that start with it.
func matching(typed string, completions []Completion) []Completion {
	const unrelated = 5
	key := spelling.Key(typed)
	rank := func(c Completion) int {
		label := strings.TrimLeft(c.Label, "#~@/")
		tests := []bool{
			label == typed, spelling.Key(label) == key, strings.HasPrefix(spelling.Key(label), key),
			strings.Contains(spelling.Key(label), key), len(key) > 2 && strings.Contains(spelling.Key(c.Description), key), true,
		}
		return slices.Index(tests, true)
	}
	completions = slices.DeleteFunc(completions, func(c Completion) bool { return rank(c) == unrelated })
	slices.SortStableFunc(completions, func(a, b Completion) int { return cmp.Compare(rank(a), rank(b)) })
	return completions
}

// Preview says what a completed variable would put in the message, or why it cannot. It is "" for other markers.
func (a *Assistant) Preview(ctx context.Context, sc *scope.Scope, draft Draft, marker string) string {
	const longest = 220
	parsed := variables.ParseMessage(marker)
	if len(parsed) != 1 || parsed[0].Sign != '#' {
		return ""
	}
	value, err := a.Variables.Begin(a.Env(sc, draft)).Resolve(ctx, parsed[0].Name, parsed[0].Arg)
	switch {
	case err != nil:
		return err.Error()
	case value.Chip != nil:
		return fmt.Sprintf("Attaches %s, about %d tokens", value.Chip.Label, variables.Delivery{Chip: *value.Chip, Form: variables.Whole}.Tokens())
	}
	return excerpt.Clip(value.Text, longest)
}
