// Wick is a desktop trading assistant: a live chart beside a chat.
package main

import (
	"context"
	_ "embed"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // Windows has no zone database

	_ "earlylog" // keeps Fyne's complaint about the C locale off standard error

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"github.com/BurntSushi/toml"

	"wick/app"
	"wick/app/cli"
	"wick/assets"
	"wick/internal/console"
	"wick/internal/crash"
	"wick/views"
)

// The manifest is embedded because "go install" would otherwise lose it.
//
//go:embed FyneApp.toml
var manifest string

func main() {
	var described struct {
		Details struct {
			Name, ID, Version string
			Build             int
		}
		Migrations map[string]bool
	}
	if _, err := toml.Decode(manifest, &described); err != nil {
		panic(err)
	}
	details := described.Details
	crash.Monitor(details.Version)
	console.Attach()
	newApp := func() fyne.App {
		fyneapp.SetMetadata(fyne.AppMetadata{
			ID: details.ID, Name: details.Name, Version: details.Version, Build: details.Build,
			Icon: fyne.NewStaticResource("icon.png", assets.Icon), Migrations: described.Migrations,
		})
		return fyneapp.NewWithID(details.ID)
	}
	program := cli.Program{
		Version: details.Version, In: os.Stdin, Out: os.Stdout, Errors: os.Stderr,
		Window: func(ctx context.Context, options app.Options, launch cli.Launch) error {
			if folder, err := options.LogFolder(); err == nil {
				_ = crash.Watch(folder) // Wick works without crash reports
			}
			return views.Run(ctx, newApp, options, launch)
		},
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := program.Run(ctx, os.Args[1:])
	stop()
	os.Exit(status)
}
