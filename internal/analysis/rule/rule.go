// Package rule is the language of alerts, triggers, scans and backtests:
//
//	crossover(sma(10), sma(20)) and rsi(14) < 70
//
// The expr library reads the text. Its tree is then turned into operations on whole columns, so a
// rule can only do what is listed here: it cannot loop, and it cannot see a later bar.
package rule

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"wick/internal/market"
)

// The limits of a rule.
const (
	MaxLength     = 1000
	maxParts      = 200
	maxIndicators = 20
	maxLookback   = 5000
	// maxWarmup bounds the history that a rule can ask a venue for.
	maxWarmup = 20_000
)

// Example is a rule to show where one is asked for.
const Example = "crossover(sma(10), sma(20)) and rsi(14) < 70"

// Rule is a checked condition. It never changes, so goroutines may share it.
type Rule struct {
	text string
	root *node
	// nodes holds every part once, each after its inputs. A node's id is its place here.
	nodes []*node
}

// Compile checks a rule. A mistake in it is an *Error.
func Compile(text string) (*Rule, error) { return CompileWith(text, nil) }

// CompileWith is Compile with names, in lower case, that stand for numbers: "sma(fast)".
func CompileWith(text string, numbers map[string]float64) (*Rule, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, &Error{Line: 1, Column: 1, Message: "the rule is empty; write one like " + Example}
	}
	if utf8.RuneCountInString(text) > MaxLength {
		return nil, errorAt(text, MaxLength, fmt.Sprintf("a rule has at most %d characters; shorten it", MaxLength))
	}
	tree, err := parser.Parse(strings.ToLower(text))
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, syntaxError(text, syntax)
	} else if err != nil {
		return nil, errorAt(text, 0, err.Error())
	}
	c := compiler{Rule: &Rule{text: text}, numbers: numbers, studies: map[string]*node{}}
	if c.root, err = c.condition(tree.Node); err != nil {
		return nil, err
	}
	return c.Rule, nil
}

// String returns the rule as it was written.
func (r *Rule) String() string { return r.text }

// Warmup returns how many bars must come before the first one to be judged.
func (r *Rule) Warmup(interval market.Interval) int {
	needs := make([]int, len(r.nodes))
	for id, n := range r.nodes {
		for _, input := range n.inputs {
			needs[id] = max(needs[id], needs[input.id])
		}
		needs[id] += n.back + n.spec.Warmup(interval)
	}
	return min(needs[r.root.id], maxWarmup)
}

// Bars returns how many bars to load in order to judge the newest count. Unlike Warmup, it reaches back to the anchor of an anchored VWAP.
func (r *Rule) Bars(count int, interval market.Interval, now time.Time) int {
	before := r.Warmup(interval)
	for _, n := range r.nodes {
		if anchor, anchored := n.spec.Anchor(); anchored {
			before = max(before, int((now.UnixMilli()-anchor)/interval.Duration().Milliseconds())+2)
		}
	}
	return count + min(before, maxWarmup)
}

// Signals reports for each bar whether the rule holds. It does not where a value that it needs is missing.
func (r *Rule) Signals(series *market.Series) []bool { return r.Evaluator().Signals(series) }

// At reports whether the rule holds at bar i. To follow a live series, keep an Evaluator.
func (r *Rule) At(series *market.Series, i int) bool {
	holds, _ := r.Evaluator().At(series, i)
	return holds
}
