package dialogs

import (
	"context"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/internal/command"
	"wick/internal/market"
	"wick/views/kit"
	"wick/views/shell"
)

// Search finds a symbol and gives it to a command: set_symbol, compare or watch. Typed is what has been typed already.
func Search(sh *shell.Shell, title, commandID, typed string) {
	const limit, typingPause, asTypedNote = 40, 200 * time.Millisecond, "as typed"
	markets, chosen := []string{"", "stocks", "forex", "crypto"}, 0
	var picker *kit.Picker
	var searching *shell.Task
	filters := kit.Choices([]string{"All", "Stocks", "Forex", "Crypto"}, 0, func(i int) {
		chosen = i
		picker.Query.OnChanged(picker.Query.Text)
		sh.Canvas().Focus(picker.Query)
	})
	placeholder, argument := "A ticker, a name or a sector", "symbol"
	if commandID == "watch" {
		placeholder, argument = "A ticker or a name, or paste a list", "symbols"
	}
	picker = kit.ShowPicker(sh.Canvas(), title, placeholder, filters)

	// The picker stays open if the symbol is refused, so that what was typed can be corrected.
	choose := func(id, name, text string) func() {
		return func() {
			searching.Stop()
			offered, _ := picker.List.Options()
			picker.Offer(nil, "Looking it up…")
			sh.RunOn(sh.Workspace.Snapshot().Active, command.With(id, shell.Args{name: text}), func(result command.Result, err error) {
				if err != nil && !picker.Closed() {
					picker.Offer(slices.DeleteFunc(offered, func(option kit.Option) bool { return option.Detail == asTypedNote }), kit.Sentence(err.Error()))
					return
				}
				picker.Close()
				Report(sh, result, err)
			})
		}
	}
	show := func(query string, matches []market.Match, searched bool, status string) {
		var options []kit.Option
		if interval, isInterval := typedInterval(query); isInterval && commandID == "set_symbol" {
			options, status = append(options, kit.Option{Title: string(interval), Detail: "Change the interval", Choose: choose("set_interval", "interval", string(interval))}), ""
		}
		asTyped := kit.Option{Title: "“" + query + "”", Detail: asTypedNote, Choose: choose(commandID, argument, query)}
		// Until the venues have been searched, a near miss must not take the place of the exact ticker that was typed.
		typedFirst := strings.ContainsAny(query, ",;:") || len(matches) == 0 || !searched && looksLikeTicker(query) && !names(matches[0], query)
		if query != "" && typedFirst {
			options = append(options, asTyped)
		}
		for _, match := range matches {
			options = append(options, kit.Option{Title: match.Symbol.Name(), Detail: match.Title, Aside: match.Source, Choose: choose(commandID, argument, string(match.Symbol))})
		}
		if query != "" && !typedFirst && !names(matches[0], query) {
			options = append(options, asTyped)
		}
		picker.Offer(options, status)
	}
	picker.OnClosed = func() { searching.Stop() }
	picker.Query.OnChanged = func(text string) {
		query, marketName := strings.TrimSpace(text), markets[chosen]
		searching.Stop()
		if commandID == "watch" && isList(query) {
			picker.Offer([]kit.Option{{Icon: "plus", Title: "Add every symbol in this list", Choose: choose(commandID, argument, query)}}, "")
			return
		}
		show(query, sh.Feed.Suggest(query, marketName, limit), false, "")
		searching = shell.Go(sh, "", func(ctx context.Context) ([]market.Match, error) {
			select {
			case <-time.After(typingPause):
				return sh.Feed.Search(ctx, query, marketName, limit)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}, func(matches []market.Match, err error) {
			_, highlighted := picker.List.Options()
			switch {
			case highlighted > 0: // the trader is already choosing
			case err != nil && len(matches) == 0:
				show(query, sh.Feed.Suggest(query, marketName, limit), false, kit.Sentence(err.Error()))
			case len(matches) == 0:
				show(query, nil, true, "The search found nothing. Press Enter to look it up as typed.")
			default:
				show(query, matches, true, "")
			}
		})
	}
	picker.Query.Put(typed, len([]rune(typed)))
	picker.Query.OnChanged(typed)
}

// isList tells pasted tickers from a name of several words, which is shorter or has small letters.
func isList(query string) bool {
	words := len(strings.Fields(query))
	return words > 5 || words > 2 && query == strings.ToUpper(query) || strings.Count(query, ",")+strings.Count(query, ";") > 1
}

// typedInterval reads "4h", or a bare number as minutes.
func typedInterval(query string) (market.Interval, bool) {
	interval, err := market.ParseInterval(query)
	if err != nil && len(query) <= 3 {
		interval, err = market.ParseInterval(query + "m")
	}
	return interval, err == nil
}

var tickerPunctuation = strings.NewReplacer("/", "", "-", "", "=X", "", " ", "")

func looksLikeTicker(query string) bool { return !strings.Contains(query, " ") && len(query) <= 5 }

// names reports whether a query is a match's ticker, its coin, or the start of its name.
func names(match market.Match, query string) bool {
	name, query := strings.ToUpper(match.Symbol.Name()), strings.ToUpper(query)
	return tickerPunctuation.Replace(name) == tickerPunctuation.Replace(query) || strings.HasPrefix(name, query+"/") ||
		len(query) > 3 && strings.HasPrefix(strings.ToUpper(match.Title), query)
}

// PasteList adds a pasted list of symbols to the watchlist.
func PasteList(sh *shell.Shell) {
	list := kit.NewTextArea("AAPL, MSFT, btcusdt, EURUSD…", 8)
	ShowForm(sh, "Paste a list", "Add", []fyne.CanvasObject{list}, []*kit.Entry{list}, func(form *Form) {
		form.Run(0, command.With("watch", shell.Args{"symbols": list.Text}))
	})
}
