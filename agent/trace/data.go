package trace

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// field is one column of a table, or one value that stands alone.
type field struct {
	name    string
	terms   []string // the words of its name, as the vocabulary spells them
	length  string   // an indicator's first argument
	percent bool
	alone   bool // not in a table
	origin
	facts []fact
}

// origin is what a field takes from the objects around it.
type origin struct {
	source   string // its ID
	age      int    // 0 for the newest source
	symbol   string
	interval time.Duration
	drawn    bool // by an agent
}

// fact is one number in the data.
type fact struct {
	value float64
	text  string
	time  time.Time
	last  bool // in its table's last row
}

// prominent reports whether a fact is among the few that an answer can cite without saying which bar it means.
func (f *field) prominent(fact *fact) bool {
	return f.alone || fact.last && (f.has("close") || f.has(indicators...))
}

func (f *field) has(terms ...string) bool { return overlap(f.terms, terms) }

// data holds every number that the model was given, the newest source first.
type data struct {
	fields []*field
	newest time.Time
}

func readSources(sources []Source) *data {
	d, everAsked := &data{}, &data{}
	for i, source := range slices.Backward(sources) {
		var asked data
		asked.add(source.Asked, origin{})
		start := len(d.fields)
		d.add(source.Content, origin{source: source.ID, age: len(sources) - 1 - i})
		d.fields = d.fields[:start+len(slices.DeleteFunc(d.fields[start:], asked.isEchoedBy))]
		everAsked.fields = append(everAsked.fields, asked.fields...)
	}
	// Reading the chart back gives the model its own prices again.
	d.fields = slices.DeleteFunc(d.fields, func(f *field) bool { return f.drawn && everAsked.isEchoedBy(f) })
	return d
}

func (d *data) add(content string, from origin) {
	decoder := json.NewDecoder(strings.NewReader(content))
	decoder.UseNumber()
	var object map[string]any
	if decoder.Decode(&object) == nil {
		d.addObject("", object, from)
		content = content[decoder.InputOffset():]
	}
	d.addText("", content, from)
}

// isEchoedBy reports whether a lone value is one of the data's, to the decimals that it is written with.
func (d *data) isEchoedBy(result *field) bool {
	if !result.alone {
		return false
	}
	_, decimals, _ := strings.Cut(result.facts[0].text, ".")
	rounding := math.Pow10(-len(decimals)) / 2
	return slices.ContainsFunc(d.fields, func(f *field) bool {
		return f.alone && math.Abs(f.facts[0].value-result.facts[0].value) <= rounding
	})
}

// These hold counts and names, which a figure could only match by accident.
var ignoredKeys = []string{"id", "symbol", "interval", "period", "indicator", "source", "bars", "bars_merged", "touches", "delayed_minutes", "columns", "rows"}

func (d *data) addObject(name string, object map[string]any, from origin) {
	from.symbol = cmp.Or(stringAt(object, "symbol"), from.symbol)
	from.interval = cmp.Or(parseInterval(stringAt(object, "interval")), from.interval)
	from.drawn = from.drawn || cmp.Or(stringAt(object, "drawn_by"), "trader") != "trader"
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if slices.Contains(ignoredKeys, key) {
			continue
		}
		// A summary's open and close belong to its first and last bar.
		at := parseTime(cmp.Or(stringAt(object, "time"), stringAt(object, "timestamp"), stringAt(object, summaryEnds[key])))
		label := key
		if _, isRatio := parseNumber(key); isRatio {
			label = name + " " + key
		} else if key == "price" && (name == "high" || name == "low") {
			label = name
		}
		d.addValue(label, object[key], at, from)
	}
	columns, _ := object["columns"].([]any)
	rows, _ := object["rows"].([]any)
	if len(columns) == 0 { // a plain list, as the trader's own tools give
		d.addValue(name, rows, time.Time{}, from)
	}
	d.addTable(columns, rows, from)
}

var summaryEnds = map[string]string{"open": "from", "close": "to"}

