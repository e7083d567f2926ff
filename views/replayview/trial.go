package replayview

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"wick/agent/replay"
	"wick/app"
	"wick/charts"
	"wick/charts/paint"
	"wick/views/cycles"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// prepareTrial judges a cycle's triggers, tells prepared how that went, and then shows the likely cost.
func prepareTrial(sh *shell.Shell, name string, read shell.Work[replay.Setup], prepared func(error)) *shell.Task {
	var cost string
	return shell.Go(sh, "Loading the replay…", func(ctx context.Context) (trial *replay.Trial, err error) {
		setup, err := read(ctx)
		if err == nil {
			trial, cost, _, err = sh.PrepareTrial(ctx, name, setup)
		}
		return trial, err
	}, func(trial *replay.Trial, err error) {
		if prepared(err); err == nil {
			keepStretch(sh, trial.Setup)
			confirmTrial(sh, trial, cost)
		}
	})
}

func confirmTrial(sh *shell.Shell, trial *replay.Trial, cost string) {
	var running *shell.Task
	var played atomic.Int64
	_, total := trial.Progress()
	progress := kit.Note("Nothing has been sent to the model yet.")
	form := dialogs.ShowForm(sh, "Replay "+trial.Definition.Name, "Run", []fyne.CanvasObject{kit.Label(cost).Wrapping(), progress}, nil, func(form *dialogs.Form) {
		if running.Running() {
			return
		}
		if running != nil { // a trial plays once
			form.Close()
			Open(sh, Args{Cycle: trial.Definition.Name})
			return
		}
		running = shell.Go(sh, "", func(ctx context.Context) (*replay.Recording, error) {
			defer trial.Close()
			return sh.PlayTrial(ctx, trial, func(bars, _ int) { played.Store(int64(bars)) })
		}, func(recording *replay.Recording, err error) {
			if form.Finish(err); err == nil {
				showRecording(sh, recording.Number)
			}
		})
	})
	unsync := sh.OnSync(func() {
		if form.Main.SetEnabled(!running.Running()); running.Running() {
			progress.Set(fmt.Sprintf("Bar %d of %d. Cancel stops it.", played.Load(), total))
		} else if running != nil {
			progress.Set("It has stopped. Run sets it up again.")
		}
	})
	form.OnClosed = func() {
		unsync()
		if running.Stop(); running == nil {
			trial.Close()
		}
	}
}

// showScorecard marks the chosen line, and calls open, which may be nil, with the index of one that is clicked.
func showScorecard(sh *shell.Shell, description string, lines []replay.Score, chosen int, open func(int), buttons ...fyne.CanvasObject) *kit.Sheet {
	headings := []kit.Heading{{Title: replay.ScoreHeadings[0], Share: 5}}
	for _, title := range replay.ScoreHeadings[1:] {
		headings = append(headings, kit.Heading{Title: title, Share: 1, Numeric: true})
	}
	table, plot := kit.NewTable(0, headings...), kit.NewPlot()
	var curves []paint.Curve
	for i, line := range lines {
		name, _, _ := strings.Cut(line.Name, ":")
		if _, err := strconv.Atoi(name); err == nil {
			name = "Replay " + name
		}
		curves = append(curves, paint.Curve{Name: name, Color: charts.ColorNames[i%len(charts.ColorNames)], Times: line.Times, Values: line.Equity})
	}
	plot.Set(curves...)
	table.Set(len(lines), func(i int) (line kit.Line) {
		for _, text := range lines[i].Cells() {
			line.Cells = append(line.Cells, kit.Cell{Text: text})
		}
		line.Cells[1].Tone = map[bool]look.Tone{true: look.Good, false: look.Bad}[lines[i].Return >= 0]
		if i == chosen {
			line.Cells[0].Tone = look.Accent
		}
		if open != nil {
			line.Open = func() { open(i) }
		}
		return line
	}, "")
	footer := kit.Row(8, append([]fyne.CanvasObject{kit.Grow()}, buttons...)...)
	kit.Show(footer, len(buttons) > 0)
	rows := kit.Bounded(0, 26*float32(1+min(len(lines), 7)), table.Content)
	return sh.Sheet("Scorecard", 940, 600, kit.Column(10, kit.Note(description+" Returns are after fees and model cost."), rows, kit.Grow(plot), footer))
}

