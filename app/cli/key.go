package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wick/app"
	"wick/internal/secrets"
)

func (p *Program) keyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "key set|remove|list [NAME]", Short: "Keep keys in the system keyring",
		Long: "Keys are kept in the system keyring, never in a file. A variable of the same name in the environment wins.\n" +
			"NAME is OPENROUTER_API_KEY unless given.",
		RunE: func(*cobra.Command, []string) error { return errors.New("usage: wick key set|remove|list [NAME]") },
	}
	add := func(use, short string, run func(context.Context, *app.Desk, string) error) {
		cmd.AddCommand(&cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, args []string) error {
			// What was typed is never echoed, since it may be the key itself.
			name := strings.ToUpper(strings.Join(args, " "))
			if name != "" && !keyName.MatchString(name) {
				return errors.New("give only the key's name, such as OPENROUTER_API_KEY; its value is read from a prompt or standard input")
			}
			return p.withDesk(func(desk *app.Desk) error { return run(cmd.Context(), desk, name) })
		}})
	}
	add("set [NAME]", "Save a key, read from a hidden prompt or standard input", p.setKey)
	add("remove [NAME]", "Remove a key", func(ctx context.Context, desk *app.Desk, name string) error {
		key := keyOrDefault(desk, name)
		if err := desk.Secrets.Remove(ctx, key.Name); err != nil {
			return err
		}
		p.say("Removed " + key.Name + ".")
		return nil
	})
	add("list [NAME]", "List the names of the keys, never their values", p.listKeys)
	return cmd
}

var keyName = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,63}$`)

func keyOrDefault(desk *app.Desk, name string) app.Key {
	if name == "" {
		return desk.Keys()[0]
	}
	return desk.KeyNamed(name)
}

func (p *Program) setKey(ctx context.Context, desk *app.Desk, name string) error {
	const maxBytes = 1 << 16
	key := keyOrDefault(desk, name)
	read := func() (string, error) {
		typed, err := io.ReadAll(io.LimitReader(p.In, maxBytes))
		return string(typed), err
	}
	if terminal, attended := p.terminal(); attended {
		p.say("Paste " + key.Name + " and press Enter (it stays hidden):")
		if state, err := term.GetState(int(terminal.Fd())); err == nil {
			defer func() { _ = term.Restore(int(terminal.Fd()), state) }() // an interrupt would leave echo off
		}
		read = func() (string, error) {
			typed, err := term.ReadPassword(int(terminal.Fd()))
			return string(typed), err
		}
	}
	value, err := interruptible(ctx, read)
	if err == nil {
		err = desk.Secrets.Set(ctx, key.Name, key.Host, value)
	}
	if errors.Is(err, secrets.ErrUnavailable) {
		return fmt.Errorf("%w; nothing was saved. To use the key for one run, set %s in the environment", err, key.Name)
	}
	if err == nil {
		p.say("Saved " + key.Name + " in the system keyring.")
	}
	return err
}

func (p *Program) listKeys(ctx context.Context, desk *app.Desk, only string) error {
	var known []string
	for _, key := range desk.Keys() {
		known = append(known, key.Name)
	}
	if only != "" {
		known = append(known, only)
	}
	entries, err := desk.Secrets.List(ctx, known...)
	listed := 0
	for _, entry := range entries {
		if only == "" || entry.Name == only {
			listed++
			err = errors.Join(err, p.print(strings.TrimSpace(fmt.Sprintf("%s\t%s\t%s", entry.Name, entry.Source, entry.Host))))
		}
	}
	if listed == 0 && err == nil {
		p.say("No key is saved. Add one with: wick key set")
	}
	return err
}
