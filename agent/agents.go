package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"wick/assets"
	"wick/internal/spelling"
	"wick/internal/store"
	"wick/variables"
)

// DefaultAgent answers unless another is named or pinned.
const DefaultAgent = "Analyst"

// Definition describes an agent. The tagged fields are those of a file in agents/.
type Definition struct {
	Name        string `toml:"-"`
	Description string `toml:"description"`
	Prompt      string `toml:"prompt"`
	Model       string `toml:"model"`
	Rounds      int    `toml:"rounds"`
	// Tools is a whitelist of the built-in tools; nil means all. ExtraTools are offered besides, even rare ones.
	Tools      []string `toml:"tools"`
	ExtraTools []string `toml:"extra_tools"`
	// Variables are templates that only this agent's prompt can use.
	Variables map[string]string `toml:"variables"`
	// Edited means that a file in prompts/ replaces the original prompt.
	Edited bool `toml:"-"`
	// Err is why the agent cannot be used.
	Err error `toml:"-"`
}

var builtinAgents = []Definition{
	{Name: DefaultAgent, Description: "Reads the market, explains it and draws on the chart"},
	{
		Name: "Chart", Description: "Runs chart commands: indicators, drawings, patterns and settings",
		Tools: []string{"get_chart_state", "draw_indicator", "draw_on_chart", "run_chart_command", "find_levels", "find_patterns", "generate_signals"},
	},
}

// Roster finds agents and prompts in the data folder. It reads them afresh each time, so edits apply at once.
type Roster struct{ Folder string }

// All returns the built-in agents, then those in agents/. A broken file spoils only its own agent.
func (r Roster) All() []Definition {
	agents := slices.Clone(builtinAgents)
	for i := range agents {
		prompt, err := assets.Prompts.ReadFile("prompts/" + strings.ToLower(agents[i].Name) + ".md")
		agents[i].Prompt, agents[i].Err = string(prompt), err
	}
	files, _ := os.ReadDir(filepath.Join(r.Folder, "agents")) // most folders have none
	for _, file := range files {
		if name, isAgent := strings.CutSuffix(file.Name(), ".toml"); isAgent && !strings.HasPrefix(name, ".") {
			agents = append(agents, r.read(name, agents))
		}
	}
	for i := range agents {
		prompt, err := store.ReadText(r.promptPath(agents[i].Name))
		if !errors.Is(err, fs.ErrNotExist) {
			agents[i].Prompt, agents[i].Edited, agents[i].Err = prompt, true, cmp.Or(agents[i].Err, err)
		}
	}
	return agents
}

var agentName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

func (r Roster) read(name string, others []Definition) Definition {
	definition, path := Definition{Name: name}, filepath.Join(r.Folder, "agents", name+".toml")
	text, err := store.ReadText(path)
	var found toml.MetaData
	if err == nil {
		found, err = toml.Decode(text, &definition)
	}
	switch {
	case err != nil:
	case len(found.Undecoded()) > 0:
		err = spelling.Unknown("key", found.Undecoded()[0].String(), []string{"description", "prompt", "model", "rounds", "tools", "extra_tools", "variables"})
	case !agentName.MatchString(name):
		err = errors.New("rename the file, using only letters, digits, - and _")
	case slices.ContainsFunc(others, func(other Definition) bool { return spelling.Key(other.Name) == spelling.Key(name) }):
		err = errors.New("that name is taken; rename the file")
	case strings.TrimSpace(definition.Prompt) == "":
		err = errors.New(`it has no prompt; add prompt = "..."`)
	case definition.Rounds < 0 || definition.Rounds > MaxRounds:
		err = fmt.Errorf("rounds runs from 1 to %d", MaxRounds)
	}
	if err != nil {
		definition.Err = fmt.Errorf("%s: %w", path, err)
	}
	return definition
}

// Find returns a usable agent by name, whatever the case or separators.
func (r Roster) Find(name string) (Definition, error) {
	agents := r.All()
	if i := indexOfAgent(agents, name); i >= 0 {
		return agents[i], agents[i].Err
	}
	return Definition{}, spelling.Unknown("agent", name, namesOf(agents))
}

func indexOfAgent(agents []Definition, name string) int {
	return slices.IndexFunc(agents, func(agent Definition) bool { return spelling.Key(agent.Name) == spelling.Key(name) })
}

func namesOf(agents []Definition) (names []string) {
	for _, agent := range agents {
		names = append(names, agent.Name)
	}
	return names
}

func (r Roster) promptPath(agent string) string {
	return filepath.Join(r.Folder, "prompts", strings.ToLower(agent)+".md")
}

// SavePrompt replaces an agent's prompt, leaving the original to go back to.
func (r Roster) SavePrompt(agent, prompt string) error {
	return store.WriteFile(r.promptPath(agent), []byte(prompt))
}

// ResetPrompt goes back to an agent's original prompt.
func (r Roster) ResetPrompt(agent string) error {
	if err := os.Remove(r.promptPath(agent)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// variablesOf returns the registry that an agent's prompt is resolved in.
func (a *Assistant) variablesOf(agent Definition) *variables.Registry {
	var own []variables.Definition
	if agent.Name == "Chart" {
		own = append(own, variables.Definition{Name: "command-ids", Resolve: func(context.Context, *variables.Request) (variables.Value, error) {
			return variables.Value{Text: a.Commands.Usage()}, nil
		}})
	}
	for _, name := range slices.Sorted(maps.Keys(agent.Variables)) {
		own = append(own, variables.Definition{Name: name, Resolve: func(ctx context.Context, request *variables.Request) (variables.Value, error) {
			text, err := variables.Replace(agent.Variables[name], variables.ParseTemplate(agent.Variables[name]), func(marker variables.Marker) (string, error) {
				if marker.Sign != '#' {
					return marker.Name, nil
				}
				value, err := request.Use(ctx, marker.Name, marker.Arg)
				return value.Text, err
			})
			return variables.Value{Text: text}, err
		}})
	}
	return a.Variables.With(own...)
}
