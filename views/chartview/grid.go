package chartview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"wick/charts"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// RangeTool selects bars. Every other tool is a kind of drawing, or "" for the crosshair.
const RangeTool charts.Kind = "range"

// Grid is the charts and the tool that the pointer holds.
type Grid struct {
	// Charts is the area that shows them.
	Charts *fyne.Container
	// AddToChat is called with a context variable of a chart.
	AddToChat func(slot int, variable, arg string)
	// Snap pulls a drawing's points to the nearby prices of a bar.
	Snap bool

	shell *shell.Shell
	views []*View
	tool  charts.Kind
}

// NewGrid returns the grid, which follows the workspace.
func NewGrid(sh *shell.Shell) *Grid {
	g := &Grid{shell: sh, Snap: true, Charts: container.New(tiles{})}
	sh.OnSync(g.sync)
	return g
}

func (g *Grid) sync() {
	workspace := g.shell.Workspace.Snapshot()
	if len(g.views) != workspace.Grid {
		g.views = g.views[:min(len(g.views), workspace.Grid)]
		for len(g.views) < workspace.Grid {
			g.views = append(g.views, newView(g, len(g.views)))
		}
		g.Charts.Objects = nil
		if len(g.views) > 1 { // shows through the gaps
			g.Charts.Objects = append(g.Charts.Objects, kit.NewSurface(look.Outline, look.None, 0))
		}
		for _, view := range g.views {
			g.Charts.Objects = append(g.Charts.Objects, view)
		}
		kit.Relayout(g.Charts)
	}
	for _, view := range g.views {
		view.sync(workspace)
	}
}

// Active returns the chart that has the trader's attention.
func (g *Grid) Active() *View {
	return g.views[min(g.shell.Workspace.Snapshot().Active, len(g.views)-1)]
}

// Tool returns what the pointer holds.
func (g *Grid) Tool() charts.Kind { return g.tool }

// Hold gives the pointer a tool, and drops any half-made drawing.
func (g *Grid) Hold(tool charts.Kind) {
	g.tool = tool
	for _, view := range g.views {
		if view.placed > 0 {
			view.placed, view.frame.Draft = 0, nil
			view.raster.Refresh()
		}
	}
	g.shell.Sync()
}

// Select shows a drawing's handles on the active chart.
func (g *Grid) Select(id string) {
	g.Active().frame.Selected = id
	g.Active().raster.Refresh()
}

// TypedKey handles the keys that act on the active chart.
func (g *Grid) TypedKey(key fyne.KeyName) {
	view := g.Active()
	commands := map[fyne.KeyName]string{
		fyne.KeyLeft: "pan_left", fyne.KeyRight: "pan_right", fyne.KeyUp: "zoom_in", fyne.KeyDown: "zoom_out", fyne.KeyEnd: "go_to_now",
	}
	switch {
	case commands[key] != "":
		view.run(commands[key], nil)
	case key == fyne.KeyEscape:
		g.Hold("")
		view.reset()
		view.raster.Refresh()
	case (key == fyne.KeyDelete || key == fyne.KeyBackspace) && view.scene != nil && view.scene.Drawing(view.frame.Selected) != nil:
		view.run("remove_drawing", shell.Args{"id": view.frame.Selected})
	}
}

// shareCrosshair shows one chart's crosshair time on the others, if they are linked.
func (g *Grid) shareCrosshair(from *View, t int64) {
	if !g.shell.Workspace.Snapshot().LinkCrosshair {
		t = 0
	}
	for _, view := range g.views {
		if view != from && view.frame.LinkedTime != t {
			view.frame.LinkedTime = t
			view.raster.Refresh()
		}
	}
}

// tiles lays out one chart, two side by side, or four, over a backdrop.
type tiles struct{}

func (tiles) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (tiles) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if len(objects) == 0 {
		return
	}
	objects[0].Resize(size)
	objects[0].Move(fyne.Position{})
	middle := fyne.NewPos(float32(int(size.Width/2)), float32(int(size.Height/2)))
	for i, chart := range objects[1:] {
		at, end := fyne.Position{}, fyne.NewPos(middle.X-1, size.Height)
		if i%2 == 1 {
			at.X, end.X = middle.X, size.Width
		}
		if len(objects) > 3 && i < 2 {
			end.Y = middle.Y - 1
		} else if len(objects) > 3 {
			at.Y = middle.Y
		}
		chart.Move(at)
		chart.Resize(fyne.NewSize(end.X-at.X, end.Y-at.Y))
	}
}
