//go:build linux

package e2e

import (
	"cmp"
	"slices"
	"testing"
	"time"
)

// sample is one second of the probe's life. views/probe explains the fields.
type sample struct {
	Gaps, Busy, Tasks     []time.Duration
	HeapBytes, Goroutines float64
}

const (
	// Fyne keeps each text that it has drawn for over a minute, so the heap levels off only after that.
	judgedAfter = 3 * time.Minute
	stallGoal   = 50 * time.Millisecond
)

// judge reports the stalls of the UI thread, and fails the benchmark if the heap or the goroutines grew.
func judge(b *testing.B, samples []sample, profiles string) {
	if len(samples) < int(stressLength.Seconds()/2) {
		b.Fatalf("the UI thread gave only %d samples in %v", len(samples), *stressLength)
	}
	for name, of := range map[string]func(sample) []time.Duration{
		"stall": func(s sample) []time.Duration { return s.Gaps },
		"cpu":   func(s sample) []time.Duration { return s.Busy },
		"task":  func(s sample) []time.Duration { return s.Tasks },
	} {
		var all []time.Duration
		secondsOver := 0
		for _, s := range samples[2:] { // the first frame loads fonts and compiles shaders
			if all = append(all, of(s)...); slices.ContainsFunc(of(s), func(d time.Duration) bool { return d > stallGoal }) {
				secondsOver++
			}
		}
		slices.Sort(all)
		b.ReportMetric(all[len(all)-1].Seconds()*1e3, "ms-"+name+"-max")
		b.ReportMetric(all[len(all)*999/1000].Seconds()*1e3, "ms-"+name+"-p99.9")
		b.ReportMetric(float64(secondsOver), "s-with-"+name+"-over-50ms")
	}

	// Work in flight comes and goes, so the floor of an early stretch is compared with that of the last.
	const stretch, warm = 30, 110
	start := min(warm, len(samples)/2)
	floors := func(of func(sample) float64) (early, late float64) {
		var values []float64
		for _, s := range samples[start:] {
			values = append(values, of(s))
		}
		length := min(stretch, len(values)/2)
		return slices.Min(values[:length]), slices.Min(values[len(values)-length:])
	}
	early, late := floors(func(s sample) float64 { return s.HeapBytes / 1e6 })
	b.ReportMetric(early, "MB-heap-early")
	b.ReportMetric(late, "MB-heap-late")
	var minutes []float64
	for minute := range slices.Chunk(samples, 60) {
		minutes = append(minutes, slices.MinFunc(minute, func(a, b sample) int { return cmp.Compare(a.HeapBytes, b.HeapBytes) }).HeapBytes/1e6)
	}
	b.Logf("the heap's floor in each minute, in MB: %.1f", minutes)
	// The open chat comes and goes, and the series of seconds get longer.
	if allowed := early + 4 + 0.03*stressLength.Minutes(); late > allowed && *stressLength >= judgedAfter {
		b.Errorf("the heap grew from %.1f MB to %.1f MB; see heap.pprof in %s", early, late, profiles)
	}
	early, late = floors(func(s sample) float64 { return s.Goroutines })
	b.ReportMetric(early, "goroutines-early")
	b.ReportMetric(late, "goroutines-late")
	// Idle connections to the servers come and go too, with two goroutines each.
	if late > early+20 {
		b.Errorf("goroutines grew from %.0f to %.0f; see goroutine.pprof in %s", early, late, profiles)
	}
}
