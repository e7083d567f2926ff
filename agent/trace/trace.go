// Package trace finds the figures of a model's answer in the data that the model was given.
package trace

import "time"

// Source is something that the model was given: a chip, a tool's result or the trader's message.
type Source struct {
	ID    string
	Label string
	// Content is a JSON object, with any tables as "columns" and "rows", or else plain text.
	Content string
	// Asked is the JSON arguments of the call that gave it. A figure that only repeats one of them is the model's own.
	Asked string `json:"-"`
}

// Status says how far a figure could be checked.
type Status string

// The outcomes of tracing a figure.
const (
	Traced   Status = "traced"    // it is one certain value in the data
	Derived  Status = "derived"   // it follows from traced figures
	Doubtful Status = "doubtful"  // the data has such a value, but perhaps by chance
	NotFound Status = "not_found" // the data has no such value
)

// Figure is a price, percentage, volume or indicator value in an answer.
type Figure struct {
	Text   string `json:"text"`
	Start  int    `json:"start"` // in bytes of the answer
	End    int    `json:"end"`
	Status Status `json:"status"`

	// Where a traced figure comes from.
	Source string    `json:"source,omitempty"` // its ID
	Field  string    `json:"field,omitempty"`  // such as "high" or "rsi(14)"
	Value  string    `json:"value,omitempty"`  // as the data has it
	Symbol string    `json:"symbol,omitempty"`
	Time   time.Time `json:"time,omitzero"` // of its bar, if it has one

	Note string `json:"note,omitempty"` // how a derived figure follows, such as "63,474.46 − 61,917.84"
}
