package views

import (
	"errors"
	"maps"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"wick/charts"
	"wick/internal/excerpt"
	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

type watchlist struct {
	*shell.Shell
	list   *widget.List
	quotes []feed.Quote
	rows   []*quoteRow
	// lifted is the symbol that is being dragged, and place where it shows meanwhile. Both outlast the drop until the quotes have followed.
	lifted   market.Symbol
	place    int
	dragging bool
}

// quoteRow is one symbol. Dragging it up or down reorders the list.
type quoteRow struct {
	kit.Pressable
	owner                       *watchlist
	index                       int
	name, price, source, change *kit.Text
	dragged                     float32
}

func newWatchlist(sh *shell.Shell) fyne.CanvasObject {
	w := &watchlist{Shell: sh}
	w.list = widget.NewList(func() int { return len(w.quotes) }, w.newRow, func(i int, object fyne.CanvasObject) {
		row := object.(*quoteRow)
		if row.index = i; !slices.Contains(w.rows, row) {
			w.rows = append(w.rows, row)
		}
		row.sync()
	})
	w.list.HideSeparators = true
	add := func() { dialogs.Search(sh, "Add to watchlist", "watch", "") }
	title := kit.MenuButton(kit.Quiet, "", w.listItems)
	empty := kit.Centred(160, kit.Note("No symbols yet. Press + to add some, or to paste a list.").Aligned(fyne.TextAlignCenter))
	content := kit.Column(0, kit.Pad(3, 4, kit.Row(0, title, kit.Grow(), kit.IconButton("plus", "Add symbols", 26, add))), kit.Grow(w.list, empty))
	var shown *[]feed.Quote
	var active market.Symbol
	sh.OnSync(func() {
		workspace, quotes := sh.Workspace.Snapshot(), sh.Quotes()
		if kit.Any(title.SetLabel(excerpt.Clip(workspace.Watchlist, 14)), kit.Show(empty, len(workspace.Watchlists[workspace.Watchlist]) == 0)) {
			kit.Relayout(content)
		}
		if w.lifted != "" && !w.dragging && w.Idle() && slices.EqualFunc(*quotes, workspace.Watchlists[workspace.Watchlist], isQuoteOf) {
			w.lifted, shown = "", nil
		}
		if quotes == nil || quotes == shown && active == workspace.Chart().Symbol {
			return
		}
		resized := len(*quotes) != len(w.quotes)
		opened := active != workspace.Chart().Symbol
		shown, active, w.quotes = quotes, workspace.Chart().Symbol, slices.Clone(*quotes)
		w.showLifted()
		if resized {
			w.list.Refresh()
		}
		if i := slices.Index(workspace.Watchlists[workspace.Watchlist], active); opened && i >= 0 && w.list.Size().Height > 0 {
			w.list.ScrollTo(i)
		}
		// Only what changed is touched, so an unchanged list costs no repaint.
		w.syncRows()
	})
	return content
}

func isQuoteOf(quote feed.Quote, symbol market.Symbol) bool { return quote.Symbol == symbol }

func (w *watchlist) syncRows() {
	for _, row := range w.rows {
		row.sync()
	}
}

func (w *watchlist) showLifted() {
	if from := slices.IndexFunc(w.quotes, func(quote feed.Quote) bool { return isQuoteOf(quote, w.lifted) }); from >= 0 && w.place < len(w.quotes) {
		quote := w.quotes[from]
		w.quotes = slices.Insert(slices.Delete(w.quotes, from, from+1), w.place, quote)
	}
}

// stepWatchlist opens the symbol some places from the chart's, going round at the ends.
func (w *Window) stepWatchlist(places int) {
	workspace := w.Workspace.Snapshot()
	list := workspace.Watchlists[workspace.Watchlist]
	if len(list) == 0 {
		w.Fail(errors.New("the watchlist is empty; press + above it to add symbols"))
		return
	}
	next := 0
	if i := slices.Index(list, workspace.Chart().Symbol); i >= 0 {
		next = (i + places + len(list)) % len(list)
	}
	w.Run("set_symbol", charts.SymbolArgs{Symbol: string(list[next])})
}

func (w *watchlist) listItems() (items []*fyne.MenuItem) {
	workspace := w.Workspace.Snapshot()
	for _, name := range slices.Sorted(maps.Keys(workspace.Watchlists)) {
		items = append(items, kit.Item(name, name == workspace.Watchlist, w.Action("open_watchlist", shell.Args{"name": name})))
	}
	remove := fyne.NewMenuItem("Delete this list", w.Action("delete_watchlist", nil))
	remove.Disabled = len(workspace.Watchlists) == 1
	return append(items, fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Add the chart's symbol", w.Action("watch", shell.Args{"symbols": workspace.Chart().Symbol})),
		fyne.NewMenuItem("Paste a list…", func() { dialogs.PasteList(w.Shell) }),
		fyne.NewMenuItem("New list…", func() { dialogs.AskAndRun(w.Shell, "open_watchlist") }), remove)
}

func (w *watchlist) newRow() fyne.CanvasObject {
	row := &quoteRow{
		owner: w, name: kit.Label("").Shrinkable(), price: kit.Label(""),
		source: kit.Label("").In(look.Muted).Sized(11).Shrinkable(), change: kit.Label("").Sized(11),
	}
	row.InitFlat(row, 0, kit.Pad(12, 5, kit.Column(0, kit.Row(4, kit.Grow(row.name), row.price), kit.Row(4, kit.Grow(row.source), row.change))), func() {
		w.Run("set_symbol", charts.SymbolArgs{Symbol: string(row.symbol())})
	})
	row.OnMenu = func(at fyne.Position) {
		kit.ShowMenu(row, at,
			fyne.NewMenuItem("Compare on the chart", w.Action("compare", shell.Args{"symbol": row.symbol()})),
			fyne.NewMenuItem("Move up", row.mover(-1)), fyne.NewMenuItem("Move down", row.mover(1)),
			fyne.NewMenuItem("Remove", w.Action("unwatch", shell.Args{"symbol": row.symbol()})))
	}
	return row
}

func (r *quoteRow) symbol() market.Symbol {
	if r.index >= len(r.owner.quotes) {
		return ""
	}
	return r.owner.quotes[r.index].Symbol
}

func (r *quoteRow) mover(places int) func() {
	return r.owner.Action("move_watched", shell.Args{"symbol": r.symbol(), "position": r.index + 1 + places})
}

func (r *quoteRow) sync() {
	if r.symbol() == "" {
		return
	}
	quote := r.owner.quotes[r.index]
	// The venue's short name leaves room for the state of its data.
	price, change, tone, source := "–", "", look.Muted, charts.Title(quote.Symbol.Venue())
	trusted := quote.Status.State != market.Stale && quote.Status.State != market.Offline
	if percent := quote.Ticker.ChangePercent(); !quote.Ticker.At.IsZero() {
		if price, change = quote.Instrument.Format(quote.Ticker.Last), string(market.AppendPercent(nil, percent)); trusted && percent >= 0 {
			tone = look.Good
		} else if trusted && percent < 0 {
			tone = look.Bad
		}
	}
	if state := map[market.State]string{market.Closed: "closed", market.Stale: "stale", market.Offline: "offline"}[quote.Status.State]; state != "" {
		source += " · " + state
	} else if quote.Instrument.Delay > 0 {
		source += " · delayed"
	}
	if r.Tip = quote.Instrument.Title; quote.Status.Err != nil {
		r.Tip = excerpt.Clip(kit.Sentence(quote.Status.Err.Error()), 140)
	}
	r.price.In(map[bool]look.Tone{true: look.Text, false: look.Muted}[trusted])
	lifted := r.owner.dragging && quote.Symbol == r.owner.lifted
	r.SetTones(map[bool]look.Tone{true: look.Raised}[lifted || quote.Symbol == r.owner.Workspace.Snapshot().Chart().Symbol], map[bool]look.Tone{true: look.Link}[lifted])
	r.name.Set(quote.Symbol.Name())
	r.price.Set(price)
	r.source.Set(source)
	r.change.In(tone).Set(change)
}

// Dragged implements fyne.Draggable. The rows stay where they are, and trade symbols.
func (r *quoteRow) Dragged(event *fyne.DragEvent) {
	w := r.owner
	if !w.dragging {
		w.dragging, w.lifted, r.dragged = true, r.symbol(), 0
	}
	r.dragged += event.Dragged.DY
	w.place = max(min(r.index+int(math.Round(float64(r.dragged/(r.Size().Height+3)))), len(w.quotes)-1), 0)
	w.showLifted()
	w.syncRows()
}

// DragEnd implements fyne.Draggable. A drag too short to move the symbol was a click with an unsteady hand.
func (r *quoteRow) DragEnd() {
	w := r.owner
	w.dragging = false
	if w.syncRows(); w.place == r.index {
		r.OnTap()
	} else {
		w.Run("move_watched", shell.Args{"symbol": w.lifted, "position": w.place + 1})
	}
}
