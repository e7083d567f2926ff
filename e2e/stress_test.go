//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"wick/agent"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/command"
	"wick/internal/store"
)

var stressLength = flag.Duration("stress", 3*time.Minute, "how long BenchmarkStress runs; under 3m it does not judge the heap")

// BenchmarkStress keeps four charts, 100 watched symbols, two cycles and a streaming chat busy in the real window, while connections
// drop and servers throttle or echo keys. It fails on a race (with -race), a panic, growth, a lost message or a key on disk.
// With GALLIUM_NOOP=1 Mesa shades no pixels, which shows the stalls that a graphics card would leave.
func BenchmarkStress(b *testing.B) {
	s := newScreen(b, 1280, 720)
	s.program = buildProbe(b)
	w := newWorld(b)
	w.furnish(b)
	profiles, _ := filepath.Abs(filepath.Join("..", "bin")) // buildProbe has just written there
	s.home, s.env = w.folder, append(s.env, "WICK_PROFILES="+profiles)
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "WICK_") || strings.HasPrefix(entry, "GALLIUM_NOOP=") || strings.Contains(entry, "_API_") {
			s.env = append(s.env, entry)
		}
	}
	db, err := store.Share(b.Context(), s.home)
	apptest.Must(b, err)
	defer func() { apptest.Must(b, db.Close()) }()
	count := func(rows string) (found int) {
		apptest.Must(b, db.DB().QueryRow("SELECT count(*) FROM "+rows).Scan(&found))
		return found
	}
	for b.Loop() {
		probe := startProbe(s)
		ctx, cancel := context.WithTimeout(b.Context(), *stressLength)
		var outside sync.WaitGroup
		outside.Go(func() { w.run(ctx) })
		sent := 0
		for ; ctx.Err() == nil && probe.alive(); sent++ {
			// The open chat is held whole, at about 20 kB a turn. New ones keep that from hiding a leak.
			if sent%30 == 29 {
				s.xdotool("key", "ctrl+n", "sleep", 1)
			}
			s.xdotool("type", "--delay", 15, []string{"What do you make of #chart now?", "And #technicalIndicators with #portfolio too?"}[sent%2])
			// A message whose data cannot be had stays in the box, so Enter is pressed until it goes.
			s.until("the message to be sent", func() bool {
				s.xdotool("key", "Return", "sleep", 0.5)
				return !probe.alive() || count("turns") > sent
			})
			s.until("the answer", func() bool {
				time.Sleep(100 * time.Millisecond)
				return !probe.alive() || count("turns WHERE receipt NOT NULL") > sent
			})
		}
		cancel()
		outside.Wait()
		if *screenshot != "" {
			s.save(*screenshot)
		}
		judge(b, probe.stop(b), profiles)

		for what, found := range map[string]int{
			"answers": count(`turns WHERE CAST(body AS TEXT) ->> 'state' = 'done'`), "failed-answers": count(`turns WHERE CAST(body AS TEXT) ->> 'state' = 'failed'`),
			"paper-runs": count("cycle_runs WHERE cycle = 'paper'"), "broker-runs": count("cycle_runs WHERE cycle = 'broker'"),
			"fills": count("cycle_log WHERE trade NOT NULL"), "connections": w.venues[0].Connections() + w.venues[1].Connections(),
		} {
			if b.ReportMetric(float64(found), what); found == 0 && *stressLength >= judgedAfter {
				b.Errorf("there were no %s, so the run was no test", what)
			}
		}
		apptest.Equal(b, "messages saved", count("turns"), sent)
		log, err := os.ReadFile(filepath.Join(s.home, "wick.log"))
		apptest.Must(b, err)
		apptest.Lacks(b, string(log), "panic", "Error in Fyne call thread")
		b.ReportMetric(float64(len(log))/1e3, "kB-log")
		apptest.NoneStored(b, s.home, stressKeys...)
		for _, request := range w.model.Requests() {
			apptest.Lacks(b, string(request.Body), stressKeys...)
		}
	}
}

