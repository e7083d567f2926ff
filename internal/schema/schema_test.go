package schema

import (
	"encoding/json"
	"strings"
	"testing"
)

type point struct {
	Price float64 `json:"price"`
}

type sample struct {
	Kind   string         `json:"kind" enum:"trend_line ray"`
	Limit  *int           `json:"limit,omitempty"`
	Label  string         `json:"label,omitempty"`
	Side   string         `json:"side,omitempty" enum:"buy sell"`
	Locked bool           `json:"locked,omitempty"`
	Points []point        `json:"points,omitempty"`
	Args   map[string]any `json:"args,omitempty"`
}

func decoded(raw string) (string, error) {
	var into sample
	err := For[sample]().Decode([]byte(raw), &into)
	encoded, _ := json.Marshal(into)
	return string(encoded), err
}

func TestHarmlessSlipsAreAccepted(t *testing.T) {
	for raw, want := range map[string]string{
		`{"Kind":"Trend Line","limit":" 5 "}`:              `{"kind":"trend_line","limit":5}`,
		`{"kind":"ray","limit":5.0,"label":null}`:          `{"kind":"ray","limit":5}`,
		`{"kind":"ray","limit":"","side":"","label":1.50}`: `{"kind":"ray","label":"1.50"}`,
		`{"kind":"ray","locked":"Yes"}`:                    `{"kind":"ray","locked":true}`,
		`{"kind":"ray","points":{"price":"8.12e-6"}}`:      `{"kind":"ray","points":[{"price":0.00000812}]}`,
		`{"kind":"ray","points":"[{\"price\":1}]"}`:        `{"kind":"ray","points":[{"price":1}]}`,
		`{"kind":"ray","args":"{\"a\":1}"}`:                `{"kind":"ray","args":{"a":1}}`,
		`{"kind":"ray","limit":9007199254740993}`:          `{"kind":"ray","limit":9007199254740993}`,
	} {
		if got, err := decoded(raw); err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", raw, got, err, want)
		}
	}
}

func TestMistakesAreNamedWithTheUsage(t *testing.T) {
	for raw, want := range map[string]string{
		``:                                   "kind is missing",
		`null`:                               "kind is missing",
		`{"kind":"ray"`:                      "not a complete JSON object",
		`{"kind":"ray"}{"kind":"ray"}`:       "not a complete JSON object",
		`["ray"]`:                            "not a complete JSON object",
		`{"kind":"rey"}`:                     "did you mean ray",
		`{"kind":"ray","KIND":"trend_line"}`: "kind is given twice",
		`{"kind":"ray","size":1}`:            `no argument "size"`,
		`{"kind":"ray","limit":"1,000"}`:     "one plain number",
		`{"kind":"ray","limit":"NaN"}`:       "one plain number",
		`{"kind":"ray","limit":1e99999999}`:  "one plain number",
		`{"kind":"ray","limit":1e30}`:        "out of range",
		`{"kind":"ray","limit":1.5}`:         "integer",
		`{"kind":"ray","locked":"perhaps"}`:  "boolean",
		`{"kind":"ray","points":[{}]}`:       "price is missing",
	} {
		if _, err := decoded(raw); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "{kind: trend_line|ray, limit?,") {
			t.Errorf("%s: got %v, want %s", raw, err, want)
		}
	}
}

func TestFromWords(t *testing.T) {
	type named struct {
		Symbol   string `json:"symbol"`
		Interval string `json:"interval,omitempty"`
	}
	for _, c := range []struct {
		schema     Schema
		line, want string
	}{
		{For[sample](), "trend line 5 my own label", `{"kind":"trend line","label":"my own label","limit":"5"}`},
		{For[sample](), `label="a b" ray`, `{"kind":"ray","label":"a b"}`},
		{For[sample](), ` {"kind": "ray"}`, `{"kind": "ray"}`},
		{For[named](), "EURUSD=X Interval=1d", `{"interval":"1d","symbol":"EURUSD=X"}`},
		{For[named](), "symbol=AAPL 1d", `{"interval":"1d","symbol":"AAPL"}`},
		{For[named](), "coinbase:BTC/USD 15m", `{"interval":"15m","symbol":"coinbase:BTC/USD"}`},
		{For[named](), "file:prices 2024", `{"symbol":"file:prices 2024"}`},
		{For[struct {
			Spec  string `json:"spec"`
			Color string `json:"color,omitempty"`
		}](), "bb(20, 2)", `{"spec":"bb(20, 2)"}`},
	} {
		if got, err := c.schema.FromWords(c.line); err != nil || string(got) != c.want {
			t.Errorf("%s: got %s (%v), want %s", c.line, got, err, c.want)
		}
	}
	if _, err := For[struct{}]().FromWords("extra"); err == nil {
		t.Error("a word was accepted where there is no argument")
	}
}
