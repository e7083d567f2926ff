//go:build linux

// Probe is Wick with a watch on its UI thread, for the stress benchmark. It prints a sample as JSON each second.
// SIGUSR1 ends it, and it first leaves profiles of its heap and goroutines in the folder that WICK_PROFILES names.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"runtime/pprof"
	"sync"
	"syscall"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"wick/app"
	"wick/app/cli"
	"wick/internal/store"
	"wick/views"
)

// sample is one second of the program's life.
type sample struct {
	// Gaps run from one look at the keyboard and mouse to the next. Fyne looks every 16.7 ms when nothing holds it up.
	Gaps []time.Duration
	// Busy is the UI thread's processor time in each gap. It leaves out the threads
	// on which a software GL driver shades, and the time lost to other programs.
	Busy []time.Duration
	// Tasks are how long each function that Wick queued on the UI thread took.
	Tasks      []time.Duration
	HeapBytes  uint64
	Goroutines int
}

// sampling guards the tasks as the program ends, when Fyne runs them on any goroutine.
var sampling sync.Mutex

// timedApp times what passes through fyne.Do. While it runs, only the UI thread touches its sample.
type timedApp struct {
	fyne.App
	driver fyne.Driver
	sample *sample
}

func (a timedApp) Driver() fyne.Driver { return a.driver }

type timedDriver struct {
	fyne.Driver
	sample *sample
}

func (d timedDriver) DoFromGoroutine(task func(), wait bool) {
	d.Driver.DoFromGoroutine(func() {
		started := time.Now()
		task()
		sampling.Lock()
		defer sampling.Unlock()
		d.sample.Tasks = append(d.sample.Tasks, time.Since(started))
	}, wait)
}

func threadTime() time.Duration {
	const thisThread = 1 // RUSAGE_THREAD
	var usage syscall.Rusage
	_ = syscall.Getrusage(thisThread, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// watch runs an animation that changes nothing, since Fyne steps those each time that it has looked for input.
func (a timedApp) watch() {
	taken := make(chan sample, 60)
	go report(taken)
	var last, due time.Time
	var used time.Duration
	a.App.Driver().StartAnimation(&fyne.Animation{Duration: time.Hour, RepeatCount: fyne.AnimationRepeatForever, Tick: func(float32) {
		now, spent := time.Now(), threadTime()
		if !last.IsZero() {
			a.sample.Gaps, a.sample.Busy = append(a.sample.Gaps, now.Sub(last)), append(a.sample.Busy, spent-used)
		}
		if last, used = now, spent; now.After(due) {
			taken <- *a.sample
			*a.sample, due = sample{}, now.Truncate(time.Second).Add(time.Second)
		}
	}})
}

func report(taken <-chan sample) {
	heap, out := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, json.NewEncoder(os.Stdout)
	for second := range taken {
		metrics.Read(heap)
		second.HeapBytes, second.Goroutines = heap[0].Value.Uint64(), runtime.NumGoroutine()
		_ = out.Encode(second) // the benchmark notices missing samples
	}
}

func saveProfile(name string) error {
	return store.WriteWith(filepath.Join(os.Getenv("WICK_PROFILES"), name+".pprof"), func(file *os.File) error { return pprof.Lookup(name).WriteTo(file, 0) })
}

func main() {
	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGUSR1)
	defer stop()
	ctx, end := context.WithCancelCause(context.Background())
	context.AfterFunc(signalled, func() { end(errors.Join(saveProfile("heap"), saveProfile("goroutine"))) })
	newApp := func() fyne.App {
		fyneapp.SetMetadata(fyne.AppMetadata{ID: "app.wick.probe", Name: "Wick", Migrations: map[string]bool{"fyneDo": true}})
		inner, taken := fyneapp.NewWithID("app.wick.probe"), &sample{}
		timed := timedApp{inner, timedDriver{inner.Driver(), taken}, taken}
		timed.watch()
		return timed
	}
	err := views.Run(ctx, newApp, app.Options{Offline: true}, cli.Launch{})
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		err = errors.Join(err, cause)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
