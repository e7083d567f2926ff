package dialogs

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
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
		again := kit.NewButton(kit.Filled, "Read another way…", func() {
			sheet.Close()
			askOptions(sh, title, options, func(chosen pricefile.Options) { Import(sh, paths, chosen, interval) })
		})
		if question, ambiguous := errors.AsType[*pricefile.ChoiceError](err); ambiguous {
			askChoice(sh, title, question, func(choice pricefile.Choice) {
				choice.Apply(&options)
				Import(sh, paths, options, interval)
			})
		} else if err != nil {
			sheet = Notes(sh, "Could not read "+title, kit.Sentence(err.Error()), again)
		} else {
			sh.Run("set_symbol", charts.SymbolArgs{Symbol: read.symbol, Interval: interval})
			sheet = Notes(sh, "Imported as "+read.symbol, read.report, again, kit.NewButton(kit.Filled, "Join another file…", func() {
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

// askOptions offers what the command line's flags do, for a file that raised no question and was still read wrongly.
func askOptions(sh *shell.Shell, title string, options pricefile.Options, chosen func(pricefile.Options)) {
	zone := ""
	if options.Zone != nil {
		zone = options.Zone.String()
	}
	fields := []struct{ flag, label, hint, value string }{
		{"zone", "Time zone", "such as America/New_York or +02:00", zone},
		{"day-order", "Day order", "day-first, month-first or year-first", string(options.DayOrder)},
		{"decimal", "Decimal mark", "point or comma", string(options.Decimal)},
		{"columns", "Columns", "such as time,open,high,low,close,-,volume", options.Columns},
	}
	rows := []fyne.CanvasObject{kit.Note("Wick works out whatever you leave empty.")}
	var entries []*kit.Entry
	for _, field := range fields {
		entry := kit.NewEntry(field.hint, field.value)
		rows, entries = append(rows, kit.Field(field.label, entry)), append(entries, entry)
	}
	ShowForm(sh, "How should "+title+" be read?", "Read again", rows, entries, func(form *Form) {
		typed := map[string]string{}
		for i, field := range fields {
			typed[field.flag] = strings.TrimSpace(entries[i].Text)
		}
		// Looking up a zone reads the disk.
		form.sending = shell.Go(sh, "", func(context.Context) (pricefile.Options, error) {
			next := pricefile.Options{Ticker: options.Ticker, Duplicates: options.Duplicates}
			for _, flag := range pricefile.Flags() {
				if value := typed[flag.Name]; value != "" {
					if err := flag.Set(&next, value); err != nil {
						return next, err
					}
				}
			}
			return next, nil
		}, func(next pricefile.Options, err error) {
			if !form.Closed() {
				if form.Finish(err); err == nil {
					chosen(next)
				}
			}
		})
	})
}
