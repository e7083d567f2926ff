// Package backtest trades entry and exit rules over past bars, on the paper account's own fill engine and ledger.
//
// It is long only and all in. A signal comes at a bar's close, and is filled at the next bar's open.
package backtest

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/analysis/rule"
	"wick/internal/market"
	"wick/internal/trading/engine"
)

// The values of arguments that are left out.
const (
	DefaultCash     = "10000"
	DefaultFee      = "0.1%"
	DefaultSlippage = "0%"
	DefaultHoldOut  = "30%"
	// DefaultBars is how many of a symbol's bars are tested. A file is tested whole.
	DefaultBars = 2000
)

// Args describe a backtest as people and models write it.
type Args struct {
	Entry    string `json:"entry" jsonschema:"a rule, such as crossover(sma(10), sma(20)) and rsi(14) < 70"`
	Exit     string `json:"exit,omitempty" jsonschema:"a rule, such as crossunder(close, ema(50))"`
	Cash     string `json:"cash,omitempty" jsonschema:"default 10000"`
	Fee      string `json:"fee,omitempty" jsonschema:"default 0.1%"`
	Slippage string `json:"slippage,omitempty" jsonschema:"default 0%"`
	Stop     string `json:"stop,omitempty" jsonschema:"such as 3%"`
	Target   string `json:"target,omitempty" jsonschema:"such as 6%"`
	Step     string `json:"step,omitempty" jsonschema:"unit of quantity"`
	Sweep    string `json:"sweep,omitempty" jsonschema:"values to try for names used in the rules, such as fast=5:30:5 slow=50,100"`
	HoldOut  string `json:"hold_out,omitempty" jsonschema:"share of bars that a sweep does not choose on; default 30%"`
}

// Test is a checked backtest. With a sweep it has several variants.
type Test struct {
	cash, step decimal.Decimal
	costs      engine.Costs
	holdOut    float64
	sweeps     bool
	variants   []variant
}

// variant is one choice of a sweep's values.
type variant struct {
	label string
	// exit may be nil. Stop and target are percentages, or zero.
	entry, exit  *rule.Rule
	stop, target decimal.Decimal
}

// Check reads the arguments. Its errors name the one that is wrong.
func (a Args) Check() (*Test, error) {
	var f figures
	t := &Test{
		cash: f.amount("cash", cmp.Or(a.Cash, DefaultCash)), step: f.amount("step", a.Step), sweeps: strings.TrimSpace(a.Sweep) != "",
		costs:   engine.Costs{Fee: f.percent("fee", cmp.Or(a.Fee, DefaultFee), 50), Slippage: f.percent("slippage", cmp.Or(a.Slippage, DefaultSlippage), 50)},
		holdOut: f.percent("hold-out", cmp.Or(a.HoldOut, DefaultHoldOut), 90).InexactFloat64() / 100,
	}
	stop, target := f.percent("stop", a.Stop, maxStop), f.percent("target", a.Target, maxTarget)
	choices, err := parseSweep(a.Sweep, a.Entry+" "+a.Exit)
	if err = cmp.Or(f.err, err); err != nil {
		return nil, err
	}
	if t.sweeps && t.holdOut == 0 {
		return nil, errors.New("a sweep always keeps some bars back; give a hold-out above 0%")
	}
	for _, choice := range choices {
		v := variant{label: choice.label, stop: stop, target: target}
		if value, swept := choice.values["stop"]; swept {
			v.stop = f.percent("stop", market.Number(value).String()+"%", maxStop)
		}
		if value, swept := choice.values["target"]; swept {
			v.target = f.percent("target", market.Number(value).String()+"%", maxTarget)
		}
		if v.entry, err = rule.CompileWith(a.Entry, choice.values); err != nil {
			return nil, fmt.Errorf("entry rule: %w", err)
		}
		if strings.TrimSpace(a.Exit) != "" {
			if v.exit, err = rule.CompileWith(a.Exit, choice.values); err != nil {
				return nil, fmt.Errorf("exit rule: %w", err)
			}
		} else if v.stop.IsZero() && v.target.IsZero() {
			return nil, errors.New("nothing would ever close a trade; give an exit rule, a stop or a target")
		}
		t.variants = append(t.variants, v)
	}
	return t, f.err
}

// Bars returns how many bars to load in order to test the newest count, warm-up included.
func (t *Test) Bars(count int, interval market.Interval, now time.Time) (needed int) {
	for _, v := range t.variants {
		if needed = max(needed, v.entry.Bars(count+1, interval, now)); v.exit != nil {
			needed = max(needed, v.exit.Bars(count+1, interval, now))
		}
	}
	return needed
}

// Runs returns how many variants there are.
func (t *Test) Runs() int { return len(t.variants) }

const maxStop, maxTarget = 99, 10_000

// figures reads numbers, and keeps the first mistake.
type figures struct{ err error }

var plainNumber = regexp.MustCompile(`^(\d{1,15}(\.\d{0,18})?|\.\d{1,18})$`)

func (f *figures) amount(name, text string) (value decimal.Decimal) {
	if text = strings.TrimSpace(text); plainNumber.MatchString(text) {
		value = decimal.RequireFromString(text)
	}
	if text != "" && !value.IsPositive() && f.err == nil {
		f.err = fmt.Errorf("%s cannot be %.30q; give a number above zero, with only digits and a point", name, text)
	}
	return value
}

// percent insists on the sign, since 0.001 could mean a share or a percentage.
func (f *figures) percent(name, text string, most int64) (value decimal.Decimal) {
	digits, signed := strings.CutSuffix(strings.ReplaceAll(text, " ", ""), "%")
	readable := plainNumber.MatchString(digits)
	if readable {
		value = decimal.RequireFromString(digits)
	}
	if wrong := !readable || !signed && !value.IsZero() || value.GreaterThan(decimal.NewFromInt(most)); wrong && strings.TrimSpace(text) != "" && f.err == nil {
		f.err = fmt.Errorf("%s cannot be %.30q; give a percentage from 0%% to %d%% with its sign, such as 0.5%%", name, text, most)
	}
	return value
}
