package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wick/agent"
	"wick/agent/cycle"
	"wick/app"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
	"wick/internal/market/pricefile"
	"wick/tools"
)

// offer completes with names that the desk knows. It must touch neither the network nor the keyring.
func (p *Program) offer(names func(*app.Desk) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (found []string, _ cobra.ShellCompDirective) {
		_ = p.withDesk(func(desk *app.Desk) error { // a shell has nowhere to show a failure
			found = slices.DeleteFunc(names(desk), func(name string) bool { return !strings.HasPrefix(name, typed) })
			return nil
		})
		return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func namesOf[T any](list []T, name func(T) string) (names []string) {
	for _, item := range list {
		names = append(names, name(item))
	}
	return names
}

// offerSource completes a symbol once its venue has been typed, and leaves anything else to the shell, as a file.
func (p *Program) offerSource(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	const mostSymbols = 200
	found, directive := p.offer(func(desk *app.Desk) []string {
		if venue, _, named := strings.Cut(typed, ":"); named {
			return namesOf(symbolsOn(cmd.Context(), desk, venue, typed, mostSymbols), func(m market.Match) string { return string(m.Symbol) })
		}
		return nil
	})(cmd, args, typed)
	if len(found) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return found, directive
}

// symbolsOn asks only the venues on this computer. For the others it has the catalogue.
func symbolsOn(ctx context.Context, desk *app.Desk, venue, typed string, limit int) []market.Match {
	if venue != app.SimulatedSymbol.Venue() && venue != pricefile.Venue {
		return desk.Feed.Suggest(typed, "", limit)
	}
	matches, _ := desk.Feed.Search(ctx, venue+":", "", limit) // a shell has nowhere to show a failure
	return matches
}

// addCompletions teaches the shell the values of flags and arguments, by the names that they go by in every command.
func (p *Program) addCompletions(cmd *cobra.Command) {
	for flag, names := range map[string]func(*app.Desk) []string{
		"interval": func(*app.Desk) []string {
			return namesOf(market.Intervals, func(i market.Interval) string { return string(i) })
		},
		"indicator": func(*app.Desk) []string {
			return namesOf(indicator.All(), func(d *indicator.Definition) string { return d.Name })
		},
		"agent": func(desk *app.Desk) []string {
			return namesOf(agent.Roster{Folder: desk.Folder}.All(), func(d agent.Definition) string { return d.Name })
		},
	} {
		_ = cmd.RegisterFlagCompletionFunc(flag, p.offer(names)) // it fails where the command has no such flag
	}
	for _, flag := range []string{"chart", "source"} {
		_ = cmd.RegisterFlagCompletionFunc(flag, p.offerSource) // likewise
	}
	cycleName := func(d cycle.Definition) string { return d.Name }
	var first cobra.CompletionFunc
	switch path := cmd.CommandPath(); {
	case path == "wick tool":
		first = p.offer(func(*app.Desk) []string { return namesOf(tools.Builtin(), func(t tools.Tool) string { return t.Name }) })
	case path == "wick cycle once" || path == "wick cycle replay":
		first = p.offer(func(desk *app.Desk) []string { return namesOf(desk.CycleFolder().All(), cycleName) })
	case path == "wick cycle example":
		first = p.offer(func(*app.Desk) []string { return namesOf(cycle.Examples(), cycleName) })
	case strings.Contains(cmd.Use, "SOURCE"):
		cmd.ValidArgsFunction = p.offerSource
	case strings.HasPrefix(path, "wick key "):
		first = p.offer(func(desk *app.Desk) []string { return namesOf(desk.Keys(), func(k app.Key) string { return k.Name }) })
	}
	if first != nil {
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return first(cmd, args, typed)
		}
	}
	for _, child := range cmd.Commands() {
		p.addCompletions(child)
	}
}
