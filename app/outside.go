package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"wick/internal/secrets"
	"wick/internal/transport"
	"wick/tools"
	"wick/tools/outside"
)

// ToolsFolder returns where the trader's Python tools are.
func (d *Desk) ToolsFolder() string { return filepath.Join(d.Folder, "tools") }

// openTools starts nothing: outside tools wait until they are asked for.
func (d *Desk) openTools() {
	d.Outside = outside.New(outside.Options{
		Folder: d.ToolsFolder(), Network: d.Network, Secret: d.key, OnChange: d.toolsChanged,
		Settings: func() (string, map[string]outside.Server) { return d.Settings().Python, d.Settings().Servers },
	})
	d.Tools = &tools.Dispatcher{
		Tools: tools.Builtin(), Outside: d.Outside, Failures: new(sync.Map),
		Permissions: func() map[string]tools.Permission { return d.Settings().Tools },
	}
}

// toolsChanged tells the trader of a problem when it first appears, and takes that back once it is mended.
func (d *Desk) toolsChanged(before, after *outside.Catalogue) {
	const opening = "In your tools, "
	known, problems := before.AllProblems(), after.AllProblems()
	if shown := d.Notice(); shown != nil && strings.HasPrefix(shown.Text, opening) && !slices.Contains(problems, shown.Text[len(opening):]) {
		d.Dismiss(shown)
	}
	if i := slices.IndexFunc(problems, func(problem string) bool { return !slices.Contains(known, problem) }); i >= 0 {
		d.Notify(Notice{Text: opening + problems[i], Failure: true})
	}
	d.changed.raise()
}

// serverKeys lists the secrets of the MCP servers, each bound to its server's host.
func (d *Desk) serverKeys() (keys []Key) {
	for name, server := range d.Settings().Servers {
		for _, secret := range server.Secrets() {
			keys = append(keys, Key{secret, "MCP server " + name, server.Host()})
		}
	}
	return keys
}

// AddServers adds the MCP servers that the trader typed or pasted, moves their secrets to the keyring, and says what it did.
// With inMemory the secrets are kept only until Wick closes.
func (d *Desk) AddServers(ctx context.Context, name, text string, inMemory bool) (string, error) {
	additions, err := outside.ReadServers(name, text)
	if err != nil {
		return "", err
	}
	var names []string
	moved := 0
	for _, addition := range additions {
		if _, taken := d.Settings().Servers[addition.Name]; taken || slices.Contains(names, addition.Name) {
			return "", fmt.Errorf("there is already a server named %s; remove it first, or give this one another name", addition.Name)
		}
		names, moved = append(names, addition.Name), moved+len(addition.Secrets)
		for key := range addition.Secrets {
			if other := d.KeyNamed(key).Service; other != "" {
				return "", fmt.Errorf("%s would replace the key of %s; give this server another name", addition.Name, other)
			}
		}
	}
	for _, addition := range additions {
		for key, value := range addition.Secrets {
			if inMemory {
				err = d.Secrets.Keep(key, addition.Server.Host(), value)
			} else {
				err = d.Secrets.Set(ctx, key, addition.Server.Host(), value)
			}
			if err != nil {
				return "", fmt.Errorf("nothing was added: %w", err)
			}
		}
	}
	err = d.ChangeSettings(func(settings *Settings) {
		if settings.Servers == nil {
			settings.Servers = map[string]outside.Server{}
		}
		for _, addition := range additions {
			settings.Servers[addition.Name] = addition.Server
		}
	})
	d.Outside.Refresh()
	report := "Added " + strings.Join(names, ", ") + "."
	if moved > 0 {
		report += fmt.Sprintf(" Secrets moved to %s: %d.", map[bool]string{true: "memory", false: "the keyring"}[inMemory], moved)
	}
	return report, err
}

// RemoveServer removes an MCP server, with its permissions and the secrets that AddServers saved for it.
func (d *Desk) RemoveServer(ctx context.Context, name string) error {
	server := d.Settings().Servers[name]
	err := d.ChangeSettings(func(settings *Settings) {
		delete(settings.Servers, name)
		for key := range settings.Tools {
			if strings.HasPrefix(key, name+":") {
				delete(settings.Tools, key)
			}
		}
	})
	d.Outside.Refresh()
	for _, key := range server.Secrets() {
		if err == nil && strings.HasPrefix(key, "MCP_") && d.KeyNamed(key).Service == "" {
			if err = d.Secrets.Remove(ctx, key); errors.Is(err, secrets.ErrNotFound) {
				err = nil
			}
		}
	}
	return err
}

// MakePython makes an environment with the usual packages in the data folder, and has the Python tools use it.
func (d *Desk) MakePython(ctx context.Context, progress func(step string)) error {
	if d.Network.Offline() {
		return fmt.Errorf("the packages must be downloaded, and %w", transport.ErrOffline)
	}
	python, err := outside.MakeEnvironment(ctx, d.Settings().Python, filepath.Join(d.Folder, "python"), progress)
	if err == nil {
		err = d.ChangeSettings(func(settings *Settings) { settings.Python = python })
		d.Outside.Reload()
	}
	return err
}

// checkOutside starts the trader's own tools, which checks their required secrets too.
func (d *Desk) checkOutside(ctx context.Context) (findings []Finding) {
	d.Outside.Settle(ctx)
	catalogue := d.Outside.Catalogue()
	for _, problem := range catalogue.AllProblems() {
		findings = append(findings, Finding{Failed, "Your tools", problem})
	}
	for _, source := range catalogue.Sources {
		if source.Starting {
			findings = append(findings, Finding{Failed, "Your tools", source.Name + " did not start in time; run it yourself to see why"})
		} else if len(source.Tools) > 0 {
			findings = append(findings, Finding{Passed, "Your tools", fmt.Sprintf("%s offers %d", source.Name, len(source.Tools))})
		}
	}
	return findings
}
