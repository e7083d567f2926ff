package trace_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/agent/trace"
)

// The answers in testdata were written and labelled by a model. Each starts with
// "=== venue", and has slots that are filled from seeded bars:
//
//	{h120}            a true figure, by its name in scene.values
//	{hi-lo} {now%lo}  one calculated from two: difference, change in percent, or midpoint with ~
//	{?}               an invented price, anywhere in the range of the bars
//	{!h120}           a real price, given for the wrong bar, which counts as invented
//	{@h120 Jan 2}     a value's time in UTC, or with @@ in the trader's zone
//
// A figure may be followed by a format: .2 (decimals), s3 (significant digits),
// k, M or B, raw (no separators), + (always signed) and abs.
var (
	slot        = regexp.MustCompile(`\{([^} ]+) ?([^}]*)\}`)
	calculation = regexp.MustCompile(`^(\w+)([-%~])(\w+)$`)
	thousands   = regexp.MustCompile(`^(\d+)(\d{3})`)
)

type label struct {
	start, end           int
	invented, calculated bool
	known
}

func (s *scene) fill(t *testing.T, template string, random *rand.Rand) (answer string, labels []label) {
	lookUp := func(name string) known {
		value, ok := s.values[name]
		if !ok {
			t.Fatalf("no value %q", name)
		}
		return value
	}
	done := 0
	for _, at := range slot.FindAllStringSubmatchIndex(template, -1) {
		name, format := template[at[2]:at[3]], template[at[4]:at[5]]
		answer, done = answer+template[done:at[0]], at[1]
		l := label{start: len(answer)}
		switch parts := calculation.FindStringSubmatch(name); {
		case strings.HasPrefix(name, "@@"):
			answer += lookUp(name[2:]).time.In(traderZone).Format(format)
			continue
		case name[0] == '@':
			answer += lookUp(name[1:]).time.Format(format)
			continue
		case name == "?":
			l.invented, l.value = true, lookUp("lo").value+random.Float64()*(lookUp("hi").value-lookUp("lo").value)
		case name[0] == '!':
			l.invented, l.known = true, lookUp(name[1:])
		case parts != nil:
			a, b := lookUp(parts[1]).value, lookUp(parts[3]).value
			l.calculated, l.value = true, map[string]float64{"-": a - b, "%": (a - b) / b * 100, "~": (a + b) / 2}[parts[2]]
		default:
			l.known = lookUp(name)
		}
		answer += write(l.value, s.digits, format)
		l.end = len(answer)
		labels = append(labels, l)
	}
	return answer + template[done:], labels
}

func write(value float64, decimals int, format string) string {
	sign, suffix, separate := "", "", true
	if value < 0 {
		sign, value = "-", -value
	}
	for option := range strings.FieldsSeq(format) {
		count, _ := strconv.Atoi(option[1:])
		switch option[0] {
		case '.':
			decimals = count
		case 's':
			decimals = count - 1 - int(math.Floor(math.Log10(max(value, 1e-12))))
			value, decimals = math.Round(value*math.Pow10(decimals))/math.Pow10(decimals), max(decimals, 0)
		case 'k', 'K', 'M', 'B':
			value, suffix = value/map[byte]float64{'k': 1e3, 'K': 1e3, 'M': 1e6, 'B': 1e9}[option[0]], option
		case 'r':
			separate = false
		case '+':
			sign = (sign + "+")[:1]
		case 'a':
			sign = ""
		}
	}
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	for separate && thousands.MatchString(text) {
		text = thousands.ReplaceAllString(text, "$1,$2")
	}
	return sign + text + suffix
}

