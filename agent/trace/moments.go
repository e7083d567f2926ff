package trace

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// moment is a time as an answer names it. What it leaves out is zero.
type moment struct {
	start, end       int
	year, month, day int
	weekday          string // its first three letters
	daysAgo          int    // 1 for "today", 2 for "yesterday"
	hasClock         bool
	clock            time.Duration // since midnight
	utc              bool
	newest           bool // "the last candle"
	bound            bool // it begins or ends a period, as in "since May 14"
}

const monthName = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`

// momentForms are tried in order, each on what the earlier ones have left.
var momentForms = []struct {
	pattern *regexp.Regexp
	read    func(groups []string) moment
}{
	{regexp.MustCompile(`\b(\d{4})(?:-|‑|/)(\d\d)(?:-|‑|/)(\d\d)t?`), func(g []string) moment {
		return moment{year: atoi(g[1]), month: atoi(g[2]), day: atoi(g[3])}
	}},
	{regexp.MustCompile(`\b([01]?\d|2[0-3])(?::([0-5]\d)(?::\d\d(?:\.\d+)?)?(?: ?([ap])\.?m\b)?| ?([ap])\.?m\b)(z\b|\s?(?:utc|gmt)\b)?([-+]\d\d?(?::\d\d)?\b)?`), func(g []string) moment {
		hour := atoi(g[1])
		if half := g[3] + g[4]; half != "" {
			hour = hour%12 + 12*strings.Count(half, "p")
		}
		return moment{hasClock: true, clock: time.Duration(hour*60+atoi(g[2])) * time.Minute, utc: g[5] != "" && g[6] == ""}
	}},
	{regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th)?(?: of)?[ \x{202f}\x{a0}]` + monthName + `(?:,? (20\d\d)\b)?`), func(g []string) moment {
		return moment{day: atoi(g[1]), month: monthNumber(g[2]), year: atoi(g[3])}
	}},
	{regexp.MustCompile(`\b` + monthName + `[ \x{202f}\x{a0}](?:(20\d\d)|(\d\d?)(?:st|nd|rd|th)?((?:-|–)\d\d?)?(?:,? (20\d\d))?)\b`), func(g []string) moment {
		return moment{month: monthNumber(g[1]), day: atoi(g[3]), year: atoi(g[2] + g[5]), bound: g[4] != ""}
	}},
	{regexp.MustCompile(`\b(0?[1-9]|1[0-2])/(\d\d?)(?:/(?:20)?\d\d)?\b`), func(g []string) moment {
		return moment{month: atoi(g[1]), day: atoi(g[2]), bound: true} // the order is a guess
	}},
	{regexp.MustCompile(`\bthe (\d\d?)(?:st|nd|rd|th)\b`), func(g []string) moment { return moment{day: atoi(g[1])} }},
	{regexp.MustCompile(`\b(?:(mon|tue|wed|thu|fri|sat|sun)(?:s|nes|rs|ur)?day|(today)|(yesterday)|(?:last|latest|current|newest|recent|forming) (?:\w+ )?(bar|candle))\b`), func(g []string) moment {
		return moment{weekday: g[1], daysAgo: min(len(g[2]), 1) + min(len(g[3]), 2), newest: g[4] != "", bound: g[2] != ""}
	}},
}

var boundWords = regexp.MustCompile(`(?:\b(?:since|from|to|until|through|after|before|between|and|by)|–|→) +(?:the )?$`)

// takeMoments finds the times in a text and blanks them, so that their digits are not read as figures.
func takeMoments(lower []byte) (moments []moment) {
	var pieces []moment
	original := string(lower)
	for _, form := range momentForms {
		text := string(lower)
		for _, at := range form.pattern.FindAllStringSubmatchIndex(text, -1) {
			if insideFigure(text, at[0], at[1]) {
				continue
			}
			groups := make([]string, len(at)/2)
			for i := range groups {
				groups[i] = group(text, at, i)
			}
			piece := form.read(groups)
			piece.start, piece.end = at[0], at[1]
			piece.bound = piece.bound || boundWords.MatchString(original[max(0, at[0]-16):at[0]])
			pieces = append(pieces, piece)
			blank(lower[at[0]:at[1]])
		}
	}
	slices.SortFunc(pieces, func(a, b moment) int { return a.start - b.start })
	for _, piece := range pieces {
		if n := len(moments) - 1; n >= 0 && moments[n].joins(piece, original[moments[n].end:max(piece.start, moments[n].end)]) {
			moments[n] = moments[n].with(piece)
		} else {
			moments = append(moments, piece)
		}
	}
	return moments
}

// insideFigure tells the "12 may" of "229.12 may hold" from a date.
func insideFigure(text string, start, end int) bool {
	return start > 1 && strings.Contains(".,", text[start-1:start]) && isDigit(text[start-2]) ||
		end+1 < len(text) && strings.Contains(".,", text[end:end+1]) && isDigit(text[end+1])
}

var joiningWords = regexp.MustCompile(`^[ ,(|]*(?:(?:bar|candle) )?(?:(?:at|on|around|of|'s) +)?$`)

// joins reports whether two pieces make one time, as "09:00" and "May 14" do in "the 09:00 candle on May 14".
func (m moment) joins(next moment, gap string) bool {
	return (!m.hasClock || !next.hasClock) && (m.day == 0 || next.day == 0) && joiningWords.MatchString(gap)
}

func (m moment) with(other moment) moment {
	m.end, m.year, m.month, m.day = max(m.end, other.end), cmp.Or(m.year, other.year), cmp.Or(m.month, other.month), cmp.Or(m.day, other.day)
	m.weekday, m.daysAgo = cmp.Or(m.weekday, other.weekday), cmp.Or(m.daysAgo, other.daysAgo)
	if !m.hasClock {
		m.hasClock, m.clock, m.utc = other.hasClock, other.clock, other.utc
	}
	return m
}

// covers reports whether a fact's bar is at the moment, read in a zone. The data's newest time stands for now.
func (m moment) covers(f *field, fact *fact, zone *time.Location, now time.Time) bool {
	switch {
	case m.newest:
		return fact.last || f.alone && (fact.time.IsZero() || fact.time.Equal(now))
	case fact.time.IsZero():
		return f.alone
	}
	at := fact.time // a daily bar is written with its trading day
	if f.interval < day {
		at, now = at.In(zone), now.In(zone)
		hour, minute, _ := at.Clock()
		if late := m.clock - time.Duration(hour*60+minute)*time.Minute; m.hasClock && (late < 0 || late >= max(f.interval, time.Minute)) {
			return false
		}
	}
	if m.daysAgo > 0 && m.day == 0 {
		then := now.AddDate(0, 0, 1-m.daysAgo)
		return at.Year() == then.Year() && at.YearDay() == then.YearDay()
	}
	year, month, date := at.Date()
	fits := func(named, actual int) bool { return named == 0 || named == actual }
	return fits(m.year, year) && fits(m.month, int(month)) && fits(m.day, date) &&
		(m.day > 0 || m.weekday == "" || strings.EqualFold(m.weekday, at.Weekday().String()[:3]))
}

func monthNumber(name string) int {
	return strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4 + 1
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // 0 for a group that did not take part
	return n
}
