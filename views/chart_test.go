package views_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/internal/market"
	"wick/internal/market/pricefile"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
	"wick/views/viewtest"
)

// high returns the high of a bar counted back from the newest, and where it is drawn.
func high(ui *viewtest.UI, back int) (charts.Point, fyne.Position) {
	series := ui.Scene(0).Series
	bar := series.At(series.Len() - 1 - back)
	point := charts.Point{Time: bar.Time, Price: bar.High}
	return point, ui.Grid.Active().Locate(point)
}

func edited(ui *viewtest.UI, edit func()) *charts.Snapshot {
	ui.T.Helper()
	before := ui.Workspace.Snapshot().Version
	edit()
	ui.Until("the edit", func() bool { return ui.Workspace.Snapshot().Version > before && ui.Idle() })
	ui.AwaitChart()
	return ui.Workspace.Snapshot()
}

func TestALineIsDrawnSnappedMovedDeletedAndUndone(t *testing.T) {
	ui := viewtest.Open(t)
	first, from := high(ui, 60)
	second, to := high(ui, 20)
	ui.Tap("Trend line")
	line := edited(ui, func() { ui.Drag(from.SubtractXY(0, 3), to.SubtractXY(0, 3), 0) }).Drawings["d1"]
	if line.Points[0] != first || line.Points[1] != second || ui.Grid.Tool() != "" {
		t.Fatalf("drew %v, want %v and %v", line.Points, first, second)
	}

	third, handle := high(ui, 10)
	if moved := edited(ui, func() { ui.Drag(to, handle.SubtractXY(0, 2), 0) }).Drawings["d1"]; moved.Points[0] != first || moved.Points[1] != third {
		t.Errorf("dragging the handle gave %v", moved.Points)
	}
	_, tenBack := high(ui, 70)
	middle := fyne.NewPos((from.X+handle.X)/2, (from.Y+handle.Y)/2)
	moved := edited(ui, func() { ui.Drag(middle, middle.AddXY(tenBack.X-from.X, 0), 0) }).Drawings["d1"]
	if shift := first.Time - moved.Points[0].Time; shift < 9*3_600_000 || shift > 11*3_600_000 || third.Time-moved.Points[1].Time != shift || moved.Points[0].Price != first.Price {
		t.Errorf("dragging the body ten bars back gave %v", moved.Points)
	}

	if left := edited(ui, func() { ui.Press(fyne.KeyDelete) }).Drawings; len(left) != 0 {
		t.Errorf("Delete left %v", left)
	}
	if back := edited(ui, func() { ui.Tap("Undo") }).Drawings["d1"]; back.Points[0] != moved.Points[0] {
		t.Errorf("Undo gave %v", back)
	}
}

func TestEveryToolMakesItsDrawingByClicks(t *testing.T) {
	ui := viewtest.Open(t)
	for i, kind := range charts.Kinds {
		ui.Grid.Hold(kind)
		drawings := edited(ui, func() {
			for point := 0; ui.Grid.Tool() != ""; point++ {
				at := fyne.NewPos(float32(150+60*point), float32(200+50*point))
				ui.Drag(at, at, 0)
			}
			if kind == charts.Text {
				ui.See("Add text")
				ui.Type("Gap")
				ui.Press(fyne.KeyReturn)
			}
		}).DrawingsOn("demo:ALPHA")
		if made := drawings[len(drawings)-1]; len(drawings) != i+1 || made.Kind != kind || kind == charts.Position && math.Abs(made.RewardToRisk()-2) > 0.01 {
			t.Errorf("%s made %+v", kind, made)
		}
	}
}

func TestTheWheelZoomsAboutThePointerAndDraggingLoadsOlderBars(t *testing.T) {
	ui := viewtest.Open(t)
	point, at := high(ui, 50)
	view := edited(ui, func() {
		ui.Grid.Active().Scrolled(&fyne.ScrollEvent{Position: at, Scrolled: fyne.Delta{DY: -100}})
	}).Chart().View
	if now := ui.Grid.Active().Locate(point); view.Bars < 1.5*charts.DefaultView.Bars || math.Abs(float64(now.X-at.X)) > 1.5 {
		t.Errorf("%v bars show, and the bar moved from %v to %v", view.Bars, at.X, now.X)
	}
	loaded := ui.Scene(0).Series.Len()
	for range 6 {
		edited(ui, func() { ui.Drag(fyne.NewPos(20, 300), fyne.NewPos(560, 300), 0) })
	}
	ui.Until("older bars", func() bool { return ui.Scene(0).Series.Len() > loaded })
	if view := edited(ui, func() { ui.Tap("Jump to now") }).Chart().View; view.Anchor != 0 {
		t.Errorf("after the jump the view is %+v", view)
	}
}

func TestAxesAndDividersCanBeDragged(t *testing.T) {
	ui := viewtest.Open(t)
	edited(ui, ui.Action("add_indicator", shell.Args{"indicator": "rsi"}))
	size := ui.Grid.Active().Size()
	if view := edited(ui, func() { ui.Drag(fyne.NewPos(size.Width-20, 200), fyne.NewPos(size.Width-20, 300), 0) }).Chart().View; !view.FixedPrices() {
		t.Errorf("dragging the price axis gave %+v", view)
	}
	divider := fyne.NewPos(200, (size.Height-26)/(1+charts.UsualPaneHeight))
	if pane := edited(ui, func() { ui.Drag(divider, fyne.NewPos(200, (size.Height-26)/2), 0) }).Chart().Indicators["i1"]; math.Abs(pane.Height-1) > 0.02 {
		t.Errorf("dragging the divider to the middle gave a height of %v", pane.Height)
	}
}

