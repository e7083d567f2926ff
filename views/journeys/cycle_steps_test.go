package journeys_test

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/views/kit"
	"wick/views/viewtest"
)

// pickFromPalette runs a command by keyboard, and then answers each picker that follows.
func pickFromPalette(ui *viewtest.UI, command string, answers ...string) {
	ui.T.Helper()
	ui.Ctrl(fyne.KeyK)
	for i, text := range append([]string{command}, answers...) {
		if i > 0 {
			ui.Until("the next picker", func() bool { return ui.Canvas().Overlays().Top() != nil })
		}
		ui.Type(text)
		ui.Press(fyne.KeyReturn)
	}
}

// besideLabel returns the first control of a type that follows a label in front.
func besideLabel[T fyne.CanvasObject](ui *viewtest.UI, label string) (control T) {
	ui.T.Helper()
	ui.See(label)
	passed := false
	for _, object := range viewtest.All[fyne.CanvasObject](ui) {
		if text, is := object.(*kit.Text); is && text.String() == label {
			passed = true
		} else if control, is := object.(T); is && passed {
			return control
		}
	}
	ui.T.Fatalf("no %T follows %q", control, label)
	return control
}

// fillLabelled takes labels, each followed by the text for its field.
func fillLabelled(ui *viewtest.UI, labelsAndTexts ...string) {
	ui.T.Helper()
	for pair := range slices.Chunk(labelsAndTexts, 2) {
		besideLabel[*kit.Entry](ui, pair[0]).SetText(pair[1])
	}
}

func tickBox(ui *viewtest.UI, label string, ticked bool) {
	boxes := viewtest.All[*kit.Check](ui)
	boxes[slices.IndexFunc(boxes, func(box *kit.Check) bool { return strings.HasPrefix(box.Text, label) })].SetChecked(ticked)
}

// skipTo moves the clock, and has the cycles look at it without waiting for their next tick.
func skipTo(ui *viewtest.UI, clock *skippingClock, at time.Time) {
	clock.skip(at.Sub(clock.now()))
	ui.Cycles.Wake()
}

// cycleLog returns the whole log, oldest first.
func cycleLog(ui *viewtest.UI) []cycle.Entry {
	entries, _, err := ui.Cycles.Journal.Log("", 0, 1000)
	ui.Check(err)
	slices.Reverse(entries)
	return entries
}

// awaitLogged waits for a line of a kind that holds some text, and until no run is under way.
func awaitLogged(ui *viewtest.UI, kind cycle.Kind, text string) (found cycle.Entry) {
	ui.T.Helper()
	ui.Until("a "+string(kind)+" in the log with "+text, func() bool {
		return slices.ContainsFunc(cycleLog(ui), func(entry cycle.Entry) bool {
			found = entry
			return entry.Kind == kind && strings.Contains(entry.Text, text)
		}) && !slices.ContainsFunc(ui.Cycles.Snapshot().Cycles, func(status cycle.Status) bool { return status.Working })
	})
	return found
}
