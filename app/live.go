package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wick/charts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/market/feed"
)

// A repaint redraws the whole window, so market data is shown at a bounded rate. Commands show at once.
const (
	tickPause  = 125 * time.Millisecond
	quotePause = time.Second
)

// live keeps the open charts and the watchlist supplied with data.
type live struct {
	followers   [charts.MaxCharts]follower
	wakeQuotes  signal
	quotes      atomic.Pointer[[]feed.Quote]
	firstLaunch bool
	explained   atomic.Bool
	cancel      context.CancelFunc
	running     sync.WaitGroup
}

type follower struct {
	wake  signal
	scene atomic.Pointer[charts.Scene]
	// reach is a view that the trader is dragging, which the workspace does not have yet.
	reach atomic.Pointer[charts.View]
}

// Follow starts the live data. Call it once, after Own.
func (d *Desk) Follow() {
	ctx, cancel := context.WithCancel(context.Background())
	d.cancel = cancel
	if d.firstLaunch && d.Notice() == nil && d.Network.Offline() && d.Workspace.Snapshot().Chart().Symbol == SimulatedSymbol {
		d.Notify(Notice{Text: "Wick is offline, so this is its simulated market. The prices are made up.", About: SimulatedSymbol})
	}
	for slot := range d.followers {
		d.running.Go(func() { d.follow(ctx, slot) })
	}
	d.running.Go(func() { d.followQuotes(ctx) })
	d.running.Go(func() { d.WatchAlerts(ctx) })
	d.running.Go(func() { d.Cycles.Follow(ctx) })
	d.running.Go(func() { d.Trading.Watch(ctx, d.Feed) })
	d.running.Go(func() { d.Research.Follow(ctx, d.interest) })
	d.running.Go(func() { _, _, _ = d.Assistant.Models.SpentToday(ctx) }) // fills the status bar; a failure shows at the first call
}

func (d *Desk) stopFollowing() {
	if d.cancel != nil {
		d.cancel()
		d.running.Wait()
	}
}

func (d *Desk) wakeFollowers() {
	for i := range d.followers {
		d.followers[i].wake.raise()
	}
	d.wakeQuotes.raise()
	d.Research.Wake()
	if d.Alerts != nil {
		d.Alerts.Wake()
	}
}

// Scene returns what a chart shows, or nil if it is not open. It never blocks.
func (d *Desk) Scene(slot int) *charts.Scene { return d.followers[slot].scene.Load() }

// Reach loads the older history that a view needs while the trader is still dragging it. It never blocks.
func (d *Desk) Reach(slot int, view charts.View) {
	if scene := d.Scene(slot); scene != nil && !scene.Status.LoadingOlder && scene.NeedsOlder(view) {
		d.followers[slot].reach.Store(&view)
		d.followers[slot].wake.raise()
	}
}

// Quotes returns the watchlist's prices. The pointer changes when they do. It never blocks.
func (d *Desk) Quotes() *[]feed.Quote { return d.quotes.Load() }

// watches holds a chart's live series: its own and those it is compared with.
type watches struct {
	feed   *feed.Feed
	open   map[feed.Topic]openWatch
	ticked signal
}

type openWatch struct {
	*feed.Watch
	done chan struct{}
}

// keep opens the wanted series and closes the others.
func (w *watches) keep(wanted []feed.Topic) (kept []*feed.Watch) {
	for topic, watch := range w.open {
		if !slices.Contains(wanted, topic) {
			close(watch.done)
			watch.Close()
			delete(w.open, topic)
		}
	}
	for _, topic := range wanted {
		if _, isOpen := w.open[topic]; !isOpen {
			watch := openWatch{w.feed.Watch(topic.Symbol, topic.Interval), make(chan struct{})}
			w.open[topic] = watch
			go relay(watch.Changed(), w.ticked, tickPause, watch.done)
		}
		kept = append(kept, w.open[topic].Watch)
	}
	return kept
}

// relay passes signals on, at most one per pause once a short burst has gone by, as when a chart opens.
func relay(from <-chan struct{}, to signal, pause time.Duration, done <-chan struct{}) {
	const burst = 6
	for count := 0; ; count++ {
		select {
		case <-from:
			to.raise()
		case <-done:
			return
		}
		if count >= burst {
			select {
			case <-time.After(pause):
			case <-done:
				return
			}
		}
	}
}

