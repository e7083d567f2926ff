// Package sweep times every feature through each interface, on a usual desk and on one ten times its size.
//
// It walks the registries, so a new tool, variable, command, menu item or tab is timed without being listed.
// One that needs arguments of its own fails until it has a sample.
package sweep

import (
	"flag"
	"os"
	"slices"
	"testing"
	"time"
)

// There are some 600 cases, so each runs a few times instead of for a second. -benchtime overrides that.
func TestMain(m *testing.M) {
	if err := flag.Set("test.benchtime", "3x"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A trial is one thing to time. Before and after, which may be nil, are left out of the time.
type trial struct {
	name          string
	before, after func(testing.TB)
	// run returns the longest that it held the UI thread, if there is one.
	run func(testing.TB) (stall time.Duration)
}

// Each interface opens its own copy of the desk.
var interfaces = []struct {
	name string
	open func(testing.TB, *world) []trial
}{
	{"dispatcher", dispatcherTrials}, {"variable", variableTrials}, {"window", windowTrials},
	{"wickTool", toolCommandTrials}, {"wickToolToOwner", handoverTrials}, {"wickMCP", mcpTrials}, {"wick", commandLineTrials},
}

func (c trial) once(t testing.TB) (took, stall time.Duration) {
	if c.before != nil {
		c.before(t)
	}
	began := time.Now()
	stall = c.run(t)
	took = time.Since(began)
	if c.after != nil {
		c.after(t)
	}
	return took, stall
}

// measure reports the median, and the worst, which is usually the first and so what a trader meets.
func (c trial) measure(b *testing.B) {
	var times []time.Duration
	var worstStall time.Duration
	for b.Loop() {
		took, stall := c.once(b)
		times, worstStall = append(times, took), max(worstStall, stall)
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "ns/op")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
	if worstStall > 0 {
		b.ReportMetric(worstStall.Seconds()*1000, "stall-ms")
	}
}

func BenchmarkSweep(b *testing.B) {
	for _, size := range []size{usual, large} {
		b.Run(size.name, func(b *testing.B) {
			w := newWorld(b, size)
			for _, through := range interfaces {
				b.Run(through.name, func(b *testing.B) {
					for _, c := range through.open(b, w) {
						b.Run(c.name, c.measure)
					}
				})
			}
		})
	}
}

// The other interfaces need the program built, and share these samples.
func TestEveryToolVariableAndClickRuns(t *testing.T) {
	w := newWorld(t, tiny)
	for _, through := range interfaces[:3] {
		t.Run(through.name, func(t *testing.T) {
			for _, c := range through.open(t, w) {
				t.Run(c.name, func(t *testing.T) { c.once(t) })
			}
		})
	}
}