func (d *data) addValue(name string, value any, at time.Time, from origin) {
	if fact, ok := parseNumber(value); ok {
		fact.time = at
		d.addAlone(name, fact, from)
		return
	}
	switch value := value.(type) {
	case map[string]any:
		d.addObject(name, value, from)
	case []any:
		for _, element := range value {
			d.addValue(name, element, at, from)
		}
	case string:
		if parseTime(value).IsZero() {
			d.addText(name, value, from)
		}
	}
}

func (d *data) addTable(columns, rows []any, from origin) {
	fields := make([]*field, len(columns))
	for i, column := range columns {
		if name, _ := column.(string); name != "time" && !slices.Contains(ignoredKeys, name) {
			fields[i] = d.addField(name, from)
			fields[i].facts = make([]fact, 0, min(len(rows), 1<<20/len(columns)))
		}
	}
	timeColumn := slices.Index(columns, any("time"))
	if slices.Contains(columns, any("bars_merged")) {
		timeColumn = -1 // a merged row does not say which of its bars made the high
	}
	for i, row := range rows {
		cells, _ := row.([]any)
		var at time.Time
		if timeColumn >= 0 && timeColumn < len(cells) {
			stamp, _ := cells[timeColumn].(string)
			at = parseTime(stamp)
			d.noteTime(at)
		}
		for j, cell := range cells[:min(len(cells), len(fields))] {
			if fact, ok := parseNumber(cell); ok && fields[j] != nil {
				fact.time, fact.last = at, i == len(rows)-1
				fields[j].facts = append(fields[j].facts, fact)
			}
		}
	}
}

var (
	assignedName = regexp.MustCompile(`([^\s;]+) = $`)
	// A variable's value is followed by its origin, as in "(1h bars, binance:BTC/USDT, 2026-…)".
	provenance = regexp.MustCompile(`^(?:;[^\n]*?)? \((?:\w+ bars, )?([a-z]+:[^\s,]+), \d{4}-`)
)

func (d *data) addText(name, text string, from origin) {
	if !strings.ContainsAny(text, "0123456789") {
		return
	}
	for _, number := range read(text).numbers {
		from, name := from, name
		if match := provenance.FindStringSubmatch(text[number.end:min(len(text), number.end+4*reach)]); match != nil {
			from.symbol, name = match[1], "price"
		}
		if match := assignedName.FindStringSubmatch(text[max(0, number.start-reach):number.start]); match != nil {
			name = match[1]
		}
		value := number.value
		if number.sign < 0 {
			value = -value
		}
		added := d.addAlone(name, fact{value: value, text: text[number.start:number.end]}, from)
		added.percent = number.percent
	}
}

func (d *data) addAlone(name string, only fact, from origin) *field {
	added := d.addField(name, from)
	added.alone, added.facts = true, []fact{only}
	d.noteTime(only.time)
	return added
}

func (d *data) addField(name string, from origin) *field {
	added := &field{name: name, terms: termsOf(strings.ToLower(name)), origin: from}
	added.percent = added.has("percent")
	if _, arguments, ok := strings.Cut(name, "("); ok {
		added.length = arguments[:len(arguments)-len(strings.TrimLeft(arguments, "0123456789"))]
	}
	d.fields = append(d.fields, added)
	return added
}

func (d *data) noteTime(at time.Time) {
	if at.After(d.newest) {
		d.newest = at
	}
}

func stringAt(object map[string]any, key string) string {
	text, _ := object[key].(string)
	return text
}

// parseNumber also reads strings, which is how exact amounts of money are written.
func parseNumber(value any) (fact, bool) {
	text, _ := value.(string)
	if number, ok := value.(json.Number); ok {
		text = string(number)
	}
	if text == "" || !isDigit(text[len(text)-1]) {
		return fact{}, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return fact{value: number, text: text}, err == nil
}

func parseTime(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, text) // zero if it is none
	return at
}

const day = 24 * time.Hour

var intervalUnits = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day, "M": 30 * day}

func parseInterval(text string) time.Duration {
	unit := strings.TrimLeft(text, "0123456789")
	count, _ := strconv.Atoi(strings.TrimSuffix(text, unit))
	return time.Duration(count) * intervalUnits[unit]
}
