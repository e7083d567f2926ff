package dialogs

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/widget"

	"wick/charts"
	"wick/internal/market/pricefile"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// OpenFile asks for a price file and imports it.
func OpenFile(sh *shell.Shell) {
	pickPath(sh, "Open a price file", "", func(path string) { Import(sh, []string{path}, pricefile.Options{}, "") })
}

// Import reads price files as one series and charts it, showing progress, any question, and then what was read.
func Import(sh *shell.Shell, paths []string, options pricefile.Options, interval string) {
	title := filepath.Base(paths[0])
	if len(paths) > 1 {
		title = fmt.Sprintf("%s and %d more", title, len(paths)-1)
	}
	progress := widget.NewProgressBar()
	progress.TextFormatter = func() string { return "" }
	var sheet *kit.Sheet
	sheet = sh.Sheet("Reading "+title, 470, 0, kit.Column(12, kit.Bounded(0, 8, progress), kit.Row(0, kit.Grow(), kit.NewButton(kit.Filled, "Cancel", func() { sheet.Close() }))))

	type outcome struct{ symbol, report string }
	watched, shown := options, 0.0
	watched.Progress = func(fraction float64) {
		if fraction-shown > 0.02 {
			shown = fraction
			sh.Do(func() { progress.SetValue(fraction) })
		}
	}
	sheet.OnClosed = shell.Go(sh, "", func(ctx context.Context) (outcome, error) {
		series, report, err := sh.Imports.Import(ctx, paths, watched)
		return outcome{string(series.Instrument.Symbol), report.String()}, err
	}, func(read outcome, err error) {
		sheet.Close()
		if question, ambiguous := errors.AsType[*pricefile.ChoiceError](err); ambiguous {
			askChoice(sh, title, question, func(choice pricefile.Choice) {
				choice.Apply(&options)
				Import(sh, paths, options, interval)
			})
		} else if err != nil {
			Notes(sh, "Could not read "+title, kit.Sentence(err.Error()))
		} else {
			sh.Run("set_symbol", charts.SymbolArgs{Symbol: read.symbol, Interval: interval})
			sheet = Notes(sh, "Imported as "+read.symbol, read.report, kit.NewButton(kit.Filled, "Join another file…", func() {
				sheet.Close()
				pickPath(sh, "Join a file to "+title, "", func(path string) { Import(sh, append(slices.Clip(paths), path), options, interval) })
			}))
		}
	}).Stop
}

func askChoice(sh *shell.Shell, title string, question *pricefile.ChoiceError, chosen func(pricefile.Choice)) {
	var sheet *kit.Sheet
	answers := kit.Column(6)
	for _, choice := range question.Choices {
		answer := kit.NewPressable(6, kit.Pad(12, 8, kit.Label(choice.Label).Wrapping()), func() {
			sheet.Close()
			chosen(choice)
		})
		answer.SetTones(look.Raised, look.None)
		answers.Objects = append(answers.Objects, answer)
	}
	height := float32(min(len(question.Choices), 8)) * 41
	sheet = sh.Sheet("How should "+title+" be read?", 560, 0, kit.Column(12, kit.Label(kit.Sentence(question.Question)).Wrapping(), kit.Bounded(0, height, kit.Scrolled(answers))))
}