func TestAnIndicatorIsPickedAndABadSettingKeepsItsDialogOpen(t *testing.T) {
	ui := viewtest.Open(t)
	edited(ui, func() {
		ui.Tap("Indicators")
		ui.Type("ema 21")
		ui.Press(fyne.KeyReturn)
	})
	dialogs.EditIndicator(ui.Shell, 0, "i1")
	length := viewtest.All[*kit.Entry](ui)[0]
	length.SetText("0")
	ui.Tap("Apply")
	ui.See("length")
	length.SetText("50")
	if added := edited(ui, func() { ui.Tap("Apply") }).Chart().Indicators["i1"]; added.Spec.String() != "ema(50)" {
		t.Errorf("got %v", added.Spec)
	}
}

func TestTypingOnTheChartSearchesAndAnUnknownSymbolLeavesTheChart(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Type("demo:ALPHAX")
	ui.Press(fyne.KeyReturn)
	ui.See("demo:ALPHA")
	ui.Until("the refusal", func() bool { return strings.Contains(strings.ToLower(ui.Words()), "unknown symbol") })
	ui.Press(fyne.KeyEscape)
	if symbol := ui.Workspace.Snapshot().Chart().Symbol; symbol != "demo:ALPHA" {
		t.Fatalf("the chart shows %s", symbol)
	}
	ui.Type("sub-cent")
	if symbol := edited(ui, func() { ui.Tap("MICRO") }).Chart().Symbol; symbol != "demo:MICRO" {
		t.Errorf("the chart shows %s", symbol)
	}
}

func TestThePaletteListsEveryCommandAndRunsOne(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Run("open_palette", nil)
	ui.See("Commands")
	query := viewtest.All[*kit.Entry](ui)[0]
	for _, command := range ui.Commands.List(false) {
		if query.SetText("/" + command.ID); !strings.Contains(ui.Words(), command.Label) {
			t.Errorf("%s is not found", command.ID)
		}
	}
	query.SetText("heikin")
	if kind := edited(ui, func() { ui.Press(fyne.KeyReturn) }).Chart().Type; kind != charts.HeikinAshi {
		t.Errorf("the chart type is %s", kind)
	}
}

func TestAFileIsReadAgainInAnotherZone(t *testing.T) {
	ui := viewtest.Open(t)
	path := filepath.Join(t.TempDir(), "mt4.csv")
	ui.Check(os.WriteFile(path, []byte("2024.01.16,10:00,1,3,1,2,5\n2024.01.16,11:00,2,4,2,3,5\n"), 0o600))
	dialogs.Import(ui.Shell, []string{path}, pricefile.Options{}, "")
	ui.See("the file names no zone")
	ui.Tap("Read another way…")
	ui.Fill("such as America", "Athens time")
	ui.Tap("Read again")
	ui.See("is not a time zone")
	ui.Fill("such as America", "Europe/Athens")
	ui.Tap("Read again")
	ui.See("Imported as file:mt4-2")
	ui.Until("the bars to move", func() bool {
		series := ui.Scene(0).Series
		return series.Len() > 0 && market.Stamp(series.TimeAt(0)) == "2024-01-16T08:00:00Z"
	})
}

func TestAnAmbiguousFileAsksAndThenChartsAndExports(t *testing.T) {
	ui := viewtest.Open(t)
	path := filepath.Join(t.TempDir(), "one.csv")
	ui.Check(os.WriteFile(path, []byte("Date,Open,High,Low,Close\n01/02/2024 10:00,1,3,1,2\n01/02/2024 11:00,2,4,2,3\n"), 0o600))
	dialogs.Import(ui.Shell, []string{path}, pricefile.Options{}, "")
	ui.See("How should one.csv be read?")
	edited(ui, func() { ui.Tap("Day first") })
	ui.See("Imported as file:one")
	if first := market.Stamp(ui.Scene(0).Series.TimeAt(0)); first != "2024-02-01T10:00:00Z" {
		t.Errorf("the first bar is at %s", first)
	}
	ui.Press(fyne.KeyEscape)

	// Exporting over the original asks first.
	ui.Run("export_csv", nil)
	ui.See("Export bars")
	viewtest.All[*kit.Entry](ui)[0].SetText(path)
	ui.Tap("Save as one.csv")
	ui.See("already exists")
	ui.Tap("Replace")
	ui.See("Saved")
	if exported, _ := os.ReadFile(path); string(exported) != "time,open,high,low,close,volume\n2024-02-01T10:00:00Z,1,3,1,2,\n2024-02-01T11:00:00Z,2,4,2,3,\n" {
		t.Errorf("exported %q", exported)
	}
}

func TestTheArrangementAndAnUnsentDraftComeBack(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Window.Window.Resize(fyne.NewSize(1400, 800))
	size := ui.Canvas().Size()
	ui.Run("toggle_watchlist", nil)
	ui.Chat.Add(0, "bar", "")
	ui.See("Bar ")
	ui.Type("half a thought")
	ui.Until("the watchlist to hide", func() bool { return !strings.Contains(ui.Words(), "GAMMA") })
	ui.Restart()
	if words := ui.Words(); ui.Canvas().Size() != size || strings.Contains(words, "GAMMA") || !strings.Contains(words, "Bar ") || viewtest.All[*kit.Entry](ui)[0].Text != "half a thought" {
		t.Errorf("at %v it shows:\n%s", ui.Canvas().Size(), words)
	}
}
