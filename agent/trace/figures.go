package trace

import (
	"cmp"
	"time"
)

// Figures returns the figures of a markdown answer in order, each with what the sources say about it.
// Sources come oldest first, and the newest that has a figure is given as its source.
// A time that the answer names may be in UTC or in zone, which is the trader's.
func Figures(answer string, sources []Source, zone *time.Location) []Figure {
	claims := read(answer).claims()
	if len(claims) == 0 {
		return nil
	}
	t := tracer{readSources(sources), cmp.Or(zone, time.UTC)}
	figures := make([]Figure, len(claims))
	var traced []operand
	for i := range claims {
		c, figure := &claims[i], &figures[i]
		status, m := t.trace(c)
		*figure = Figure{Text: answer[c.start:c.end], Start: c.start, End: c.end, Status: status}
		if status == Traced {
			figure.Source, figure.Field, figure.Value, figure.Symbol, figure.Time = m.source, m.name, m.text, m.symbol, m.time.UTC()
			traced = append(traced, operand{m, figure.Text, c.value, c})
		}
	}

	kept := figures[:0]
	for i, figure := range figures {
		if c := &claims[i]; figure.Status != Traced && c.weak {
			continue
		} else if figure.Status != Traced {
			if status, note := t.derive(c, traced); status != NotFound {
				figure.Status, figure.Note = status, note
			}
		}
		kept = append(kept, figure)
	}
	return kept
}
