// Package app is the desk: it opens the services, wires them together, and owns
// the workspace and the settings. The window and the command line both work through it.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"wick/agent"
	"wick/agent/cycle"
	"wick/charts"
	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/logfile"
	"wick/internal/market"
	"wick/internal/market/cache"
	"wick/internal/market/feed"
	"wick/internal/market/pricefile"
	"wick/internal/market/sources"
	"wick/internal/owner"
	"wick/internal/research"
	"wick/internal/scope"
	"wick/internal/secrets"
	"wick/internal/store"
	"wick/internal/trading"
	"wick/internal/transport"
	"wick/tools"
	"wick/tools/outside"
	"wick/variables"
)

// The charts that a new data folder opens on.
const (
	LiveSymbol      market.Symbol = "binance:BTC/USDT"
	SimulatedSymbol market.Symbol = "demo:ALPHA"
)

// Options say how to open a desk.
type Options struct {
	// Folder is the data folder; if empty, DefaultFolder.
	Folder  string
	Offline bool
	// Brief means that the desk must give the folder up as soon as its own work is done, so it takes no other process's.
	Brief bool
	// Now is the clock; if nil, the system's.
	Now func() time.Time
}

// Desk holds the running services. Its fields are set by Open, Own and Visit, and never change afterwards.
type Desk struct {
	Folder   string
	Network  *transport.Network
	Secrets  *secrets.Store
	Feed     *feed.Feed
	Imports  *pricefile.Library
	Research *research.Library
	Tools    *tools.Dispatcher
	Outside  *outside.Hub

	// These are set by Own and Visit.
	Workspace *charts.Workspace
	Commands  *command.Registry
	// Trading is set by Own and ReadAccounts.
	Trading *trading.Service
	// These are set by Own alone.
	Assistant *agent.Assistant
	Session   *agent.Session
	Alerts    *alerts.Service
	Cycles    *cycle.Service

	clock            func() time.Time
	cache            *cache.Cache
	store            *store.Store
	log              *logfile.File
	logFolder        string
	settings         atomic.Pointer[Settings]
	changingSettings sync.Mutex
	changed          signal
	// server takes other processes' requests, and attended says that this one has a window.
	server          *owner.Server
	attended, brief bool
	relaunch        atomic.Pointer[Launch]
	saver
	live
	notices
	accounts
	cycling
	approvals
	researching
	waking
	spending
}

// DefaultFolder returns WICK_HOME, or else the system's folder for this user's data.
func DefaultFolder() (string, error) {
	if folder := os.Getenv("WICK_HOME"); folder != "" {
		return filepath.Abs(folder)
	}
	base, err := os.UserConfigDir()
	name := "Wick"
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" {
		base, err = os.UserHomeDir()
		if base, name = filepath.Join(base, ".local", "share"), "wick"; os.Getenv("XDG_DATA_HOME") != "" {
			base, err = os.Getenv("XDG_DATA_HOME"), nil
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot find a folder for Wick's data (%w); set WICK_HOME", err)
	}
	return filepath.Join(base, name), nil
}

// Open starts what needs no ownership of the data folder: settings, keys and market data. It touches neither network nor keyring.
func Open(options Options) (*Desk, error) {
	folder, err := options.Folder, error(nil)
	if folder == "" {
		folder, err = DefaultFolder()
	}
	var settings *Settings
	if err == nil {
		settings, err = loadSettings(folder)
	}
	if err != nil {
		return nil, err
	}
	d := &Desk{
		Folder: folder, Network: transport.New(options.Offline), Secrets: secrets.New(), clock: options.Now, changed: newSignal(),
		Imports: pricefile.NewLibrary(filepath.Join(folder, "imports")), cache: cache.New(filepath.Join(folder, "cache.db"), cache.DefaultMaxBytes),
	}
	if d.logFolder, err = options.LogFolder(); err != nil {
		d.logFolder = folder
	}
	if d.clock == nil {
		// Without its monotonic reading, which stands still while the computer sleeps and would make old prices look fresh.
		d.clock = func() time.Time { return time.Now().Round(0) }
	}
	d.settings.Store(settings)
	d.Feed = feed.New(d.clock, sources.Standard(d.Network, d.clock, d.providerKey, filepath.Join(folder, "imports"))...)
	d.Research = d.newLibrary()
	d.brief = options.Brief
	d.openTools()
	d.Feed.UseCache(d.cache)
	d.Feed.SetExtendedHours(settings.ExtendedHours)
	return d, nil
}

const workspaceDocument = "workspace"

