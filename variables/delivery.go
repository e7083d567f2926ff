package variables

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
)

// Tokens estimates the size of text for a model. Digits and punctuation cost far more than words.
func Tokens(text string) int {
	tenths := 0
	for i := range len(text) {
		switch char := text[i]; {
		case char|0x20 >= 'a' && char|0x20 <= 'z':
			tenths += 2
		case char == ' ':
			tenths += 2
		case char >= '0' && char <= '9':
			tenths += 8
		default:
			tenths += 6
		}
	}
	return (tenths + 9) / 10
}

// ImageTokens is about what a chart's picture costs.
const ImageTokens = 1100

// Form is how much of a chip goes with a message.
type Form string

const (
	// Whole chips are sent as they are.
	Whole Form = "whole"
	// Summarised chips send their digest; the model can fetch the rest.
	Summarised Form = "summarised"
	// Listed chips send only their name; the model can fetch them in parts.
	Listed Form = "listed"
)

// Delivery is a chip and the form that it is sent in.
type Delivery struct {
	Chip
	Form Form `json:"form"`
}

// Body returns exactly what is sent for the chip.
func (d Delivery) Body() string {
	switch d.Form {
	case Whole:
		return d.Content
	case Summarised:
		return d.Digest
	}
	return ""
}

// Tokens estimates the size of what is sent.
func (d Delivery) Tokens() int {
	if d.Image != nil {
		return Tokens(d.Body()) + ImageTokens
	}
	return Tokens(d.Body())
}

// Plan fits chips into a budget of tokens. The small ones go whole first, so one large chip cannot crowd them out.
func Plan(chips []Chip, budget int) []Delivery {
	deliveries, sizes, order := make([]Delivery, len(chips)), make([]int, len(chips)), make([]int, len(chips))
	for i, chip := range chips {
		deliveries[i], sizes[i], order[i] = Delivery{chip, Listed}, Tokens(chip.Content), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	for _, i := range order {
		switch digest := Tokens(chips[i].Digest); {
		case sizes[i] <= budget:
			deliveries[i].Form, budget = Whole, budget-sizes[i]
		case digest > 0 && digest <= budget:
			deliveries[i].Form, budget = Summarised, budget-digest
		}
	}
	return deliveries
}

// Parts cuts a chip's content into JSON objects of about a budget of tokens each. Nothing is left out.
func (c *Chip) Parts(budget int) []string {
	count := (Tokens(c.Content) + budget - 1) / max(budget, 1)
	if count <= 1 {
		return []string{c.Content}
	}
	var object map[string]json.RawMessage
	var rows []json.RawMessage
	var parts []string
	if json.Unmarshal([]byte(c.Content), &object) == nil && json.Unmarshal(object["rows"], &rows) == nil && len(rows) > 0 {
		for chunk := range slices.Chunk(rows, (len(rows)+count-1)/count) {
			part := maps.Clone(object)
			if part["rows"] = json.RawMessage(encode(chunk)); &chunk[len(chunk)-1] != &rows[len(rows)-1] {
				delete(part, "last_row_still_forming")
			}
			parts = append(parts, encode(part))
		}
		return parts
	}
	letters := []rune(c.Content)
	for chunk := range slices.Chunk(letters, (len(letters)+count-1)/count) {
		parts = append(parts, encode(map[string]string{"text": string(chunk)}))
	}
	return parts
}