func showRecording(sh *shell.Shell, number int64) {
	var recording *replay.Recording
	shell.Go(sh, "Opening the replay…", func(ctx context.Context) (card *app.Scorecard, err error) {
		if recording, err = sh.Replays().Load(ctx, number); err != nil {
			return nil, err
		}
		return sh.ScorecardOf(ctx, recording)
	}, func(card *app.Scorecard, err error) {
		if sh.Fail(err); err != nil {
			return
		}
		again := kit.NewButton(kit.Filled, "Play again, with no model", func() { playAgain(sh, recording) })
		log := kit.NewButton(kit.Filled, "Log", func() { showLog(sh, recording, card) })
		var sheet *kit.Sheet
		adopt := kit.NewButton(kit.Primary, "Run it live…", func() {
			sheet.Close()
			cycles.Adopt(sh, recording.Cycle, recording.Source)
		})
		adopt.Tip = "Opens the cycle exactly as it was replayed, ready to start on its own symbols and account"
		description := fmt.Sprintf("Replay %d, of %s: %s. %s", number, recording.Cycle, card.Setup.Describe(), card.Note)
		if len(card.Numbers) > 1 {
			description = strings.TrimSpace(description) + " Click another replay to choose it."
		}
		sheet = showScorecard(sh, strings.TrimSpace(description), card.Lines, slices.Index(card.Numbers, number), func(line int) {
			if line < len(card.Numbers) && card.Numbers[line] != number {
				sheet.Close()
				showRecording(sh, card.Numbers[line])
			}
		}, log, again, adopt)
		sh.Canvas().Focus(log)
	})
}

func playAgain(sh *shell.Shell, recording *replay.Recording) {
	live, outcome := sh.ForReplay(), kit.Label("Playing… Closing this stops it.").Wrapping()
	sheet := sh.Sheet("Playing again", 500, 0, kit.Column(8, outcome, kit.Note("The recorded replies stand in for the model, so this is free.")))
	sheet.Light, sheet.OnClosed = true, shell.Go(sh, "", func(ctx context.Context) (struct{}, error) {
		return struct{}{}, replay.Again(ctx, live, recording)
	}, func(_ struct{}, err error) {
		if err != nil {
			outcome.In(look.Bad).Set(kit.Sentence(err.Error()))
		} else {
			outcome.In(look.Good).Set("Identical: every request, trade and figure is the same.")
		}
		sheet.Relayout()
	}).Stop
}

func showLog(sh *shell.Shell, recording *replay.Recording, card *app.Scorecard) {
	table := cycles.NewLog()
	table.Set(len(card.Log), func(i int) kit.Line {
		return kit.Line{Cells: cycles.LogCells(card.Log[i], sh.Settings().Zone()), Open: func() {
			for _, receipt := range recording.Receipts {
				if receipt.Run == card.Log[i].Run {
					dialogs.RunReceipt(sh, receipt)
				}
			}
		}}
	}, map[bool]string{true: "The cycle never woke."}[len(card.Log) == 0])
	title := fmt.Sprintf("Log of replay %d", card.Number)
	if card.Setup.Blind {
		title += ", with the dates and prices that the model was shown"
	}
	sh.Sheet(title, 940, 580, table.Content).Light = true
}

// showSaved lists the cycles' replays.
func showSaved(sh *shell.Shell) {
	shell.Go(sh, "Reading the replays…", sh.Replays().List, func(all []replay.Summary, err error) {
		if sh.Fail(err); err != nil {
			return
		}
		table := kit.NewTable(0, kit.Heading{Title: "Run", Share: 3}, kit.Heading{Title: "Bars", Share: 4}, kit.Heading{Title: "Return", Share: 0.8, Numeric: true})
		table.Set(len(all), func(i int) kit.Line {
			cells := all[i].Line().Cells()
			return kit.Line{Cells: []kit.Cell{{Text: cells[0]}, {Text: all[i].Setup.Describe(), Tone: look.Muted}, {Text: cells[1]}}, Open: func() { showRecording(sh, all[i].Number) }}
		}, map[bool]string{true: "No cycle has been replayed yet."}[len(all) == 0])
		sh.Sheet("Earlier replays", 900, 420, table.Content).Light = true
	})
}
