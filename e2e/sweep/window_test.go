package sweep

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/internal/command"
	"wick/internal/market/feed"
	"wick/views/dock"
	"wick/views/kit"
	"wick/views/viewtest"
)

// window times on the software driver: all that Wick and the toolkit's layout do, and the chart's painting, but not the presented frame.
type window struct {
	*viewtest.UI
	scratch, longChat string
}

func windowTrials(t testing.TB, w *world) (trials []trial) {
	ui := window{viewtest.OpenFolder(t, w.copy(t)), t.TempDir(), w.longChat}
	ui.Until("the watchlist", func() bool {
		quotes := ui.Quotes()
		return quotes != nil && !slices.ContainsFunc(*quotes, func(q feed.Quote) bool { return q.Ticker.At.IsZero() })
	})
	for _, tab := range dock.Titles() {
		trials = append(trials, ui.click("tab/"+tab, nil, func() { ui.Dock.Show(tab) }))
	}
	for _, menu := range ui.Window.Window.MainMenu().Items {
		for _, item := range menu.Items {
			// An item that only runs a command is timed with the commands.
			if before, ok := strings.CutSuffix(item.Label, "…"); ok {
				trials = append(trials, ui.click("menu/"+before, nil, item.Action))
			}
		}
	}
	for _, c := range ui.Commands.List(false) {
		if unswept[c.ID] == "" {
			trials = append(trials, ui.command(c))
		}
	}
	return append(trials, ui.otherClicks()...)
}

// click times an action until all that it started has ended, and then puts the window back.
func (ui window) click(name string, before, action func()) trial {
	return trial{name: name,
		before: func(t testing.TB) {
			defer ui.reportTo(t)()
			ui.Dismiss(ui.Notice())
			if before != nil {
				ui.Finish(before)
			}
		},
		run: func(t testing.TB) time.Duration {
			defer ui.reportTo(t)()
			return ui.Finish(action)
		},
		after: func(t testing.TB) {
			defer ui.reportTo(t)()
			if notice := ui.Notice(); notice != nil && notice.Failure {
				t.Error(notice.Text)
			}
			ui.Finish(ui.putBack)
		},
	}
}

func (ui window) reportTo(t testing.TB) (restore func()) {
	owner := ui.T
	ui.T = t
	return func() { ui.T = owner }
}

func (ui window) putBack() {
	ui.Session.Wait()
	for kit.Escape(ui.Canvas()) {
	}
	ui.Dock.Show("")
	ui.Backtest = nil
	ui.Chat.Open("")
	for undo, _ := ui.Commands.Next(); undo != ""; undo, _ = ui.Commands.Next() {
		run(ui.T, ui.Desk, "undo")
	}
}

func (ui window) command(c command.Command) trial {
	s, known := sampleOf(c.ID, c.Schema), blanks{}
	prepare := func(lines string) {
		for line := range strings.Lines(lines) {
			known["id"] = run(ui.T, ui.Desk, known.fill(strings.TrimSpace(line))).Object
		}
	}
	timed := ui.click("command/"+c.ID, func() {
		ui.openLongChat()
		known["fresh"], known["finding"] = rand.Text()[:8], charts.Levels(charts.Analysed(&ui.Scene(0).Series), 1)[0].ID()
		prepare(s.before)
	}, func() {
		ui.RunOn(0, callOf(c.ID+" "+known.fill(s.args)), func(result command.Result, err error) {
			ui.Check(err)
			known["id"] = result.Object
		})
	})
	putBack := timed.after
	timed.after = func(t testing.TB) {
		if s.after != "" {
			ui.Finish(func() { ui.RunOn(0, callOf(known.fill(s.after)), ui.Report) })
		}
		putBack(t)
	}
	return timed
}

func (ui window) openLongChat() { ui.Check(ui.Session.Open(ui.T.Context(), ui.longChat)) }

// saveAs answers the sheet that asks for a path.
func (ui window) saveAs() {
	viewtest.All[*kit.Entry](ui.UI)[0].SetText(filepath.Join(ui.scratch, rand.Text()))
	ui.Press(fyne.KeyReturn)
}
