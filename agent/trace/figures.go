package trace

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var decimalNumber = regexp.MustCompile(`\d+(,\d{3})*\.\d+`)

// Figures returns the figures of an answer in order. Sources come oldest first.
func Figures(answer string, sources []Source, _ *time.Location) (figures []Figure) {
	for _, at := range decimalNumber.FindAllStringIndex(answer, -1) {
		figure := Figure{Text: answer[at[0]:at[1]], Start: at[0], End: at[1], Status: NotFound}
		value := strings.ReplaceAll(figure.Text, ",", "")
		for _, source := range sources {
			if slices.Contains(decimalNumber.FindAllString(source.Content, -1), value) {
				figure.Status, figure.Source, figure.Value = Traced, source.ID, value
			}
		}
		figures = append(figures, figure)
	}
	return figures
}
