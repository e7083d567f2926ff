package variables

import (
	"cmp"
	"slices"
)

// Tokens estimates the size of text for a model. Digits and punctuation cost far more than words.
func Tokens(text string) int { return (tenthsOf(text) + 9) / 10 }

// tenthsOf is Tokens in tenths of a token, which add up without rounding.
func tenthsOf(text string) (tenths int) {
	for i := range len(text) {
		switch char := text[i]; {
		case char|0x20 >= 'a' && char|0x20 <= 'z', char == ' ':
			tenths += 2
		case char >= '0' && char <= '9':
			tenths += 8
		default:
			tenths += 6
		}
	}
	return tenths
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
