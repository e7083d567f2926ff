package indicator

import (
	"fmt"
	"strings"

	"wick/internal/market"
)

// Spec is an indicator with checked arguments. Specs that mean the same are equal under ==.
// The zero Spec has no definition and no outputs.
type Spec struct {
	definition *Definition
	// joined holds every argument, comma-separated, because a slice is not comparable.
	joined string
}

// With returns the indicator with the given arguments, in the order of Params.
// Those that are empty or left out take their defaults.
func (d *Definition) With(args ...string) (Spec, error) {
	if len(args) > len(d.Params) {
		return Spec{}, fmt.Errorf("too many arguments; use %s", d.Usage())
	}
	checked := make([]string, len(d.Params))
	copy(checked, args)
	for i, param := range d.Params {
		var err error
		if checked[i], err = param.canonical(checked[i]); err != nil {
			return Spec{}, fmt.Errorf("%s: %w", d.Name, err)
		}
	}
	return Spec{d, strings.Join(checked, ",")}, nil
}

// Usage returns the name with its parameters and defaults: "ema(length=20, source=close)".
func (d *Definition) Usage() string {
	params := make([]string, len(d.Params))
	for i, param := range d.Params {
		params[i] = strings.TrimSuffix(param.Name+"="+param.Default, "=")
	}
	return call(d.Name, strings.Join(params, ", "))
}

func call(name, args string) string {
	if args == "" {
		return name
	}
	return name + "(" + args + ")"
}

// Definition returns the indicator that s names, or nil for the zero Spec.
func (s Spec) Definition() *Definition { return s.definition }

// Args returns one argument per parameter.
func (s Spec) Args() []string {
	if s.joined == "" {
		return nil
	}
	return strings.Split(s.joined, ",")
}

// shownArgs leaves out trailing minor arguments that are at their defaults.
func (s Spec) shownArgs() []string {
	args := s.Args()
	for len(args) > 0 {
		last := len(args) - 1
		if param := s.definition.Params[last]; !param.minor || args[last] != param.Default {
			break
		}
		args = args[:last]
	}
	return args
}

// String returns the canonical text, such as "ema(21)", which Parse reads back.
func (s Spec) String() string {
	if s.definition == nil {
		return ""
	}
	return call(s.definition.Name, strings.Join(s.shownArgs(), ","))
}

// Label returns the text for a legend, such as "EMA 21".
func (s Spec) Label() string {
	if s.definition == nil {
		return ""
	}
	return strings.Join(append([]string{s.definition.Short}, s.shownArgs()...), " ")
}

// Columns names each output for CSV and JSON: "ema(21)", or "macd(12,26,9).signal" where there are several.
func (s Spec) Columns() []string {
	if s.definition == nil {
		return nil
	}
	names := make([]string, len(s.definition.Outputs))
	for i, output := range s.definition.Outputs {
		names[i] = s.String()
		if len(names) > 1 {
			names[i] += "." + output.Name
		}
	}
	return names
}

// Shift returns how many bars ahead of its own bar a value is drawn. It is negative for behind.
func (s Spec) Shift(output int) int {
	if s.definition == nil || s.definition.shift == nil {
		return 0
	}
	return s.definition.shift(s.Args(), output)
}

// Warmup returns how many earlier bars a value needs so that it no longer depends, to about
// 1e-9, on where the history began. No count does that for a Cumulative indicator, or for one
// with an Anchor.
func (s Spec) Warmup(interval market.Interval) int {
	if s.definition == nil || s.definition.warmup == nil {
		return 0
	}
	return s.definition.warmup(s.Args(), interval)
}

// Anchor returns the time, in Unix milliseconds, that the history of an anchored indicator must reach back to.
func (s Spec) Anchor() (t int64, anchored bool) {
	args := arguments(s.Args())
	for i := range args {
		if s.definition.Params[i].Kind == Time {
			return args.time(i), true
		}
	}
	return 0, false
}

// MarshalText implements encoding.TextMarshaler.
func (s Spec) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. Like Parse, it refuses empty text.
func (s *Spec) UnmarshalText(text []byte) error {
	spec, err := Parse(string(text))
	if err == nil {
		*s = spec
	}
	return err
}
