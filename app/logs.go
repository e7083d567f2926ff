package app

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"wick/internal/crash"
	"wick/internal/logfile"
)

// LogFolder returns where the log and crash reports go. That is the system's usual
// place, unless the trader chose a data folder: then everything stays in that.
func (o Options) LogFolder() (string, error) {
	if chosen := cmp.Or(o.Folder, os.Getenv("WICK_HOME")); chosen != "" {
		return filepath.Abs(chosen)
	}
	if runtime.GOOS == "windows" {
		local, err := os.UserCacheDir()
		return filepath.Join(local, "Wick", "Logs"), err
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Logs", "Wick"), err
	}
	if state := os.Getenv("XDG_STATE_HOME"); state != "" {
		return filepath.Join(state, "wick"), nil
	}
	return filepath.Join(home, ".local", "state", "wick"), err
}

// LogPath returns the path of the log.
func (d *Desk) LogPath() string { return filepath.Join(d.logFolder, "wick.log") }

// startLog sends the log to its file. Wick works without one, so a failure is passed over.
func (d *Desk) startLog() {
	const maxBytes = 5 << 20
	if d.log != nil {
		return
	}
	if file, err := logfile.Open(d.LogPath(), maxBytes); err == nil {
		d.log = file
		slog.SetDefault(slog.New(slog.NewTextHandler(file, nil)))
	}
}

func (d *Desk) stopLog() {
	if d.log != nil {
		slog.SetDefault(slog.New(slog.DiscardHandler))
		_ = d.log.Close()
	}
}

// AnnounceCrash says where the report is, if the last run crashed. It reads the disk.
func (d *Desk) AnnounceCrash() {
	if report := crash.Collect(d.logFolder); report != "" {
		d.Notify(Notice{Text: "Wick crashed last time. A report, which holds no key and was sent nowhere, is in " + report, Failure: true})
	}
}
