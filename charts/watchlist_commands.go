package charts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/transport"
)

// MaxWatched is the most symbols in one watchlist.
const MaxWatched = 500

type (
	watchArgs struct {
		Symbols string `json:"symbols" jsonschema:"one or more, separated by commas, spaces or lines"`
	}
	unwatchArgs struct {
		Symbol string `json:"symbol"`
	}
	reorderArgs struct {
		Symbol   string `json:"symbol"`
		Position int    `json:"position" jsonschema:"counted from 1"`
	}
)

func (w *Workspace) watchlistCommands() []command.Command {
	return []command.Command{
		command.New("watch", "Add to watchlist", command.Everyone, w.watch),
		stateCommand(w, "unwatch", "Remove from watchlist", command.Everyone, func(d *draft, args unwatchArgs) error {
			symbol, err := d.takeWatched(args.Symbol)
			d.summarise("Removed %s from the watchlist", symbol.Name())
			return err
		}),
		stateCommand(w, "move_watched", "Reorder watchlist", command.Everyone, func(d *draft, args reorderArgs) error {
			symbol, err := d.takeWatched(args.Symbol)
			list := slices.Clone(d.Watchlists[d.Watchlist])
			d.Watchlists[d.Watchlist] = slices.Insert(list, min(max(args.Position-1, 0), len(list)), symbol)
			d.summarise("Moved %s in the watchlist", symbol.Name())
			return err
		}),
		stateCommand(w, "open_watchlist", "Open or create watchlist", command.Everyone, func(d *draft, args nameArgs) (err error) {
			d.Watchlist, err = newName(args.Name, d.Watchlists)
			d.Watchlists[d.Watchlist] = append([]market.Symbol{}, d.Watchlists[d.Watchlist]...)
			d.summarise("Opened the watchlist “%s”", d.Watchlist)
			return err
		}),
		stateCommand(w, "delete_watchlist", "Delete this watchlist", command.Trader, func(d *draft, _ struct{}) error {
			if len(d.Watchlists) == 1 {
				return errors.New("the only watchlist cannot be deleted; remove its symbols instead")
			}
			d.summarise("Deleted the watchlist “%s”", d.Watchlist)
			delete(d.Watchlists, d.Watchlist)
			d.Watchlist = slices.Sorted(maps.Keys(d.Watchlists))[0]
			return nil
		}),
	}
}

func (d *draft) takeWatched(typed string) (market.Symbol, error) {
	list := d.Watchlists[d.Watchlist]
	i := slices.IndexFunc(list, func(symbol market.Symbol) bool { return named(symbol, typed) })
	if i < 0 {
		return "", fmt.Errorf("%.40q is not in the watchlist", typed)
	}
	d.Watchlists[d.Watchlist] = slices.Delete(slices.Clone(list), i, i+1)
	return list[i], nil
}

// watch adds the symbols that resolve and reports those that do not, so one slip does not lose a pasted list.
func (w *Workspace) watch(ctx context.Context, sc *scope.Scope, args watchArgs) (command.Result, error) {
	names := pastedNames(args.Symbols)
	if len(names) == 0 || len(names) > MaxWatched {
		return command.Result{}, fmt.Errorf("name from 1 to %d symbols", MaxWatched)
	}
	symbols, failures := make([]market.Symbol, len(names)), make([]error, len(names))
	var lookups errgroup.Group
	lookups.SetLimit(6)
	for i, name := range names {
		lookups.Go(func() error {
			symbols[i], failures[i] = watchable(ctx, sc, name)
			return ctx.Err()
		})
	}
	if err := lookups.Wait(); err != nil {
		return command.Result{}, err
	}
	if len(names) == 1 && failures[0] != nil {
		return command.Result{}, failures[0]
	}
	return w.edit(func(d *draft) error {
		list := slices.Clone(d.Watchlists[d.Watchlist])
		var skipped []string
		for i, symbol := range symbols {
			if failures[i] != nil {
				skipped = append(skipped, names[i])
				d.result.Report += fmt.Sprintf("- %s: %v\n", names[i], failures[i])
			} else if !slices.Contains(list, symbol) {
				list = append(list, symbol)
			}
		}
		if len(list) > MaxWatched {
			return fmt.Errorf("a watchlist holds at most %d symbols; start another", MaxWatched)
		}
		d.summarise("Added %d to the watchlist", len(list)-len(d.Watchlists[d.Watchlist]))
		if len(skipped) > 0 {
			d.result.Summary += "; could not add " + strings.Join(skipped, ", ")
		}
		d.Watchlists[d.Watchlist] = list
		return nil
	})
}

// watchable resolves a name. A well-known one can be watched even while its venue cannot be reached.
func watchable(ctx context.Context, sc *scope.Scope, name string) (market.Symbol, error) {
	instrument, err := sc.Instrument(ctx, name)
	if _, unreachable := errors.AsType[*transport.UnreachableError](err); unreachable {
		if matches, _ := sc.Market.Search(ctx, name, "", 1); len(matches) > 0 && named(matches[0].Symbol, name) {
			return matches[0].Symbol, nil
		}
	}
	return instrument.Symbol, err
}

// pastedNames splits a list from a spreadsheet, a post ($AAPL) or a TradingView export (###Section, NASDAQ:AAPL).
func pastedNames(text string) (names []string) {
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;\n\t", r) }) {
		if strings.HasPrefix(strings.TrimSpace(entry), "###") {
			continue
		}
		for name := range strings.FieldsFuncSeq(entry, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'$`, r) }) {
			if exchange, ticker, found := strings.Cut(name, ":"); found && slices.Contains(listingPrefixes, strings.ToUpper(exchange)) {
				name = ticker
			}
			names = append(names, name)
		}
	}
	return names
}

var listingPrefixes = []string{"NASDAQ", "NYSE", "AMEX", "NYSEARCA", "BATS", "FX", "FX_IDC", "OANDA"}
