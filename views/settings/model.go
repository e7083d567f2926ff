package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/agent/llm"
	"wick/app"
	"wick/views/kit"
	"wick/views/shell"
)

const typingPause = 700 * time.Millisecond

var errNotNumbers = errors.New("the limits must be plain numbers, such as 2.5 for the cap and 5 for the rounds")

// modelForm is the model page.
type modelForm struct {
	*sheet
	server                                     string
	address, main, cheap, rounds, context, cap *kit.Entry
	key                                        *keyField
	// unsaved is set from an edit until the fields are read for saving. A later "Saved." would cover a test's result.
	unsaved bool
}

func (s *sheet) modelPage() fyne.CanvasObject {
	current := s.shell.Settings().Model
	server, _ := llm.FindServer(current.Server)
	standard := agent.Settings{Server: current.Server}
	f := &modelForm{sheet: s, server: server.ID}
	f.address = f.field(cmp.Or(server.BaseURL, "http://localhost:8080/v1"), current.BaseURL)
	f.main = f.field(cmp.Or(standard.MainModel(), "Choose one"), current.Main)
	f.cheap = f.field(cmp.Or(standard.CheapModel(), "The main model"), current.Cheap)
	f.rounds = f.field("", strconv.Itoa(current.Rounds))
	f.context = f.field("Automatic", strings.TrimLeft(strconv.Itoa(current.ContextTokens), "0"))
	f.cap = f.field("", strconv.FormatFloat(current.DailyCapUSD, 'f', -1, 64))

	var names []string
	for _, known := range llm.Servers {
		names = append(names, known.Name)
	}
	servers := kit.NewSelect(names, nil)
	servers.Selected, servers.OnChanged = server.Name, func(string) { f.switchTo(llm.Servers[servers.SelectedIndex()]) }
	serverRow := kit.Row(8, kit.Grow(kit.Framed(servers)))
	rows := []fyne.CanvasObject{kit.Field("Server", serverRow)}
	if server.ID == "openrouter" {
		serverRow.Add(kit.NewButton(kit.Primary, "Sign in with OpenRouter", f.signIn))
	} else {
		rows = append(rows, kit.Field("Address", f.address))
	}
	if test := kit.NewButton(kit.Filled, "Test", f.test); server.KeyName == "" {
		serverRow.Add(test)
		s.first = test
	} else {
		f.key = s.newKeyField(server.KeyName)
		f.key.prepare, s.first = f.saver, f.key.entry
		rows = append(rows, f.key.row("Key", test))
	}
	choose := func(entry *kit.Entry) fyne.CanvasObject {
		return kit.Row(8, kit.Grow(entry), kit.NewButton(kit.Filled, "Choose…", func() { f.chooseModel(entry) }))
	}
	unit := func(entry *kit.Entry, note string) fyne.CanvasObject {
		return kit.Row(10, kit.AtLeast(110, 0, entry), kit.Grow(kit.Note(note)))
	}
	return scrolled(append(rows,
		heading("Models"),
		kit.Field("Main model", choose(f.main)), kit.Field("Cheap model", choose(f.cheap)),
		s.check("Ask the main model when the cheap one fails", current.Fallback, func(settings *app.Settings, on bool) { settings.Model.Fallback = on }),
		heading("Limits"),
		kit.Field("Daily cap", unit(f.cap, "USD. At the cap no paid call is made.")),
		kit.Field("Tool rounds", unit(f.rounds, "The most in one answer.")),
		kit.Field("Context size", unit(f.context, "Tokens. Chips and history are fitted to it.")),
	)...)
}

func (f *modelForm) field(placeholder, text string) *kit.Entry {
	entry := kit.NewEntry(placeholder, text)
	entry.OnSubmitted = func(string) { f.save() }
	entry.OnChanged = func(string) {
		// Saved after a pause in typing, so that closing the sheet loses nothing.
		typed := entry.Text
		f.unsaved = true
		f.shell.After(typingPause, func() {
			if entry.Text == typed && f.unsaved {
				f.save()
			}
		})
	}
	return entry
}

// read returns a function that applies the fields as they are now.
func (f *modelForm) read() (func(*agent.Settings), error) {
	f.unsaved = false
	text := func(entry *kit.Entry) string { return strings.TrimSpace(entry.Text) }
	rounds, roundsErr := strconv.Atoi(text(f.rounds))
	tokens, tokensErr := strconv.Atoi(cmp.Or(text(f.context), "0"))
	limit, limitErr := strconv.ParseFloat(text(f.cap), 64)
	if cmp.Or(roundsErr, tokensErr, limitErr) != nil {
		return nil, errNotNumbers
	}
	address, main, cheap, server := text(f.address), text(f.main), text(f.cheap), f.server
	return func(settings *agent.Settings) {
		if settings.Server == server { // otherwise these fields belong to a page that is gone
			settings.BaseURL, settings.Main, settings.Cheap = address, main, cheap
			settings.Rounds, settings.ContextTokens, settings.DailyCapUSD = rounds, tokens, limit
		}
	}, nil
}

