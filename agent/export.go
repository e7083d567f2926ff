package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"wick/agent/trace"
	"wick/charts/readout"
)

// Markdown returns the chat for export, each answer followed by its dated sources.
func (c *Chat) Markdown(zone *time.Location) string {
	const layout = "2 Jan 2006 15:04 MST"
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n", c.Title)
	for position, turn := range c.Turns {
		fmt.Fprintf(&text, "\n## You, %s\n\n%s\n", turn.Asked.In(zone).Format(layout), turn.Typed)
		fmt.Fprintf(&text, "\n## %s\n\n%s\n", cmp.Or(turn.Agent, "Wick"), cmp.Or(turn.Answer(), turn.brief()))
		if turn.Error != "" && turn.Answer() != "" {
			fmt.Fprintf(&text, "\nFailed: %s\n", turn.Error)
		} else if turn.State == Stopped {
			text.WriteString("\nStopped before the end.\n")
		}
		var notes []string
		for _, source := range turn.sources(position)[1:] {
			var header readout.Header
			if json.Unmarshal([]byte(source.Content), &header) != nil || header.AsOf == "" {
				continue
			}
			note := fmt.Sprintf("- %s: %s %s from %s, as of %s", source.Label, header.Symbol, header.Interval, header.Source, header.AsOf)
			if header.Simulated {
				note += " (simulated)"
			}
			notes = append(notes, note)
		}
		for _, figure := range turn.Figures() {
			if figure.Status == trace.NotFound {
				notes = append(notes, fmt.Sprintf("- %s was not found in the data", figure.Text))
			}
		}
		if len(notes) > 0 {
			fmt.Fprintf(&text, "\nSources:\n\n%s\n", strings.Join(notes, "\n"))
		}
	}
	// Other viewers would fetch a model's images and run its HTML.
	return activeMarkup.ReplaceAllStringFunc(text.String(), func(found string) string {
		if found == "![" {
			return `!\[`
		}
		return "&lt;" + found[1:]
	})
}

var activeMarkup = regexp.MustCompile(`!\[|<[A-Za-z/!?]`)
