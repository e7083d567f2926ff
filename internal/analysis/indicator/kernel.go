package indicator

import (
	"math"
	"reflect"
	"slices"
	"time"

	"wick/internal/market"
)

// A kernel advances its state over a run of bars and writes one value per bar to each output.
// Its results must not depend on how the bars are cut into runs.
type kernel func(r *run, out [][]float64)

// maxRun is the longest run. It is short enough that the columns which a kernel passes from
// one stage to the next stay in the processor's nearest cache.
const maxRun = 512

// gap stands for a value that does not exist.
var gap = math.NaN()

// run is the input of a kernel: consecutive bars, at least one.
type run struct {
	market.Bars
	interval market.Interval
	zone     *time.Location

	spare [][]float64
	lent  int
}

// scratch lends a column, with leftovers in it, until the end of the run.
func (r *run) scratch() []float64 {
	if r.lent == len(r.spare) {
		r.spare = append(r.spare, make([]float64, maxRun))
	}
	r.lent++
	return r.spare[r.lent-1][:r.Len()]
}

// source returns the prices that a sourceParam names. They must not be modified.
func (r *run) source(name string) []float64 {
	switch name {
	case "open":
		return r.Open
	case "high":
		return r.High
	case "low":
		return r.Low
	case "hl2":
		return r.blend(r.High, r.Low)
	case "hlc3":
		return r.blend(r.High, r.Low, r.Close)
	case "ohlc4":
		return r.blend(r.Open, r.High, r.Low, r.Close)
	case "hlcc4":
		return r.blend(r.High, r.Low, r.Close, r.Close)
	}
	return r.Close
}

func (r *run) blend(columns ...[]float64) []float64 {
	mean := r.scratch()
	for i := range mean {
		sum := 0.0
		for _, column := range columns {
			sum += column[i]
		}
		mean[i] = sum / float64(len(columns))
	}
	return mean
}

// memory knows all the state of a kernel, so that a bar still forming can be tried and taken
// back, and so that two kernels can be compared.
type memory struct {
	// first is the place in the series of the kernel's first bar.
	first           int
	states          []any
	saves, restores []func()
}

// phase returns how much of a block of n bars, from 1 to n, precedes the kernel's first bar.
// Blocks are counted from the start of the series, so that kernels agree on them wherever they begin.
func (m *memory) phase(n int) int { return (m.first+n-1)%n + 1 }

// keep returns state that lasts from run to run. Slices inside it must come from keepSlice.
func keep[T any](m *memory, initial T) *T {
	state, saved := &initial, initial
	m.states = append(m.states, state)
	m.saves = append(m.saves, func() { saved = *state })
	m.restores = append(m.restores, func() { *state = saved })
	return state
}

// keepSlice returns n values that last from run to run.
func keepSlice[T any](m *memory, n int, initial T) []T {
	state, saved := slices.Repeat([]T{initial}, n), make([]T, n)
	m.states = append(m.states, state)
	m.saves = append(m.saves, func() { copy(saved, state) })
	m.restores = append(m.restores, func() { copy(state, saved) })
	return state
}

// gaps is keepSlice for values that start as gaps.
func gaps(m *memory, n int) []float64 { return keepSlice(m, n, gap) }

// equal reports whether two kernels of one spec are sure to give the same values from here on.
// State that holds a gap equals nothing.
func (m *memory) equal(other *memory) bool { return reflect.DeepEqual(m.states, other.states) }

func (m *memory) save() {
	for _, save := range m.saves {
		save()
	}
}

func (m *memory) restore() {
	for _, restore := range m.restores {
		restore()
	}
}