// furnish saves the charts, the watchlist, the accounts and the cycles that the window will open on.
func (w *world) furnish(b *testing.B) {
	desk, err := app.Open(app.Options{Offline: true})
	apptest.Must(b, err)
	apptest.Must(b, desk.Own(b.Context(), agent.SessionOptions{}))
	run := func(slot int, id, args string) {
		_, err := desk.Commands.Run(b.Context(), desk.ScopeOf(slot), command.Call{ID: id, Args: []byte(args)})
		apptest.Must(b, err)
	}
	run(0, "set_grid", `{"charts":4}`)
	for slot, chart := range [][2]string{{"binance:BTC/USDT", "1m"}, {"binance:ETH/USDT", "1s"}, {"coinbase:BTC/USD", "5m"}, {"binance:PEPE/USDT", "1h"}} {
		run(slot, "set_symbol", fmt.Sprintf(`{"symbol":%q,"interval":%q}`, chart[0], chart[1]))
		run(slot, "add_indicator", `{"indicator":"ema(21)"}`)
		run(slot, "add_indicator", `{"indicator":"rsi"}`)
	}
	run(0, "open_watchlist", `{"name":"Hundred"}`)
	run(0, "watch", fmt.Sprintf(`{"symbols":%q}`, strings.Join(w.watched, " ")))
	apptest.Equal(b, "watched symbols", len(desk.Workspace.Snapshot().Watchlists["Hundred"]), 100)
	run(0, "new_account", `{"name":"Testnet","broker":"binance"}`)
	run(0, "switch_account", `{"name":"Paper"}`)
	apptest.Must(b, desk.ChangeSettings(func(settings *app.Settings) { settings.Model.DailyCapUSD = 1000 }))
	const cycle = "instruction = 'Trade a little.'\nsymbols = ['binance:BTC/USDT']\ndaily_budget_usd = 100\napproval = false\n"
	for name, rest := range map[string]string{
		"paper":  "interval = '1s'\n[trigger]\nrule = 'crossover(close, sma(20))'",
		"broker": "account = 'Testnet'\n[trigger]\nschedule = '* * * * *'",
	} {
		apptest.Must(b, store.WriteFile(filepath.Join(w.folder, "cycles", name+".toml"), []byte(cycle+rest)))
	}
	desk.Remember("window", map[string]string{"dock_tab": "Cycles"})
	apptest.Must(b, desk.Close())
}

// buildProbe compiles Wick with a watch on its UI thread, and with the race detector if this test has it.
func buildProbe(b *testing.B) string {
	info, _ := debug.ReadBuildInfo() // a test always has it
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	path, _ := filepath.Abs(filepath.Join("..", "bin", "wick-probe"))
	if output, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", path, "wick/views/probe").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return path
}

// probe is the running program, with the samples that it has printed.
type probe struct {
	process *exec.Cmd
	said    strings.Builder
	samples []sample
	taken   atomic.Int64
	ended   chan struct{}
}

func startProbe(s *screen) *probe {
	p := &probe{process: s.command(), ended: make(chan struct{})}
	p.process.Stderr = &p.said
	output, _ := p.process.StdoutPipe() // fails only on a command that has started
	apptest.Must(s, p.process.Start())
	s.Cleanup(func() { _ = stop(p.process) })
	go func() {
		defer close(p.ended)
		for lines := json.NewDecoder(output); ; {
			var next sample
			if lines.Decode(&next) != nil {
				return
			}
			p.samples = append(p.samples, next)
			p.taken.Add(1)
		}
	}()
	s.until("the window", func() bool { return p.taken.Load() > 1 || !p.alive() })
	if p.alive() {
		s.xdotool("search", "--onlyvisible", "--name", "Wick", "windowfocus", "sleep", 0.5, "key", "ctrl+l")
		seen := p.taken.Load()
		s.until("the message box to take the keyboard", func() bool { return p.taken.Load() > seen+2 || !p.alive() })
	}
	return p
}

func (p *probe) alive() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// stop fails the benchmark if the program wrote anything to standard error, as it does for a race or a panic.
func (p *probe) stop(b *testing.B) []sample {
	_ = p.process.Process.Signal(syscall.SIGUSR1) // it may have ended already
	<-p.ended
	if err := p.process.Wait(); err != nil || p.said.Len() > 0 {
		b.Fatalf("wick ended with %v:\n%s", err, &p.said)
	}
	return p.samples
}
