package cycles

import (
	"time"

	"wick/agent/cycle"
	"wick/charts"
	"wick/views/kit"
	"wick/views/look"
)

// NewLog returns an empty table for lines of the log.
func NewLog() *kit.Table {
	return kit.NewTable(0, kit.Heading{Title: "Time", Share: 1.65}, kit.Heading{Title: "Cycle", Share: 1.4}, kit.Heading{Title: "Kind", Share: 0.7},
		kit.Heading{Title: "What happened", Share: 4.3}, kit.Heading{Title: "Cost", Share: 0.75, Numeric: true})
}

// LogCells returns an entry's cells in that table.
func LogCells(entry cycle.Entry, zone *time.Location) []kit.Cell {
	tones := map[cycle.Kind]look.Tone{cycle.Fill: look.Good, cycle.Order: look.Good, cycle.Failure: look.Bad, cycle.Refusal: look.Bad, cycle.Skip: look.Accent, cycle.Pause: look.Accent}
	cost := ""
	if entry.USD.IsPositive() {
		cost = "$" + entry.USD.StringFixed(4)
	}
	return []kit.Cell{
		{Text: entry.At.In(zone).Format("2 Jan 15:04:05"), Tone: look.Muted}, {Text: entry.Cycle}, {Text: charts.Title(entry.Kind), Tone: tones[entry.Kind]},
		{Text: cycle.Plain(entry.Text)}, {Text: cost},
	}
}
