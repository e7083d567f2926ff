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
		g.Charts.Objects = []fyne.CanvasObject{kit.NewSurface(look.Outline, look.None, 0), kit.NewSurface(look.Outline, look.None, 0)}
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

// tiles lays out an upright line and a level one, then the charts that they part: one, two side by side, or four.
type tiles struct{}

func (tiles) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (tiles) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	upright, level, views := objects[0], objects[1], objects[2:]
	// Where there is one column or one row, its line lies just past the edge.
	parting := fyne.NewPos(size.Width, size.Height)
	if kit.Show(upright, len(views) > 1); upright.Visible() {
		parting.X = float32(int(size.Width/2)) - 1
	}
	if kit.Show(level, len(views) > 2); level.Visible() {
		parting.Y = float32(int(size.Height/2)) - 1
	}
	kit.Place(upright, parting.X, 0, 1, size.Height)
	kit.Place(level, 0, parting.Y, size.Width, 1)
	for i, view := range views {
		at, end := fyne.Position{}, parting
		if i%2 == 1 {
			at.X, end.X = parting.X+1, size.Width
		}
		if i >= 2 {
			at.Y, end.Y = parting.Y+1, size.Height
		}
		kit.Place(view, at.X, at.Y, end.X-at.X, end.Y-at.Y)
	}
}