type score struct {
	answers, invented, inventedLinked, inventedMarked int
	real, notFound, linked, barLinks, rightBar, stray int
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (s score) String() string {
	return fmt.Sprintf("%d answers; %d invented figures: %.1f%% get no link, %.1f%% are marked not found; %d true figures: %.1f%% are marked not found, "+
		"%.1f%% get a link; of %d links from a bar's value %.1f%% go to the right bar; %d other numbers were taken for figures",
		s.answers, s.invented, 100-percent(s.inventedLinked, s.invented), percent(s.inventedMarked, s.invented), s.real, percent(s.notFound, s.real),
		percent(s.linked, s.real), s.barLinks, percent(s.rightBar, s.barLinks), s.stray)
}

// count scores one answer, and returns its faults.
func (s *score) count(answer string, labels []label, figures []trace.Figure) (faults []string) {
	fault := func(what string, l label, figure trace.Figure) {
		faults = append(faults, fmt.Sprintf("%s: %q %s%s", what, answer[max(0, l.start-45):min(len(answer), l.end+20)], figure.Field, figure.Note))
	}
	add := func(counter *int, when bool) bool {
		if when {
			*counter++
		}
		return when
	}
	labelled := map[int]bool{}
	for _, l := range labels {
		var figure trace.Figure
		for _, f := range figures {
			if f.Start < l.end && f.End > l.start {
				figure, labelled[f.Start] = f, true
			}
		}
		linked := figure.Status == trace.Traced || figure.Status == trace.Derived
		if add(&s.invented, l.invented) {
			add(&s.inventedMarked, figure.Status == trace.NotFound)
			if add(&s.inventedLinked, linked) {
				fault("invented but linked", l, figure)
			}
			continue
		}
		s.real++
		if add(&s.notFound, figure.Status == trace.NotFound) {
			fault("true but not found", l, figure)
		} else if !add(&s.linked, linked) {
			fault("true but "+string(figure.Status)+" unlinked", l, figure)
		}
		if add(&s.barLinks, linked && !l.time.IsZero()) && !add(&s.rightBar, l.isAt(figure)) {
			fault("wrong bar", l, figure)
		}
	}
	for _, f := range figures {
		if add(&s.stray, !labelled[f.Start]) {
			fault("no figure", label{start: f.Start, end: f.End}, f)
		}
	}
	return faults
}

// isAt also accepts the very same value from a source that has no bars, such as the ticker.
func (l label) isAt(figure trace.Figure) bool {
	value, _ := strconv.ParseFloat(figure.Value, 64)
	return figure.Time.Equal(l.time) || figure.Time.Equal(time.Time{}) && value == l.value
}

// The "later" answers were written after the matching had been tuned on the others.
// Set TRACE_FAULTS=1 to list what went wrong.
func TestModelLabelledAnswers(t *testing.T) {
	const seeds = 5
	var all score
	for _, set := range []string{"tuning", "later"} {
		content, err := os.ReadFile("testdata/" + set + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		var part score
		for seed := range uint64(seeds) {
			random, scenes := rand.New(rand.NewPCG(seed, 1)), map[string]*scene{}
			for _, entry := range strings.Split(string(content), "=== ")[1:] {
				name, template, _ := strings.Cut(entry, "\n")
				if scenes[name] == nil {
					scenes[name] = newScene(venues[name], 500, random)
				}
				answer, labels := scenes[name].fill(t, template, random)
				figures := trace.Figures(answer, scenes[name].sources, traderZone)
				all.count(answer, labels, figures)
				if faults := part.count(answer, labels, figures); faults != nil && os.Getenv("TRACE_FAULTS") != "" {
					t.Log(name, "\n"+strings.Join(faults, "\n"))
				}
				if seed == 0 {
					part.answers, all.answers = part.answers+1, all.answers+1
				}
			}
		}
		t.Logf("%s, on %d sets of bars: %v", set, seeds, part)
	}
	t.Logf("all: %v", all)
	if all.answers < 100 || percent(all.inventedLinked, all.invented) > 5 || percent(all.notFound, all.real) > 2 {
		t.Error("want 100 answers, with no link for 95% of invented figures and at most 2% of true ones not found")
	}
	// Linking nothing would meet the bounds above.
	if percent(all.linked, all.real) < 80 || percent(all.rightBar, all.barLinks) < 97 {
		t.Error("want a link for 80% of true figures, and 97% of links on the right bar")
	}
}
