package replayview

import (
	"context"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/replay"
	"wick/charts"
	"wick/internal/command"
	"wick/internal/trading"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
	"wick/views/shell"
)

// sheet is a replay that the trader steps through.
type sheet struct {
	*kit.Sheet
	shell *shell.Shell
	table *table
	chart *chart
	shown moment

	content *fyne.Container
	// waiting is the bar that tells of a live order or call, which the sheet hides.
	waiting                 *fyne.Container
	clock, account, message *kit.Text
	step, play, flatten     *kit.Button
	// round rises whenever playing starts or stops, which ends the timers of the round before.
	round          int
	playing, ended bool
	pause          time.Duration
}

// openByHand loads a replay, tells opened how that went, and then shows it.
func openByHand(sh *shell.Shell, read shell.Work[replay.Setup], opened func(error)) *shell.Task {
	live, workspace := sh.ForReplay(), sh.Workspace.Snapshot()
	return shell.Go(sh, "Loading the replay…", func(ctx context.Context) (*replay.Session, error) {
		setup, err := read(ctx)
		if err != nil {
			return nil, err
		}
		return replay.Open(ctx, live, setup)
	}, func(session *replay.Session, err error) {
		if opened(err); err == nil {
			keepStretch(sh, session.Setup)
			newSheet(sh, &table{Session: session, workspace: lookOf(session, workspace)})
		}
	})
}

func newSheet(sh *shell.Shell, t *table) {
	s := &sheet{
		shell: sh, table: t, chart: newChart(sh.Settings().Zone()), pause: time.Second / 4,
		clock: kit.Label("Loading…").Bold().Shrinkable(), account: kit.Label("").Sized(12.5), message: kit.Label("").Sized(12.5).Shrinkable(),
	}
	s.step, s.play = kit.NewButton(kit.Filled, "Step", func() { s.setPlaying(false); s.advance(nil) }), kit.NewButton(kit.Primary, "Play", func() { s.setPlaying(!s.playing); s.Relayout() })
	speeds := kit.Choices([]string{"1 bar/s", "4", "20"}, 1, func(i int) { s.pause = time.Second / []time.Duration{1, 4, 20}[i] })
	top := kit.Row(8, s.step, speeds, s.play, kit.Divider(), kit.Grow(s.clock),
		kit.NewButton(kit.Filled, "Ask…", s.ask), kit.NewButton(kit.Filled, "Scorecard", s.showScore), kit.NewButton(kit.Filled, "Set aside", s.setAside))
	s.waiting = kit.Hidden(kit.Card(look.Warm, look.None, kit.Margins(12, 4, 6, 4, kit.Row(8,
		kit.Grow(kit.Label("Outside this replay, something waits for your approval.").Shrinkable()), kit.NewButton(kit.Primary, "Show me", s.setAside)))))
	s.content = kit.Column(8, s.waiting, top, kit.Grow(kit.Bounded(200, 120, s.chart)), s.ticket(), kit.Row(12, s.account, kit.Grow(s.message)))
	s.present()
	s.work(func(context.Context) (string, error) {
		return "Space steps. An order at market fills at the last close.", nil
	}, nil)
}

// work does something to the replay, in the order asked, and then shows how it stands. Then may be nil.
func (s *sheet) work(do shell.Work[string], then func()) {
	var said string
	var refusal error
	shell.Queue(s.shell, "", func(ctx context.Context) (moment, error) {
		s.table.Lock()
		defer s.table.Unlock()
		said, refusal = do(ctx)
		return s.table.moment(ctx)
	}, func(m moment, err error) {
		if s.ended {
			return
		}
		if err == nil {
			s.show(m)
			err = refusal
		}
		if err != nil {
			s.setPlaying(false)
			s.message.In(look.Bad).Set(kit.Sentence(err.Error()))
		} else if said != "" {
			s.message.In(look.Muted).Set(kit.Sentence(said))
		}
		if s.Relayout(); then != nil {
			then()
		}
	}, false)
}

func (s *sheet) show(m moment) {
	if fills := m.marks.Fills; len(fills) > len(s.shown.marks.Fills) {
		s.message.In(look.Muted).Set(kit.Sentence(fills[len(fills)-1].Label))
	}
	s.shown = m
	s.chart.show(m.scene, m.marks)
	series, ended := &m.scene.Series, m.played == m.total
	at := time.UnixMilli(series.Newest.Time).In(charts.LabelZone(series, s.chart.frame.Zone))
	s.clock.Set(fmt.Sprintf("%s · bar %d of %d%s", charts.AppendBarTime(nil, at, series.Interval), m.played, m.total, map[bool]string{true: " · the end"}[ended]))
	s.account.Set(fmt.Sprintf("Equity %s · Profit %s · Fees %s", orders.Dollars(m.account.Equity), orders.Profit(m.account.Equity.Sub(m.account.Deposits)).Text, orders.Dollars(m.account.Fees)))
	s.flatten.SetEnabled(len(m.account.Positions)+len(m.account.Orders) > 0)
	s.step.SetEnabled(!ended)
	if s.play.SetEnabled(!ended); ended {
		s.setPlaying(false)
	}
}

