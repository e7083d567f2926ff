package pricefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"wick/internal/market"
)

// maxListed is how many lines of one kind a report holds by number. The rest are counted.
const maxListed = 100

// Report says what was read, and everything that was left out or assumed.
type Report struct {
	Bars int
	// First and Last are the starts of the oldest and the newest bar, in Zone.
	First, Last time.Time
	Interval    market.Interval
	Zone        *time.Location
	// Gaps counts the places where bars are missing, weekends and daily closing hours aside.
	Gaps       int
	LongestGap Gap
	// Duplicates counts the rows dropped as repeats, and Conflicts those dropped by Options.Duplicates.
	Duplicates, Conflicts int
	Files                 []FileReport
	// Unread names the files inside archives that were passed over.
	Unread []string
}

// Gap is a stretch without bars.
type Gap struct {
	// After and Before are the bars on either side.
	After, Before time.Time
	Missing       int
}

// FileReport is the part of a Report about one file.
type FileReport struct {
	Name string
	// FirstLine is where the data begins, below any title and header. Rows counts the lines from there that are not blank.
	FirstLine, Rows int
	Columns         []Column
	// Ticker is the symbol that was read, if the file has a column for it.
	Ticker string
	// DayOrder is empty where the dates can be read only one way.
	DayOrder DayOrder
	Decimal  Decimal
	// ZoneAssumed means that stamps had no offset, and Unsorted that the rows ran neither forwards nor backwards.
	ZoneAssumed, Unsorted bool
	// Skipped lists the first hundred of the SkippedCount lines that gave no bar.
	Skipped      []SkippedLine
	SkippedCount int
	// Completed counts the bars whose missing open, high or low was taken from their other prices.
	Completed int
	// OutOfRange counts the bars, kept as written, whose open or close lies outside their high and low.
	OutOfRange      int
	OutOfRangeLines []int
}

// Column is a column that was used.
type Column struct {
	// Role is time, open, high, low, close, volume or symbol.
	Role string
	// Number counts from 1. Heading is empty without a header.
	Number  int
	Heading string
}

// SkippedLine is a line that gave no bar.
type SkippedLine struct {
	Line   int
	Reason string
}

// String gives the report in a few lines, of which the first is a summary.
func (r Report) String() string {
	if r.Bars == 0 {
		return "Nothing was read"
	}
	layout := time.DateOnly
	if r.Interval.Duration() < time.Minute {
		layout = time.DateTime
	} else if r.Interval.Intraday() {
		layout = "2006-01-02 15:04"
	}
	lines := []string{fmt.Sprintf("%s of %s from %s to %s, %s", plural(r.Bars, "bar"), r.Interval, r.First.Format(layout), r.Last.Format(layout), r.Zone)}
	if slices.ContainsFunc(r.Files, func(f FileReport) bool { return f.ZoneAssumed }) {
		lines[0] += " (the file names no zone)"
	}
	if gap := r.LongestGap; r.Gaps > 0 {
		lines = append(lines, fmt.Sprintf("%s; the longest lacks %s between %s and %s",
			plural(r.Gaps, "gap"), plural(gap.Missing, "bar"), gap.After.Format(layout), gap.Before.Format(layout)))
	} else {
		lines = append(lines, "No gaps")
	}
	if r.Duplicates > 0 {
		lines = append(lines, "Merged "+plural(r.Duplicates, "repeated row"))
	}
	if r.Conflicts > 0 {
		lines = append(lines, "Dropped "+plural(r.Conflicts, "conflicting row"))
	}
	for _, file := range r.Files {
		lines = append(lines, file.lines()...)
	}
	if len(r.Unread) > 0 {
		lines = append(lines, "Not read: "+listSome(r.Unread, len(r.Unread)))
	}
	return strings.Join(lines, "\n")
}

func (r FileReport) lines() []string {
	facts := []string{fmt.Sprintf("%s: %s from line %d", r.Name, plural(r.Rows, "row"), r.FirstLine)}
	if r.Ticker != "" {
		facts = append(facts, "symbol "+r.Ticker)
	}
	if r.DayOrder != "" {
		facts = append(facts, string(r.DayOrder)+" dates")
	}
	facts = append(facts, "decimal "+string(r.Decimal))
	if r.Unsorted {
		facts = append(facts, "sorted by time")
	}

	var columns []string
	for _, column := range r.Columns {
		text := fmt.Sprintf("%s %d", column.Role, column.Number)
		if column.Heading != "" && !strings.EqualFold(column.Heading, column.Role) {
			text += " " + quote(column.Heading)
		}
		columns = append(columns, text)
	}
	if !slices.ContainsFunc(r.Columns, func(c Column) bool { return c.Role == roleNames[roleVolume] }) {
		columns = append(columns, "no volume")
	}
	lines := []string{strings.Join(facts, ", "), "  Columns: " + strings.Join(columns, ", ")}

	if r.SkippedCount > 0 {
		var skipped []string
		for _, s := range r.Skipped {
			skipped = append(skipped, fmt.Sprintf("line %d (%s)", s.Line, s.Reason))
		}
		lines = append(lines, fmt.Sprintf("  Skipped %s:\n    %s", plural(r.SkippedCount, "line"), joinSome(skipped, r.SkippedCount, "\n    ")))
	}
	if r.Completed > 0 {
		lines = append(lines, fmt.Sprintf("  Open, high or low filled in from the other prices in %s", plural(r.Completed, "bar")))
	}
	if r.OutOfRange > 0 {
		var numbers []string
		for _, line := range r.OutOfRangeLines {
			numbers = append(numbers, strconv.Itoa(line))
		}
		lines = append(lines, fmt.Sprintf("  Open or close outside high and low, kept as written, in %s: line %s",
			plural(r.OutOfRange, "bar"), listSome(numbers, r.OutOfRange)))
	}
	return lines
}

// listSome joins the first few of a number of items.
func listSome(items []string, total int) string { return joinSome(items, total, ", ") }

func joinSome(items []string, total int, separator string) string {
	const shown = 10
	if total <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:min(shown, len(items))], separator), total-shown)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
