package pricefile

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"wick/internal/market/pricefile/cell"
)

// zoneMeanings lists what an abbreviation can stand for. In a heading, "EST" often means New York's clock, summer time included.
var zoneMeanings = map[string][]string{
	"ET": {"America/New_York"}, "CT": {"America/Chicago"}, "PT": {"America/Los_Angeles"}, "MSK": {"Europe/Moscow"},
	"JST": {"Asia/Tokyo"}, "KST": {"Asia/Seoul"}, "HKT": {"Asia/Hong_Kong"}, "SGT": {"Asia/Singapore"},
	"EST": {"America/New_York", "UTC-05:00"}, "EDT": {"America/New_York"}, "PST": {"America/Los_Angeles", "UTC-08:00"},
	"CET": {"Europe/Berlin", "UTC+01:00"}, "CEST": {"Europe/Berlin"}, "MEZ": {"Europe/Berlin", "UTC+01:00"},
	"EET": {"Europe/Athens", "UTC+02:00"}, "AEST": {"Australia/Sydney", "UTC+10:00"},
	"CST": {"America/Chicago", "Asia/Shanghai", "UTC-06:00"}, "IST": {"Asia/Kolkata", "Asia/Jerusalem", "Europe/Dublin"},
}

var (
	// zoneInHeading finds the candidates in "Gmt time", "time_utc", "Time (UTC+2)" and "Date [Asia/Tokyo]".
	zoneInHeading = regexp.MustCompile(`[A-Z][a-z]+/[A-Z][A-Za-z_]+|(?i:UTC|GMT) ?[+-]\d[\d:]*|[A-Za-z]+`)
	// Several countries share these names.
	sharedZoneName = regexp.MustCompile(`\b(?:CST|IST)\b`)
)

// findZone notes the zone that the time's heading names, and asks where it, or one in the stamps, has several meanings.
func (l *layout) findZone(s *sample, given *time.Location) error {
	texts := s.texts(l.time...)
	isClock := func(text []byte) bool { stamp, _ := l.stamps.Read(text); return stamp.HasTimeOfDay() }
	if !slices.ContainsFunc(texts, isClock) {
		return nil // Bare dates read the same in any zone.
	}
	inSummer := func(text []byte) bool { return strings.Contains(string(text), "CDT") }
	for _, text := range texts {
		if name := sharedZoneName.Find(text); name != nil && !slices.ContainsFunc(texts, inSummer) {
			l.stamps.Ignore(string(name))
			return l.chooseZone(given, string(name), "the stamp "+quote(text))
		}
	}
	isFloating := func(text []byte) bool { stamp, ok := l.stamps.Read(text); return ok && stamp.Anchor == cell.Floating }
	if !slices.ContainsFunc(texts, isFloating) {
		return nil
	}
	for _, column := range l.time {
		heading := s.heading(column).text
		for _, word := range zoneInHeading.FindAllString(heading, -1) {
			name := strings.ToUpper(word)
			switch meanings := zoneMeanings[name]; {
			case len(meanings) > 1:
				return l.chooseZone(given, name, "the heading "+quote(heading))
			// "et" is French, too.
			case len(meanings) == 1 && (word == name || len(word) > 2):
				word = meanings[0]
			case !strings.HasPrefix(name, "UTC") && !strings.HasPrefix(name, "GMT") && !strings.Contains(word, "/"):
				continue
			}
			var named Options
			if setZone(&named, strings.ReplaceAll(word, " ", "")) == nil {
				l.zone = named.Zone
				return nil
			}
		}
	}
	return nil
}

// chooseZone takes the trader's zone for the meaning of a name, or asks for it.
func (l *layout) chooseZone(given *time.Location, name, where string) error {
	if l.zone = given; given != nil {
		return nil
	}
	var choices []Choice
	for _, meaning := range zoneMeanings[name] {
		label := meaning
		if !strings.Contains(meaning, "/") {
			label += " all year"
		}
		choices = append(choices, zoneFlag.choice(label, meaning))
	}
	return ask(choices, "%s names %s, which can mean more than one clock. Which zone is meant?", where, name)
}
