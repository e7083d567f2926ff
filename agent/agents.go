package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"wick/assets"
	"wick/internal/spelling"
	"wick/internal/store"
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
	{
		Name: "Research", Description: "Answers from news, earnings, insider trades and the calendar, with dated sources",
		Tools: []string{"get_stock_news", "get_stock_earnings", "get_stock_insider_trades", "get_economic_events", "search_symbols", "get_ticker", "get_market_data"},
	},
	{
		Name: "Trader", Description: "Sizes, places and manages orders, each with your approval",
		Tools: []string{
			"get_portfolio_status", "get_open_orders", "get_recent_trades", "size_position", "place_order", "cancel_order", "close_position", "set_exits",
			"get_ticker", "get_klines", "calculate_indicator", "find_levels", "generate_signals", "get_chart_state", "draw_on_chart",
		},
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
		if match := agentFile.FindStringSubmatch(file.Name()); match != nil {
			agents = append(agents, readAgent(match[1], filepath.Join(r.Folder, "agents", file.Name()), agents))
		}
	}
	for i := range agents {
		path := r.promptPath(agents[i].Name)
		prompt, err := store.ReadText(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil && strings.TrimSpace(prompt) == "" {
			err = errEmptyPrompt
		}
		if err != nil {
			agents[i].Err = cmp.Or(agents[i].Err, fmt.Errorf("%s: %w", path, err))
		}
		agents[i].Prompt, agents[i].Edited = prompt, true
	}
	return agents
}

var (
	// Notepad adds .txt unasked.
	agentFile = regexp.MustCompile(`(?i)^([^.].*)\.toml(\.txt)?$`)
	agentName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
)

func readAgent(name, path string, others []Definition) Definition {
	definition := Definition{Name: name}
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

// promptPath returns the file that replaces an agent's prompt, in whatever case it was saved.
func (r Roster) promptPath(agent string) string {
	folder, name := filepath.Join(r.Folder, "prompts"), strings.ToLower(agent)+".md"
	files, _ := os.ReadDir(folder) // most folders have none
	if i := slices.IndexFunc(files, func(file fs.DirEntry) bool { return strings.EqualFold(file.Name(), name) }); i >= 0 {
		name = files[i].Name()
	}
	return filepath.Join(folder, name)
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

// whitelist returns the only tools that the agent may use, or nil for all. Reading the chat's own context is always allowed.
func (d Definition) whitelist() []string {
	if d.Tools == nil {
		return nil
	}
	return slices.Concat(d.Tools, d.ExtraTools, contextTools)
}
