package variables

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"wick/charts"
	"wick/internal/market"
)

// Chip is a snapshot of some context. It changes only when the trader refreshes it.
type Chip struct {
	// ID is the same for equal content, and differs otherwise.
	ID    string `json:"id"`
	Label string `json:"label"`
	// Variable, Arg, Symbol and Interval are what Refresh resolves again.
	Variable string          `json:"variable"`
	Arg      string          `json:"arg,omitempty"`
	Symbol   market.Symbol   `json:"symbol"`
	Interval market.Interval `json:"interval"`
	// Content is a JSON object.
	Content string `json:"content"`
	// Digest is a computed summary of long content, also a JSON object.
	Digest string `json:"digest,omitempty"`
	// Prose marks long text, which the cheap model can summarise.
	Prose bool `json:"prose,omitempty"`
	// Image is a PNG, for models that see.
	Image  []byte       `json:"image,omitempty"`
	AsOf   time.Time    `json:"as_of"`
	Place  charts.Place `json:"place,omitzero"`
	Pinned bool         `json:"pinned,omitempty"`
}

func (c *Chip) complete(definition Definition, request *Request) {
	c.Variable, c.Arg, c.Symbol, c.Interval = definition.Name, request.Arg, request.Symbol, request.Interval
	if c.Place != (charts.Place{}) {
		c.Place.Symbol = c.Symbol
	}
	if c.Symbol.Simulated() && !c.Prose {
		c.Label += " · simulated"
	}
	sum := sha256.Sum256(append([]byte(c.Content), c.Image...))
	c.ID = c.Variable + "-" + hex.EncodeToString(sum[:5])
}

// SameThing reports whether two chips show the same thing, though perhaps at different times.
func (c *Chip) SameThing(other Chip) bool {
	return c.Variable == other.Variable && c.Arg == other.Arg && c.Symbol == other.Symbol && c.Interval == other.Interval
}

// Refresh takes the chip's snapshot again, on its own symbol and interval.
func (r *Registry) Refresh(ctx context.Context, env Env, chip Chip) (Chip, error) {
	own := *env.Scope
	own.Symbol, own.Interval, env.Scope = chip.Symbol, chip.Interval, &own
	value, err := r.Begin(&env).Resolve(ctx, chip.Variable, chip.Arg)
	if err != nil || value.Chip == nil {
		return chip, err
	}
	value.Chip.Pinned = chip.Pinned
	return *value.Chip, nil
}

// encode escapes angle brackets, so that no content can close the tag that it is sent in.
func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // chips hold only text and market.Number
	}
	return string(encoded)
}

// chipValue returns a context variable's value: the label in the text, the content in the chip.
func chipValue(label string, series *market.Series, place charts.Place, content any) Value {
	return Value{Text: "[" + label + "]", Chip: &Chip{Label: label, Content: encode(content), AsOf: series.AsOf, Place: place}}
}
