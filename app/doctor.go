package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"wick/agent"
	"wick/agent/llm"
	"wick/internal/market/alpaca"
	"wick/internal/market/feed"
	"wick/internal/research/finnhub"
	"wick/internal/secrets"
	"wick/internal/transport"
)

// Verdict is how a check went.
type Verdict string

// A warning is about something that Wick can work without.
const (
	Passed  Verdict = "ok"
	Skipped Verdict = "skip"
	Warned  Verdict = "warn"
	Failed  Verdict = "FAIL"
)

// Finding is the outcome of one check. Unless it passed, its text says how to mend it. It never holds a key.
type Finding struct {
	Verdict       Verdict
	Subject, Text string
}

// outcome words a check's result. What offline mode refused is skipped, since nothing is known about it.
func outcome(subject, text string, err error) Finding {
	switch {
	case err == nil:
		return Finding{Passed, subject, text}
	case errors.Is(err, transport.ErrOffline):
		return Finding{Skipped, subject, "not asked, because of --offline"}
	case errors.Is(err, context.DeadlineExceeded):
		return Finding{Failed, subject, fmt.Sprintf("no answer in %v; check the connection, and any proxy or firewall", checkLimit)}
	}
	return Finding{Failed, subject, err.Error()}
}

const checkLimit = 40 * time.Second

// Examine checks what Wick depends on, all at once, and reports in a fixed order as results come in.
// It needs no ownership of the data folder, and spends nothing.
func Examine(ctx context.Context, options Options, report func(Finding)) error {
	d, err := Open(options)
	if err != nil {
		report(outcome("Data folder", "", err))
		report(Finding{Skipped, "Everything else", "it depends on the settings; mend them, and run wick doctor again"})
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	venue := func(name, symbol string) func(context.Context) []Finding {
		return func(ctx context.Context) []Finding { return []Finding{d.checkVenue(ctx, name, symbol)} }
	}
	var results []func() []Finding
	for _, check := range []func(context.Context) []Finding{
		d.checkFolders, d.checkKeyring, d.checkModels,
		venue("Binance", string(LiveSymbol)), venue("Coinbase", "coinbase:BTC/USD"), venue("Yahoo", "yahoo:AAPL"), d.checkKeyedServices, d.checkPython, d.checkOutside, d.checkCycles,
	} {
		result := sync.OnceValue(func() []Finding { return check(limited) })
		results = append(results, result)
		go result()
	}
	for _, result := range results {
		for _, found := range result() {
			if ctx.Err() == nil {
				report(found)
			}
		}
	}
	return errors.Join(ctx.Err(), d.Close())
}

func writable(folder string) error {
	err := os.MkdirAll(folder, 0o700)
	var probe *os.File
	if err == nil {
		probe, err = os.CreateTemp(folder, "doctor")
	}
	if err == nil {
		_, err = probe.WriteString("a full disk refuses this")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return fmt.Errorf("cannot write in %s (%w); mend its permissions, free some space, or set WICK_HOME to another folder", folder, err)
	}
	return nil
}

func (d *Desk) checkFolders(ctx context.Context) []Finding {
	err := writable(d.Folder)
	if err == nil {
		err = d.Visit(ctx)
	}
	log := outcome("Log", d.LogPath(), writable(d.logFolder))
	if log.Verdict == Failed {
		log.Verdict = Warned
	}
	return []Finding{outcome("Data folder", d.Folder, err), log}
}

func (d *Desk) checkKeyring(ctx context.Context) []Finding {
	var known, held []string
	for _, key := range d.Keys() {
		known = append(known, key.Name)
	}
	entries, err := d.Secrets.List(ctx, known...)
	for _, entry := range entries {
		held = append(held, fmt.Sprintf("%s (%s)", entry.Name, entry.Source))
	}
	keyring := Finding{Passed, "Keyring", "it answers"}
	if err != nil {
		keyring = Finding{Warned, "Keyring", err.Error()}
	}
	if len(held) == 0 {
		return []Finding{keyring}
	}
	return []Finding{keyring, {Passed, "Keys", strings.Join(held, ", ")}}
}

func (d *Desk) checkModels(ctx context.Context) []Finding {
	settings := d.Settings().Model
	key, err := (&agent.Models{Key: d.key}).KeyFor(ctx, settings)
	client, summary := llm.New(d.Network, settings.Endpoint(), key), ""
	if err == nil {
		summary, err = client.Check(ctx)
	}
	findings := []Finding{outcome("Model server", summary, err)}
	if err != nil {
		return findings
	}
	offered, err := client.Models(ctx)
	if err != nil {
		return append(findings, outcome("Model list", "", err))
	}
	check := func(subject, id string, needsTools bool) Finding {
		// Servers take a suffix that they do not list, such as :nitro, and Ollama lists one that may be left out.
		base, _, _ := strings.Cut(id, ":")
		switch i := slices.IndexFunc(offered, func(model llm.Model) bool {
			return model.ID == id || model.ID == base || model.ID == id+":latest"
		}); {
		case id == "":
			return Finding{Failed, subject, "none is chosen; choose one in Settings"}
		case i < 0: // which proves little, since some servers answer to any name
			return Finding{Warned, subject, fmt.Sprintf("%s does not list %s; choose another in Settings if asking fails", settings.Endpoint().Name, id)}
		case needsTools && offered[i].Tools != nil && !*offered[i].Tools:
			return Finding{Failed, subject, id + " cannot call tools; choose one that can in Settings"}
		}
		return Finding{Passed, subject, id}
	}
	return append(findings, check("Main model", settings.MainModel(), true), check("Cheap model", settings.CheapModel(), false))
}

func (d *Desk) checkVenue(ctx context.Context, name, symbol string) Finding {
	instrument, err := d.Feed.Resolve(ctx, symbol)
	text := ""
	if err == nil {
		ticker, failure := d.Feed.Ticker(ctx, instrument)
		text, err = instrument.Symbol.Name()+" is at "+instrument.Format(ticker.Last), failure
	}
	found := outcome(name, text, err)
	if errors.Is(err, feed.ErrBlocked) {
		found.Verdict = Warned
	}
	return found
}

// checkKeyedServices tries the optional services whose keys are set.
func (d *Desk) checkKeyedServices(ctx context.Context) (findings []Finding) {
	for _, service := range []struct {
		name string
		keys []string
	}{{"Alpaca", []string{alpaca.KeyIDName, alpaca.SecretName}}, {finnhub.Name, []string{finnhub.KeyName}}} {
		missing := slices.DeleteFunc(slices.Clone(service.keys), func(name string) bool {
			_, err := d.providerKey(ctx, name)
			return !errors.Is(err, secrets.ErrNotFound) && !errors.Is(err, secrets.ErrUnavailable)
		})
		switch advice := "run: wick key set " + strings.Join(missing, "; wick key set "); len(missing) {
		case 0:
			text, err := d.TestKey(ctx, service.name)
			findings = append(findings, outcome(service.name, text, err))
		case len(service.keys):
			findings = append(findings, Finding{Skipped, service.name, "optional, and has no key; to use it, " + advice})
		default:
			findings = append(findings, Finding{Failed, service.name, "one of its two keys is missing; " + advice})
		}
	}
	return findings
}