// saver returns a function that saves the fields as they are now. It is for work off the UI thread.
func (f *modelForm) saver() func() error {
	apply, err := f.read()
	return func() error {
		if err != nil {
			return err
		}
		return f.shell.ChangeSettings(func(settings *app.Settings) { apply(&settings.Model) })
	}
}

func (f *modelForm) save() {
	if apply, err := f.read(); err != nil {
		f.report("", err)
	} else {
		f.change(func(settings *app.Settings) { apply(&settings.Model) }, nil)
	}
}

// switchTo changes server. One on this computer is connected at once, with its first model.
func (f *modelForm) switchTo(server llm.Server) {
	if server.ID == f.server {
		return
	}
	sh := f.shell
	f.change(func(settings *app.Settings) {
		model := &settings.Model
		model.Server, model.BaseURL, model.Main, model.Cheap, model.ContextTokens = server.ID, "", "", "", 0
	}, func() {
		if f.show(f.modelPage()); server.KeyName != "" {
			return
		}
		f.work("Looking for "+server.Name+"…", func(ctx context.Context) (string, error) { return sh.ConnectFirstModel(ctx) }, func(err error) {
			if err == nil {
				status := f.status.String()
				f.show(f.modelPage())
				f.report(status, nil)
			}
		})
	})
}

// client returns work that saves the fields and then uses the server, with the typed key if there is one.
func client[T any](f *modelForm, use func(*llm.Client, context.Context) (T, error)) shell.Work[T] {
	save, typedKey := f.saver(), ""
	if f.key != nil {
		typedKey = strings.TrimSpace(f.key.entry.Text)
	}
	return func(ctx context.Context) (result T, err error) {
		if err := save(); err != nil {
			return result, err
		}
		client, err := f.shell.ModelClient(ctx, f.shell.Settings().Model, typedKey)
		if err != nil {
			return result, err
		}
		return use(client, ctx)
	}
}

func (f *modelForm) test() { f.work("Testing…", client(f, (*llm.Client).Check), nil) }

func (f *modelForm) signIn() {
	sh := f.shell
	var key string
	f.work("Finish signing in in your browser…", func(ctx context.Context) (_ string, err error) {
		key, err = llm.SignIn(ctx, sh.Network, sh.Settings().Model.Endpoint(), func(address string) error {
			page, err := url.Parse(address)
			if err != nil {
				return err
			}
			return fyne.CurrentApp().OpenURL(page)
		})
		return "", err
	}, func(err error) {
		if err == nil {
			f.key.store(key)
		}
	})
}

func (f *modelForm) chooseModel(entry *kit.Entry) {
	picker := kit.ShowPicker(f.shell.Canvas(), "Choose a model", "Search models")
	picker.Offer(nil, "Asking the server for its models…")
	picker.OnClosed = shell.Go(f.shell, "", client(f, (*llm.Client).Models), func(models []llm.Model, err error) {
		if err != nil {
			picker.Offer(nil, kit.Sentence(err.Error()))
			return
		}
		var options []kit.Option
		for _, model := range models {
			options = append(options, kit.Option{Title: model.ID, Detail: abilities(model), Aside: price(model), Choose: func() {
				if entry == f.main && model.ContextTokens >= 2048 {
					f.context.SetText(strconv.Itoa(model.ContextTokens))
				}
				if entry == f.main && model.PromptPrice != nil && model.CompletionPrice != nil {
					f.change(func(settings *app.Settings) { // for replies that report no cost
						settings.Model.InputPrice, settings.Model.OutputPrice = model.PromptPrice.InexactFloat64(), model.CompletionPrice.InexactFloat64()
					}, nil)
				}
				entry.SetText(model.ID)
				f.save()
			}})
		}
		picker.Among(options)
	}).Stop
}

func abilities(model llm.Model) string {
	var parts []string
	if model.ContextTokens > 0 {
		parts = append(parts, fmt.Sprintf("%dk", (model.ContextTokens+500)/1000))
	}
	if model.Tools != nil {
		parts = append(parts, map[bool]string{true: "tools", false: "no tools"}[*model.Tools])
	}
	if model.Vision != nil && *model.Vision {
		parts = append(parts, "sees")
	}
	return strings.Join(parts, " · ")
}

func price(model llm.Model) string {
	switch {
	case model.PromptPrice == nil || model.CompletionPrice == nil:
		return ""
	case model.PromptPrice.IsZero() && model.CompletionPrice.IsZero():
		return "free"
	}
	return fmt.Sprintf("$%s in, $%s out /M", model.PromptPrice.StringFixed(2), model.CompletionPrice.StringFixed(2))
}
