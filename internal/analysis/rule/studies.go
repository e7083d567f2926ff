package rule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

	"wick/internal/analysis/indicator"
	"wick/internal/spelling"
)

// indicator compiles one output of an indicator. Without a name it is the first.
func (c *compiler) indicator(tree ast.Node, named *ast.StringNode) (*node, error) {
	name, at, arguments := callOf(tree)
	definition := indicator.Lookup(name)
	if definition == nil || slices.Contains(prices, name) {
		return nil, c.unknown(name, at)
	}
	if len(definition.Outputs) == 0 {
		return nil, c.fail(at, "%s has no value at each bar, so a rule cannot use it", name)
	}
	words, source, err := c.arguments(definition, arguments)
	if err != nil {
		return nil, err
	}
	spec, err := indicator.Parse(definition.Name + "(" + strings.Join(words, ",") + ")")
	if err != nil {
		return nil, c.fail(at, "%v", err)
	}
	running, err := c.study(at, spec, source)
	switch {
	case err != nil:
		return nil, err
	case named == nil && definition.Name == "supertrend":
		// Its two outputs are one line in two colours.
		return c.combine(whicheverExists, c.output(running, 0), c.output(running, 1)), nil
	case named == nil:
		return c.output(running, 0), nil
	}
	var outputs []string
	for column, output := range definition.Outputs {
		if outputs = append(outputs, output.Name); spelling.Key(output.Name) == spelling.Key(named.Value) {
			return c.output(running, column), nil
		}
	}
	return nil, c.fail(named, "%s has no output %.30q; use one of: %s", name, named.Value, strings.Join(outputs, ", "))
}

// arguments returns an indicator's arguments as text, and apart from them any series to run it over, as in sma(volume, 20).
func (c *compiler) arguments(definition *indicator.Definition, arguments []ast.Node) (words []string, source *node, err error) {
	offers := func(word string) bool {
		return slices.ContainsFunc(definition.Params, func(p indicator.Param) bool { return slices.Contains(p.Choices, word) })
	}
	for _, argument := range arguments {
		if value, ok := c.number(argument); ok {
			words = append(words, strconv.FormatFloat(value, 'f', -1, 64))
		} else if text, ok := argument.(*ast.StringNode); ok {
			words = append(words, text.Value)
		} else if word, ok := argument.(*ast.IdentifierNode); ok && offers(word.Value) {
			words = append(words, word.Value)
		} else if input, err := c.expect(argument, false); err != nil {
			return nil, nil, err
		} else if source != nil || !offers("close") || !varies(input) {
			return nil, nil, c.fail(argument, "give a plain number here, or a date in quotes; use %s", definition.Usage())
		} else {
			source = input
		}
	}
	return words, source, nil
}

func varies(n *node) bool {
	return n.kind == price || n.kind == study || slices.ContainsFunc(n.inputs, varies)
}

func (c *compiler) study(at ast.Node, spec indicator.Spec, source *node) (*node, error) {
	key, inputs := spec.String(), []*node(nil)
	if source != nil {
		key, inputs = fmt.Sprint(key, source.id), []*node{source}
	}
	if c.studies[key] == nil {
		if len(c.studies) == maxIndicators {
			return nil, c.fail(at, "a rule has at most %d indicators; simplify it", maxIndicators)
		}
		c.studies[key] = c.add(node{kind: study, spec: spec, inputs: inputs})
	}
	return c.studies[key], nil
}

func (c *compiler) output(running *node, column int) *node {
	n := c.add(node{kind: output, inputs: []*node{running}, column: column})
	// A line that is drawn ahead is read where the chart shows it. One that is drawn behind is not, for that would see the future.
	if shift := running.spec.Shift(column); shift > 0 {
		n = c.earlier(n, shift)
	}
	if running.inputs == nil {
		n.name = running.spec.Columns()[column]
	}
	return n
}

// windows are the functions of a series and a number of bars.
var windows = []string{"highest", "lowest", "change", "within"}

func (c *compiler) window(name string, at ast.Node, arguments []ast.Node) (*node, error) {
	if len(arguments) != 2 {
		return nil, c.fail(at, "write %s(x, bars)", name)
	}
	input, err := c.expect(arguments[0], name == "within")
	if err != nil {
		return nil, err
	}
	bars, err := c.bars(arguments[1], 1)
	if err != nil {
		return nil, err
	}
	if name == "change" {
		return c.add(node{kind: computed, do: change, inputs: []*node{input}, back: bars}), nil
	}
	// The highest and lowest are the sides of a Donchian channel, and a condition held lately if its highest is 1.
	spec, err := indicator.Lookup("donchian").With(strconv.Itoa(bars))
	if err != nil {
		return nil, c.fail(at, "%v", err)
	}
	running, err := c.study(at, spec, input)
	if err != nil {
		return nil, err
	}
	n := c.output(running, map[string]int{"highest": 1, "within": 1, "lowest": 2}[name])
	n.isCondition = input.isCondition
	return n, nil
}