// Own takes the data folder, and opens the workspace and the assistant. It fails with store.ErrInUse if another process has it.
func (d *Desk) Own(ctx context.Context, options agent.SessionOptions) (err error) {
	if d.store, err = store.Own(ctx, d.Folder); err != nil {
		return err
	}
	d.startLog()
	d.Research.Use(d.store.DB())
	saved, err := d.store.Document(ctx, workspaceDocument)
	if err == nil {
		err = d.openWorkspace(saved)
	}
	if err == nil {
		err = d.openTrading(ctx, d.store, options.Attended)
	}
	if err != nil {
		return err
	}
	d.openAlerts()
	d.startSaver()
	d.spending.store, d.spending.changed = d.store, d.changed
	// The cap's day follows this computer's zone, since an agent may change the display zone.
	d.Assistant = &agent.Assistant{
		Models: &agent.Models{Network: d.Network, Settings: func() agent.Settings { return d.Settings().Model }, Key: d.key, Spending: &d.spending, Prices: new(agent.PriceList), Now: d.clock},
		Tools:  d.Tools, Variables: variables.NewRegistry(), Commands: d.Commands, Workspace: d.Workspace, Trading: d.Trading, Roster: agent.Roster{Folder: d.Folder},
	}
	d.openCycles()
	options.OnChange, options.OnError = d.changed.raise, d.saveFailed
	d.Session = agent.NewSession(d.Assistant, d.store, options)
	if d.attended = options.Attended; !d.brief {
		d.listen()
	}
	return nil
}

// Visit opens the saved workspace without owning the folder. Changes to it are not saved.
func (d *Desk) Visit(ctx context.Context) error {
	saved, err := store.Peek(ctx, d.Folder, workspaceDocument)
	if err != nil {
		return err
	}
	return d.openWorkspace(saved)
}

func (d *Desk) openWorkspace(saved []byte) (err error) {
	onChange := func() {
		d.unsaved.raise()
		d.wakeFollowers()
		d.changed.raise()
	}
	d.unsaved, d.firstLaunch = newSignal(), saved == nil
	for i := range d.followers {
		d.followers[i].wake = newSignal()
	}
	d.wakeQuotes = newSignal()
	switch {
	case saved != nil:
		if d.Workspace, err = charts.OpenWorkspace(saved, onChange); err != nil {
			return fmt.Errorf("the workspace in %s is damaged (%w); restore wick.db from a backup, or move it away to start afresh", d.Folder, err)
		}
	case d.Network.Offline():
		d.Workspace = charts.NewWorkspace(charts.NewState(SimulatedSymbol, SimulatedSymbol, "demo:BETA", "demo:GAMMA", "demo:DELTA", "demo:MICRO"), onChange)
	default:
		d.Workspace = charts.NewWorkspace(charts.NewState(LiveSymbol, LiveSymbol, "binance:ETH/USDT", "binance:PEPE/USDT", "yahoo:AAPL", "yahoo:NVDA", "yahoo:EURUSD=X"), onChange)
	}
	d.Commands = command.NewRegistry()
	d.Workspace.Register(d.Commands)
	d.Commands.Add(d.displayCommands()...)
	return nil
}

// Now returns the time in the display zone.
func (d *Desk) Now() time.Time { return d.clock().In(d.Settings().Zone()) }

// Scope returns the trader's scope on the active chart.
func (d *Desk) Scope() *scope.Scope { return d.ScopeOf(d.Workspace.Snapshot().Active) }

// ScopeOf returns the trader's scope on a chart.
func (d *Desk) ScopeOf(slot int) *scope.Scope {
	chart := d.Workspace.Snapshot().Charts[slot]
	return &scope.Scope{Account: d.accountName(), Chart: slot, Symbol: chart.Symbol, Interval: chart.Interval, Zone: d.Settings().Zone(), Now: d.clock, Market: source{d.Feed, d}, Research: d.Research}
}

// Changed receives when anything that the window shows may have changed. Signals are merged.
func (d *Desk) Changed() <-chan struct{} { return d.changed }

// Close stops everything, and reports anything that could not be saved.
func (d *Desk) Close() error {
	if d.server != nil {
		d.server.Close()
	}
	if d.Session != nil {
		d.Session.Close()
	}
	if d.Cycles != nil {
		d.Cycles.Close()
	}
	d.closeTrading() // before the watcher is waited for, which may be talking to a broker
	d.stopFollowing()
	d.Outside.Close()
	d.Research.Close()
	d.Feed.Close()
	d.Network.Close()
	_ = d.cache.Close() // a cache that fails is rebuilt
	defer d.stopLog()
	if d.store == nil {
		return nil
	}
	err := errors.Join(d.stopSaver(), d.store.Close())
	return cmp.Or(err, d.lostChat())
}

// signal wakes one goroutine. Raising it never blocks, and raises that it has not seen yet are merged.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
