package chartview

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"wick/charts/paint"
	"wick/charts/raster"
)

// layer is what one part of Wick puts on a chart, with what the pointer can do to each mark.
type layer struct {
	badges []mark[paint.Badge]
	fills  []mark[paint.Fill]
	levels []mark[paint.Level]
}

// mark is something drawn, and its actions, any of which may be nil.
type mark[T any] struct {
	drawn T
	open  func()
	menu  func() []*fyne.MenuItem
	// move is called when a level is dropped at another price. It calls done once the level shows where it ended up.
	move func(price float64, done func())
}

// layerSources makes each layer's source. A source is called at every sync while the chart has a scene,
// and returns the same pointer, or nil, until its layer changes.
var layerSources = []func(*View) func() *layer{(*View).researchLayer, (*View).alertLayer, (*View).backtestLayer, (*View).tradingLayer}

// marking holds the chart's layers, and all their marks in the order that the painter has them.
type marking struct {
	sources []func() *layer
	made    []*layer
	marks   layer
	// moving is set while a level is held, or its move is being saved.
	moving bool
}

// syncMarks reports whether the marks have changed.
func (v *View) syncMarks() (changed bool) {
	if v.sources == nil {
		for _, source := range layerSources {
			v.sources, v.made = append(v.sources, source(v)), append(v.made, nil)
		}
	}
	if v.scene == nil || v.moving {
		return false
	}
	for i, source := range v.sources {
		if now := source(); now != v.made[i] {
			v.made[i], changed = now, true
		}
	}
	if changed {
		v.mergeLayers()
	}
	return changed
}

func (v *View) mergeLayers() {
	var all layer
	for _, l := range v.made {
		if l != nil {
			all = layer{append(all.badges, l.badges...), append(all.fills, l.fills...), append(all.levels, l.levels...)}
		}
	}
	slices.SortStableFunc(all.badges, func(a, b mark[paint.Badge]) int { return cmp.Compare(a.drawn.Time, b.drawn.Time) })
	slices.SortStableFunc(all.fills, func(a, b mark[paint.Fill]) int { return cmp.Compare(a.drawn.Time, b.drawn.Time) })
	v.marks, v.frame.Marks = all, paint.Marks{Badges: drawn(all.badges), Fills: drawn(all.fills), Levels: drawn(all.levels)}
}

func drawn[T any](marks []mark[T]) []T {
	shapes := make([]T, len(marks))
	for i := range marks {
		shapes[i] = marks[i].drawn
	}
	return shapes
}

func actionsOf[T any](marks []mark[T], i int) (actions mark[struct{}]) {
	if i < len(marks) {
		actions.open, actions.menu, actions.move = marks[i].open, marks[i].menu, marks[i].move
	}
	return actions
}

// actionsAt returns what can be done to the mark that a target names, if it names one.
func (v *View) actionsAt(target paint.Target) mark[struct{}] {
	switch target.Part {
	case paint.OnBadge:
		return actionsOf(v.marks.badges, target.Index)
	case paint.OnFill:
		return actionsOf(v.marks.fills, target.Index)
	case paint.OnLevel:
		return actionsOf(v.marks.levels, target.Index)
	}
	return mark[struct{}]{}
}

func (v *View) dragLevel(index int, move func(float64, func())) *gesture {
	level := v.frame.Marks.Levels[index]
	settle := func() {
		v.moving = false
		v.syncMarks()
		v.mergeLayers()
		v.raster.Refresh()
	}
	return &gesture{
		move: func(at raster.Point) {
			at.Y = min(max(at.Y, 0), v.painter.PricePane()-1)
			level.Price, v.moving = v.painter.PointAt(at, false).Price, true
			level.Label, level.Dashed = "Move to "+v.scene.Series.Instrument.Format(level.Price), false
			v.frame.Marks.Levels = slices.Replace(slices.Clone(v.frame.Marks.Levels), index, index+1, level)
		},
		end: func(moved bool) {
			if moved {
				move(level.Price, settle)
			}
		},
	}
}