func (s *sheet) advance(then func()) {
	s.work(func(ctx context.Context) (string, error) {
		_, err := s.table.Step(ctx)
		return "", err
	}, then)
}

func (s *sheet) setPlaying(playing bool) {
	s.playing, s.round = playing, s.round+1
	s.play.SetLabel(map[bool]string{true: "Pause", false: "Play"}[playing])
	round := s.round
	var next func()
	next = func() {
		if playing && round == s.round {
			s.advance(func() { s.shell.After(s.pause, next) })
		}
	}
	next()
}

func (s *sheet) ticket() fyne.CanvasObject {
	amount, limit, stop, target := kit.NewEntry("Amount", ""), kit.NewEntry("Limit, or at market", ""), kit.NewEntry("Stop", ""), kit.NewEntry("Target", "")
	symbol := string(s.table.Scope().Symbol)
	run := func(calls ...command.Call) {
		s.shell.Canvas().Focus(s.step) // or Space would go to the field that was typed in last
		s.work(func(ctx context.Context) (said string, err error) {
			for i := 0; i < len(calls) && err == nil; i++ {
				var result command.Result
				result, err = s.table.Run(ctx, calls[i])
				said = result.Summary
			}
			return said, err
		}, nil)
	}
	order := func(side string) func() {
		var pressed time.Time
		return func() {
			if time.Since(pressed) < kit.DoubleClick { // a double click is one order
				return
			}
			pressed = time.Now()
			args := trading.OrderArgs{Symbol: symbol, Side: side, Amount: amount.Text, Price: limit.Text, StopLoss: stop.Text, TakeProfit: target.Text}
			if strings.TrimSpace(limit.Text) != "" {
				args.OrderType = "limit"
			}
			run(command.With("place_order", args))
		}
	}
	s.flatten = kit.NewButton(kit.Filled, "Close all", func() {
		var calls []command.Call
		for _, open := range s.shown.account.Orders {
			if !open.IsExit() { // exits end with their position
				calls = append(calls, command.With("cancel_order", trading.CancelArgs{Order: open.ID}))
			}
		}
		if len(s.shown.account.Positions) > 0 {
			calls = append(calls, command.With("close_position", trading.CloseArgs{Symbol: symbol}))
		}
		run(calls...)
	})
	s.flatten.SetEnabled(false)
	exits := kit.NewButton(kit.Filled, "Move exits", func() {
		run(command.With("set_exits", trading.ExitArgs{Symbol: symbol, StopLoss: stop.Text, TakeProfit: target.Text}))
	})
	exits.Tip = "Give the position this stop and target"
	return kit.Row(8, kit.Grow(amount), kit.Grow(limit), kit.Grow(stop), kit.Grow(target),
		kit.NewButton(kit.Filled, "Buy", order("buy")), kit.NewButton(kit.Filled, "Sell", order("sell")), exits, s.flatten)
}

func (s *sheet) ask() {
	s.setPlaying(false)
	dialogs.Prompt(s.shell, "Ask the assistant, as of this bar", "", "Ask", func(question string) {
		dialogs.Data(s.shell, "As of "+s.clock.String(), question, func(ctx context.Context) (string, error) {
			s.table.Lock()
			defer s.table.Unlock()
			turn, err := s.table.Ask(ctx, question)
			if err != nil {
				return "", err
			}
			return turn.Answer() + "\n\n" + turn.Model + " · " + dialogs.Cost(turn.Cost), nil
		})
	})
}

func (s *sheet) showScore() {
	s.setPlaying(false)
	var lines []replay.Score
	s.work(func(ctx context.Context) (string, error) {
		own, err := s.table.Score(ctx, "You, by hand", nil)
		if err != nil {
			return "", err
		}
		benchmarks, err := s.table.Benchmarks(ctx)
		if err != nil {
			return "", err
		}
		lines = []replay.Score{own}
		if played, total := s.table.Progress(); played == total {
			alike, failure := s.shell.Replays().Alike(ctx, s.table.Setup)
			for _, other := range alike {
				lines = append(lines, other.Line())
			}
			err = failure
		}
		lines = append(lines, benchmarks...)
		return "", err
	}, func() {
		if lines != nil {
			showScorecard(s.shell, fmt.Sprintf("After %d of %d bars.", s.shown.played, s.shown.total), lines, 0, nil)
		}
	})
}
