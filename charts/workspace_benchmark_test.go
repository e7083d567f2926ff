package charts_test

import (
	"fmt"
	"testing"

	"wick/charts"
	"wick/internal/command"
)

// BenchmarkEditAndUndo changes one drawing among many, and takes that back.
func BenchmarkEditAndUndo(b *testing.B) {
	for _, count := range []int{100, charts.MaxDrawings} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			state := charts.NewState("demo:ALPHA")
			for i := range count {
				id := fmt.Sprint("d", i)
				state.Drawings[id] = charts.Drawing{ID: id, Symbol: "demo:ALPHA", Kind: charts.TrendLine, Points: []charts.Point{{Time: 1, Price: 600.25}, {Time: 2, Price: 650.5}}}
			}
			desk := &bench{Workspace: charts.NewWorkspace(state, func() {}), commands: command.NewRegistry()}
			desk.Register(desk.commands)
			for b.Loop() {
				desk.run(b, "edit_drawing d7 color=red", "undo")
			}
		})
	}
}
