package agent

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"wick/agent/llm"
	"wick/internal/spelling"
	"wick/internal/transport"
)

// Settings say which models answer, and within what bounds.
type Settings struct {
	Server  string `toml:"server" doc:"openrouter, openai, ollama, llamacpp, lmstudio or custom"`
	BaseURL string `toml:"base_url" doc:"the server's address, if not its usual one"`
	Main    string `toml:"main" doc:"the model that uses tools; on OpenRouter, deepseek/deepseek-v3.2 if empty"`
	Cheap   string `toml:"cheap" doc:"the model for summaries and titles; on OpenRouter, openai/gpt-oss-120b if empty, elsewhere the main one"`
	// Fallback has the main model step in where the cheap one fails.
	Fallback      bool    `toml:"fallback" doc:"ask the main model when the cheap one fails"`
	Rounds        int     `toml:"rounds" doc:"the most rounds of tool calls in one answer"`
	ContextTokens int     `toml:"context_tokens" doc:"the main model's context size; if 0, 128,000 for a paid server and 8,192 for one on this computer"`
	DailyCapUSD   float64 `toml:"daily_cap_usd" doc:"no paid call is made once today's spending reaches this"`
	// Prices are used only where a paid server reports no cost.
	InputPrice  float64 `toml:"input_price" doc:"USD per million prompt tokens, for a paid server that reports no cost"`
	OutputPrice float64 `toml:"output_price" doc:"USD per million reply tokens, likewise"`
}

// MaxRounds is the highest round limit.
const MaxRounds = 50

// DefaultSettings are those of a new data folder.
var DefaultSettings = Settings{Server: "openrouter", Fallback: true, Rounds: 5, DailyCapUSD: 2, InputPrice: 2.5, OutputPrice: 10}

// Check returns the first mistake in the settings.
func (s Settings) Check() error {
	if _, known := llm.FindServer(s.Server); !known {
		var ids []string
		for _, server := range llm.Servers {
			ids = append(ids, server.ID)
		}
		return spelling.Unknown("model server", s.Server, ids)
	}
	address, err := url.Parse(s.BaseURL)
	switch {
	case s.BaseURL != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
		return errors.New("the model server's address must look like http://localhost:8080/v1")
	case s.BaseURL != "" && (address.User != nil || address.RawQuery != ""):
		return errors.New("the model server's address is saved in a file, so it may hold no key or password; enter the key on its own")
	case s.Rounds < 1 || s.Rounds > MaxRounds:
		return fmt.Errorf("tool rounds run from 1 to %d", MaxRounds)
	case s.ContextTokens != 0 && s.ContextTokens < 2048:
		return errors.New("the context size must be 0 for automatic, or at least 2048 tokens")
	case !(s.DailyCapUSD >= 0 && s.DailyCapUSD <= 1e6) || !(s.InputPrice >= 0 && s.OutputPrice >= 0 && s.InputPrice+s.OutputPrice <= 1e6):
		return errors.New("the daily cap and the prices must be amounts from 0 to 1000000")
	}
	return nil
}

// Endpoint returns the server at the address in use. The environment wins over the settings.
func (s Settings) Endpoint() llm.Server {
	server, _ := llm.FindServer(s.Server)
	server.BaseURL = transport.BaseURL(server.ID, strings.TrimRight(cmp.Or(s.BaseURL, server.BaseURL), "/"))
	return server
}

// HostOf returns the host, with any port, that a key for an address is bound to.
func HostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Host
}

// MainModel returns the model that uses tools.
func (s Settings) MainModel() string {
	if s.Server == "openrouter" {
		return cmp.Or(os.Getenv("OPENROUTER_MAIN_MODEL"), s.Main, "deepseek/deepseek-v3.2")
	}
	return s.Main
}

// CheapModel returns the model for single turns.
func (s Settings) CheapModel() string {
	if s.Server == "openrouter" {
		return cmp.Or(os.Getenv("OPENROUTER_CHEAP_MODEL"), s.Cheap, "openai/gpt-oss-120b")
	}
	return cmp.Or(s.Cheap, s.Main)
}

// Paid reports whether calls count toward the daily cap even if the server names no cost.
func (s Settings) Paid() bool {
	server := s.Endpoint()
	address, err := url.Parse(server.BaseURL)
	return server.NeedsKey || server.ID == "custom" && (err != nil || !transport.IsLoopback(address.Hostname()))
}

func (s Settings) contextTokens() int {
	if s.Paid() {
		return cmp.Or(s.ContextTokens, 128_000)
	}
	return cmp.Or(s.ContextTokens, 8192)
}

// ChipBudget returns how many tokens of chips go with one message.
func (s Settings) ChipBudget() int { return min(s.contextTokens()/4, 32_000) }

func (s Settings) historyBudget() int { return min(s.contextTokens()/3, 48_000) }