func (d *Desk) follow(ctx context.Context, slot int) {
	f := &d.followers[slot]
	series := watches{d.Feed, map[feed.Topic]openWatch{}, f.wake}
	defer series.keep(nil)
	var stage charts.Stage
	var lastGood, lastFailed feed.Topic
	for ; ctx.Err() == nil; d.await(ctx, f.wake) {
		workspace := d.Workspace.Snapshot()
		if slot >= workspace.Grid {
			series.keep(nil)
			stage = charts.Stage{}
			f.scene.Store(nil)
			continue
		}
		chart := workspace.Charts[slot]
		topics := []feed.Topic{{Symbol: chart.Symbol, Interval: chart.Interval}}
		for _, symbol := range chart.Compared {
			topics = append(topics, feed.Topic{Symbol: symbol, Interval: chart.Interval})
		}
		open := series.keep(topics)
		bars, status := open[0].Snapshot()
		scene := stage.Compose(workspace, slot, bars, status, comparisons(open[1:], &bars))
		f.scene.Store(scene)
		d.changed.raise()

		if reach := f.reach.Swap(nil); scene.NeedsOlder(chart.View) || reach != nil && scene.NeedsOlder(*reach) {
			open[0].LoadOlder()
		}
		if scene.Rough {
			f.wake.raise()
		}
		if status.State == market.Offline && lastFailed != topics[0] {
			lastFailed = topics[0]
			d.standIn(ctx, slot, scene, lastGood)
		} else if status.State != market.Offline && status.State != market.Loading {
			lastFailed = feed.Topic{}
		}
		if bars.Len() > 0 {
			if lastGood != topics[0] {
				d.explainStandIn(bars.Instrument)
				lastFailed = feed.Topic{}
			}
			lastGood = topics[0]
		}
	}
}

func (d *Desk) await(ctx context.Context, wake signal) {
	select {
	case <-wake:
	case <-ctx.Done():
	}
}

// comparisons returns the compared series, and has them load back as far as the chart's own.
func comparisons(open []*feed.Watch, own *market.Series) (compared []market.Series) {
	for _, watch := range open {
		other, _ := watch.Snapshot()
		if other.Len() > 0 && own.Len() > 0 && other.TimeAt(0) > own.TimeAt(0) {
			watch.LoadOlder()
		}
		compared = append(compared, other)
	}
	return compared
}

// explainStandIn says, once, why a typed name opened on another venue than usual.
func (d *Desk) explainStandIn(instrument market.Instrument) {
	if blocked := d.Feed.StandsInFor(instrument.Symbol); blocked != "" && !d.explained.Swap(true) {
		d.Notify(Notice{Text: fmt.Sprintf("%s is blocked here, so pairs such as %s open on %s.", blocked, instrument.Symbol.Name(), instrument.Source), About: instrument.Symbol})
	}
}

// standIn keeps something on a chart whose venue has failed: the same coin
// elsewhere, the last good chart, or on a first launch the simulated market.
func (d *Desk) standIn(ctx context.Context, slot int, scene *charts.Scene, lastGood feed.Topic) {
	failed, cause, empty := scene.Chart.Symbol, scene.Status.Err, scene.Series.Len() == 0
	redirect := func(to feed.Topic, format string, args ...any) {
		d.Workspace.Redirect(slot, failed, to.Symbol, to.Interval)
		d.Notify(Notice{Text: fmt.Sprintf(format, args...), Failure: true, About: to.Symbol})
	}
	if errors.Is(cause, feed.ErrBlocked) {
		if other, err := d.Feed.Alternative(ctx, failed); err == nil && slices.Contains(other.Intervals, scene.Chart.Interval) {
			if empty {
				d.explained.Store(true)
				redirect(feed.Topic{Symbol: other.Symbol, Interval: scene.Chart.Interval}, "%s is blocked here, so this is %s on %s.", charts.Title(failed.Venue()), other.Symbol.Name(), other.Source)
				if d.firstLaunch && failed == LiveSymbol {
					d.running.Go(func() { d.moveWatchlistOff(ctx, failed.Venue()) })
				}
			} else {
				d.Notify(Notice{Text: cause.Error(), Failure: true, About: failed, Offer: "Open on " + other.Source, Call: command.With("set_symbol", charts.SymbolArgs{Symbol: string(other.Symbol)})})
			}
			return
		}
	}
	switch {
	case !empty || ctx.Err() != nil:
	case lastGood.Symbol != "" && lastGood != feed.Topic{Symbol: failed, Interval: scene.Chart.Interval}:
		redirect(lastGood, "Could not open %s %s: %v", failed.Name(), scene.Chart.Interval, cause)
	case d.firstLaunch && failed == LiveSymbol:
		redirect(feed.Topic{Symbol: SimulatedSymbol, Interval: scene.Chart.Interval}, "No market could be reached, so this is Wick's simulated one. The prices are made up. (%v)", cause)
	}
}

// moveWatchlistOff spares a new trader a starting watchlist whose coins can never have a price.
func (d *Desk) moveWatchlistOff(ctx context.Context, blocked string) {
	workspace := d.Workspace.Snapshot()
	for _, symbol := range workspace.Watchlists[workspace.Watchlist] {
		if symbol.Venue() != blocked {
			continue
		}
		if other, err := d.Feed.Alternative(ctx, symbol); err == nil {
			d.Workspace.RedirectWatched(symbol, other.Symbol)
		}
	}
}

func (d *Desk) followQuotes(ctx context.Context) {
	quotes := d.Feed.WatchQuotes(nil)
	defer quotes.Close()
	d.running.Go(func() { relay(quotes.Changed(), d.wakeQuotes, quotePause, ctx.Done()) })
	var watched []market.Symbol
	for ; ctx.Err() == nil; d.await(ctx, d.wakeQuotes) {
		workspace := d.Workspace.Snapshot()
		if list := workspace.Watchlists[workspace.Watchlist]; !slices.Equal(list, watched) {
			watched = list
			quotes.Set(list)
		}
		d.quotes.Store(new(quotes.Snapshot()))
		d.changed.raise()
	}
}
