package settings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/internal/secrets"
	"wick/internal/trading"
	"wick/views/kit"
	"wick/views/shell"
)

// keyField enters one secret. It never shows a saved value, only where that is held.
type keyField struct {
	sheet *sheet
	name  string
	entry *kit.Entry
	where *kit.Text
	// prepare saves what the key's host depends on. It runs off the UI thread, and may be nil.
	prepare func() func() error
	// changed, which may be nil, is called once a key has been saved or removed.
	changed func()
}

func (s *sheet) newKeyField(name string) *keyField {
	f := &keyField{sheet: s, name: name, entry: kit.NewEntry("Paste the key", ""), where: kit.Note("Looking in the keyring…")}
	f.entry.Password, f.entry.OnSubmitted = true, func(string) { f.save() }
	f.look()
	s.keys = append(s.keys, f)
	return f
}

func (f *keyField) row(label string, more ...fyne.CanvasObject) fyne.CanvasObject {
	buttons := append([]fyne.CanvasObject{kit.Grow(f.entry), kit.NewButton(kit.Filled, "Save", f.save), kit.NewButton(kit.Filled, "Remove", f.remove)}, more...)
	return kit.Column(3, kit.Field(label, kit.Row(8, buttons...)), kit.Field("", f.where))
}

func (f *keyField) look() {
	sh := f.sheet.shell
	shell.Go(sh, "", func(ctx context.Context) (secrets.Source, error) {
		secret, err := sh.Secrets.Get(ctx, f.name, sh.KeyNamed(f.name).Host)
		return secret.Source, err
	}, func(source secrets.Source, err error) {
		where := map[secrets.Source]string{
			secrets.Keyring: "Saved in the system keyring.", secrets.Memory: "Kept in memory until Wick closes.",
			secrets.Environment: f.name + " is set in the environment, which wins over a saved key.",
		}[source]
		if errors.Is(err, secrets.ErrNotFound) {
			where = "Not set. Keys go in the system keyring, never in a file."
		} else if errors.Is(err, secrets.ErrUnavailable) { // Save gives the cause
			where = "The system keyring is unavailable, but a key can be kept until Wick closes."
		} else if err != nil {
			where = kit.Sentence(err.Error())
		}
		f.where.Set(where)
		f.sheet.Relayout()
	})
}

// dismiss closes the settings, but first warns, once, of a key that was pasted and not saved.
func (s *sheet) dismiss() {
	if s.warned || !slices.ContainsFunc(s.keys, func(f *keyField) bool { return f.entry.Text != "" }) {
		s.Close()
		return
	}
	s.warned = true
	s.report("", errors.New("the key is not saved yet; save it, or close again to drop it"), s.actions.Objects...)
}

func (f *keyField) save() { f.store(f.entry.Text) }

func (f *keyField) store(value string) {
	s, sh, prepare := f.sheet, f.sheet.shell, func() error { return nil }
	if f.prepare != nil {
		prepare = f.prepare()
	}
	if strings.TrimSpace(value) == "" {
		s.report("", errors.New("paste the key first"))
		return
	}
	// A locked keyring waits on a password prompt, so memory is on offer from the start.
	keep := kit.NewButton(kit.Primary, "Keep it for this run", func() {
		s.working.Stop()
		f.finish("Kept in memory until Wick closes.", sh.Secrets.Keep(f.name, sh.KeyNamed(f.name).Host, value))
	})
	s.work("Waiting for the keyring…", func(ctx context.Context) (string, error) {
		if err := prepare(); err != nil {
			return "", err
		}
		return "", sh.Secrets.Set(ctx, f.name, sh.KeyNamed(f.name).Host, value)
	}, func(err error) {
		if errors.Is(err, secrets.ErrUnavailable) {
			s.report("", fmt.Errorf("the key was not saved: %w", err), keep)
		} else {
			f.finish("Saved in the system keyring.", err)
		}
	})
	s.actions.Objects = append(s.actions.Objects, keep)
	s.Relayout()
}

func (f *keyField) finish(success string, err error) {
	if f.sheet.report(success, err); err == nil {
		f.sheet.shell.Research.Retry()
		f.entry.SetText("")
		f.lookAgain()
	}
}

func (f *keyField) lookAgain() {
	if f.look(); f.changed != nil {
		f.changed()
	}
}

func (f *keyField) remove() {
	f.sheet.work("Waiting for the keyring…", func(ctx context.Context) (string, error) {
		return "Removed.", f.sheet.shell.Secrets.Remove(ctx, f.name)
	}, func(error) { f.lookAgain() })
}

func (s *sheet) keysPage() fyne.CanvasObject {
	rows := []fyne.CanvasObject{kit.Note("Prices, news and company data need no key. A free Alpaca key adds US stocks from the IEX exchange, as alpaca:AAPL, " +
		"and their news. A free Finnhub key makes news, earnings and insider trades more dependable.")}
	for _, service := range app.DataServices {
		rows = append(rows, heading(service))
		for _, key := range s.shell.Keys() {
			if key.Service == service {
				rows = append(rows, s.newKeyField(key.Name).row(map[bool]string{true: "Key ID", false: "Secret key"}[strings.HasSuffix(key.Name, "_ID")]))
			}
		}
		test := kit.NewButton(kit.Filled, "Test", func() {
			s.work("Asking "+service+"…", func(ctx context.Context) (string, error) { return s.shell.TestKey(ctx, service) }, nil)
		})
		rows = append(rows, kit.Field("", kit.Row(0, test)))
	}
	return scrolled(append(rows, heading("SEC"), s.contactRow())...)
}

// contactRow takes the address that the SEC wants in place of a key. It is no secret, so it goes in the settings file.
func (s *sheet) contactRow() fyne.CanvasObject {
	contact := kit.NewEntry("you@example.com", s.shell.Settings().SECContact)
	save := func() {
		address := strings.TrimSpace(contact.Text)
		s.change(func(settings *app.Settings) { settings.SECContact = address }, s.shell.Research.Retry)
	}
	contact.OnSubmitted = func(string) { save() }
	return kit.Column(3, kit.Field("E-mail address", kit.Row(8, kit.Grow(contact), kit.NewButton(kit.Filled, "Save", save))),
		kit.Field("", kit.Note("Adds insiders' own filings. The SEC asks for it, and nobody else gets it.")))
}

func (s *sheet) brokersPage() fyne.CanvasObject {
	rows := []fyne.CanvasObject{kit.Note("Wick's own paper account needs no key. For a broker, save its keys here, then make an account from the account button in the toolbar. " +
		"Give a key no right to withdraw.")}
	for _, site := range trading.Sites {
		rows = append(rows, heading(site.Title), s.newKeyField(site.KeyName).row("Key"), s.newKeyField(site.SecretName).row("Secret"))
	}
	return scrolled(rows...)
}
