package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"wick/agent"
	"wick/agent/llm"
	"wick/internal/market/alpaca"
	"wick/internal/research/finnhub"
	"wick/internal/spelling"
)

// Key describes a secret that Wick knows a use for.
type Key struct {
	Name, Service string
	// Host is where it is sent.
	Host string
}

// Keys lists the secrets that Wick can use, bound to the addresses now in force.
func (d *Desk) Keys() (keys []Key) {
	for _, server := range llm.Servers {
		settings := d.Settings().Model
		if settings.Server != server.ID {
			settings.Server, settings.BaseURL = server.ID, ""
		}
		if server.KeyName != "" {
			keys = append(keys, Key{server.KeyName, server.Name, agent.HostOf(settings.Endpoint().BaseURL)})
		}
	}
	keys = slices.Concat(keys, brokerKeys(), d.serverKeys())
	return append(keys, Key{alpaca.KeyIDName, "Alpaca", alpaca.Host()}, Key{alpaca.SecretName, "Alpaca", alpaca.Host()},
		Key{finnhub.KeyName, finnhub.Name, finnhub.Host()})
}

// KeyNamed describes a secret. One that Wick has no use for yet is bound to no host.
func (d *Desk) KeyNamed(name string) Key {
	keys := d.Keys()
	if i := slices.IndexFunc(keys, func(key Key) bool { return key.Name == name }); i >= 0 {
		return keys[i]
	}
	return Key{Name: name}
}

func (d *Desk) key(ctx context.Context, name, host string) (string, error) {
	secret, err := d.Secrets.Get(ctx, name, host)
	return secret.Value, err
}

func (d *Desk) providerKey(ctx context.Context, name string) (string, error) {
	return d.key(ctx, name, d.KeyNamed(name).Host)
}

// ModelClient returns a client for the server in some settings, with a typed key or else the saved one.
func (d *Desk) ModelClient(ctx context.Context, settings agent.Settings, typedKey string) (client *llm.Client, err error) {
	if err = settings.Check(); err == nil && typedKey == "" {
		typedKey, err = d.Assistant.Models.KeyFor(ctx, settings)
	}
	return llm.New(d.Network, settings.Endpoint(), typedKey), err
}

// DataServices lists the services that TestKey can try.
var DataServices = []string{"Alpaca", finnhub.Name}

// TestKey makes one request with a data service's saved key, and words the outcome.
func (d *Desk) TestKey(ctx context.Context, service string) (string, error) {
	defer d.Research.Retry()
	switch service {
	case "Alpaca":
		return d.testAlpaca(ctx)
	case finnhub.Name:
		return finnhub.New(d.Network, d.providerKey).Test(ctx)
	}
	return "", spelling.Unknown("service", service, DataServices)
}

func (d *Desk) testAlpaca(ctx context.Context) (string, error) {
	instrument, err := d.Feed.Resolve(ctx, "alpaca:AAPL")
	if err != nil {
		return "", err
	}
	ticker, err := d.Feed.Ticker(ctx, instrument)
	if err == nil && ticker.At.IsZero() {
		err = errors.New("the keys were accepted but Alpaca gave no price; try again later")
	}
	return fmt.Sprintf("Alpaca answered: AAPL is at %s.", instrument.Format(ticker.Last)), err
}

// ConnectFirstModel makes the first model of the server in the settings the main one.
func (d *Desk) ConnectFirstModel(ctx context.Context) (string, error) {
	client, err := d.ModelClient(ctx, d.Settings().Model, "")
	var models []llm.Model
	if err == nil {
		models, err = client.Models(ctx)
	}
	if err != nil {
		return "", err
	}
	if len(models) == 0 {
		return "", errors.New("the server has no model; load one there, then choose it here")
	}
	return "Connected to " + models[0].ID + ".", d.ChangeSettings(func(settings *Settings) { settings.Model.Main = models[0].ID })
}
