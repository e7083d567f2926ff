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
		notes := turn.sourceNotes(position)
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

// sourceNotes lists what an answer was given and when that was from, what could not be read, and the figures that nothing bears out.
func (t *Turn) sourceNotes(position int) (notes []string) {
	for _, source := range t.sources(position)[1:] {
		var data struct {
			readout.Header
			// A scan's rows each have a header, and stories a link.
			Matches []readout.Header
			Rows    []json.RawMessage
		}
		if json.Unmarshal([]byte(source.Content), &data) != nil {
			continue
		}
		if data.AsOf != "" {
			notes = append(notes, "- "+source.Label+": "+dated(data.Header))
		} else if data.Matches != nil {
			notes = append(notes, "- "+source.Label)
		}
		for _, match := range data.Matches {
			notes = append(notes, "  - "+dated(match))
		}
		for _, row := range data.Rows {
			var story struct{ Published, Publisher, Link string }
			if json.Unmarshal(row, &story) == nil && story.Published != "" {
				notes = append(notes, strings.TrimRight(fmt.Sprintf("  - %s, %s: %s", story.Publisher, story.Published, story.Link), ": "))
			}
		}
	}
	for _, call := range t.Calls() {
		if call.Failed {
			notes = append(notes, fmt.Sprintf("- %s gave nothing for %s: %s", call.Name, call.Arguments, call.Summary))
		}
	}
	for _, figure := range t.Figures() {
		if figure.Status == trace.NotFound {
			notes = append(notes, fmt.Sprintf("- %s was not found in the data", figure.Text))
		}
	}
	for i, note := range notes {
		notes[i] = strings.ReplaceAll(note, "\n", " ")
	}
	return notes
}

func dated(header readout.Header) string {
	text := strings.Join(strings.Fields(fmt.Sprintf("%s %s from %s, as of %s", header.Symbol, header.Interval, header.Source, header.AsOf)), " ")
	if header.Simulated {
		text += " (simulated)"
	}
	return text
}

var activeMarkup = regexp.MustCompile(`!\[|<[A-Za-z/!?]`)
