package rule

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"wick/internal/analysis/indicator"
	"wick/internal/spelling"
)

type kind int

const (
	constant kind = iota
	// price is a column of the bars.
	price
	// study runs an indicator, over its input if it has one. Only output nodes read it.
	study
	output
	// earlier is its input, some bars back.
	earlier
	computed
)

// node is one part of a rule.
type node struct {
	id          int
	kind        kind
	isCondition bool
	inputs      []*node
	// back is how many bars before its own the node reads its inputs.
	back int
	// name labels a price or an output.
	name   string
	value  float64
	spec   indicator.Spec
	column int
	do     operation
}

type compiler struct {
	*Rule
	numbers map[string]float64
	// studies lets the outputs of one indicator share its work.
	studies map[string]*node
}

func (c *compiler) add(n node) *node {
	n.id = len(c.nodes)
	c.nodes = append(c.nodes, &n)
	return &n
}

func (c *compiler) fail(at ast.Node, format string, args ...any) error {
	return errorAt(c.text, at.Location().From, fmt.Sprintf(format, args...))
}

func (c *compiler) condition(tree ast.Node) (*node, error) { return c.expect(tree, true) }

func (c *compiler) expect(tree ast.Node, condition bool) (*node, error) {
	n, err := c.compile(tree)
	switch {
	case err != nil:
		return nil, err
	case condition && !n.isCondition:
		return nil, c.fail(tree, "this is a number where a condition is needed; compare it with something, as in rsi(14) < 30")
	case !condition && n.isCondition:
		return nil, c.fail(tree, `this is a condition where a number is needed; join conditions with "and" or "or"`)
	}
	return n, nil
}

func (c *compiler) compile(tree ast.Node) (*node, error) {
	if len(c.nodes) > maxParts {
		return nil, c.fail(tree, "a rule has at most %d parts; simplify it", maxParts)
	}
	if value, ok := c.number(tree); ok {
		return c.add(node{value: value}), nil
	}
	switch t := tree.(type) {
	case *ast.BoolNode:
		return c.add(node{value: verdict(t.Value, !t.Value), isCondition: true}), nil
	case *ast.IdentifierNode:
		return c.name(t)
	case *ast.UnaryNode:
		return c.unary(t)
	case *ast.BinaryNode:
		if operator, ok := operators[t.Operator]; ok {
			return c.apply(operator, t.Left, t.Right)
		}
		return nil, c.fail(t, "rules have no %s; use + - * / < <= > >= == != and or not", t.Operator)
	case *ast.MemberNode:
		return c.member(t)
	case *ast.CallNode, *ast.BuiltinNode:
		return c.call(t)
	}
	return nil, c.fail(tree, "rules hold only numbers, prices, indicators and comparisons, like %s", Example)
}

// number reads a number that is written out or named.
func (c *compiler) number(tree ast.Node) (float64, bool) {
	switch t := tree.(type) {
	case *ast.IntegerNode:
		return float64(t.Value), true
	case *ast.FloatNode:
		return t.Value, true
	case *ast.IdentifierNode:
		value, named := c.numbers[t.Value]
		return value, named
	case *ast.UnaryNode:
		value, ok := c.number(t.Node)
		return -value, ok && t.Operator == "-"
	}
	return 0, false
}

var (
	prices = []string{"open", "high", "low", "close", "volume"}
	blends = map[string][]string{
		"price": {"close"}, "hl2": {"high", "low"}, "hlc3": {"high", "low", "close"},
		"ohlc4": {"open", "high", "low", "close"}, "hlcc4": {"high", "low", "close", "close"},
	}
)

func (c *compiler) price(name string) *node {
	return c.add(node{kind: price, name: name, column: slices.Index(prices, name)})
}

func (c *compiler) combine(do operation, inputs ...*node) *node {
	return c.add(node{kind: computed, do: do, inputs: inputs})
}

func (c *compiler) name(t *ast.IdentifierNode) (*node, error) {
	if slices.Contains(prices, t.Value) {
		return c.price(t.Value), nil
	}
	parts, isBlend := blends[t.Value]
	if !isBlend {
		return c.call(t)
	}
	sum := c.price(parts[0])
	for _, part := range parts[1:] {
		sum = c.combine(add, sum, c.price(part))
	}
	return c.combine(divide, sum, c.add(node{value: float64(len(parts))})), nil
}

func (c *compiler) unary(t *ast.UnaryNode) (*node, error) {
	negation := t.Operator == "not" || t.Operator == "!"
	input, err := c.expect(t.Node, negation)
	if err != nil && negation {
		if _, inner := c.compile(t.Node); inner == nil {
			err = c.fail(t, "not needs a condition in brackets, as in not (close > open)")
		}
	}
	if err != nil || t.Operator == "+" {
		return input, err
	}
	// A negation is 1 - x, and a minus 0 - x.
	n := c.combine(subtract, c.add(node{value: verdict(negation, !negation)}), input)
	n.isCondition = negation
	return n, nil
}

func (c *compiler) apply(s signature, arguments ...ast.Node) (*node, error) {
	n := node{kind: computed, do: s.do, isCondition: s.givesCondition, back: s.back}
	for _, argument := range arguments {
		input, err := c.expect(argument, s.takesConditions)
		if err != nil {
			return nil, err
		}
		n.inputs = append(n.inputs, input)
	}
	return c.add(n), nil
}

// member compiles macd.signal and close[1].
func (c *compiler) member(t *ast.MemberNode) (*node, error) {
	if output, named := t.Property.(*ast.StringNode); named {
		return c.indicator(t.Node, output)
	}
	bars, err := c.bars(t.Property, 0)
	if err != nil {
		return nil, err
	}
	input, err := c.compile(t.Node)
	if err != nil {
		return nil, err
	}
	return c.earlier(input, bars), nil
}

func (c *compiler) earlier(input *node, bars int) *node {
	return c.add(node{kind: earlier, inputs: []*node{input}, back: bars, isCondition: input.isCondition})
}

func (c *compiler) bars(tree ast.Node, fewest float64) (int, error) {
	count, ok := c.number(tree)
	if !ok || count < fewest || count > maxLookback || count != math.Trunc(count) {
		return 0, c.fail(tree, "give a whole number of bars from %v to %d; a rule can only look back", fewest, maxLookback)
	}
	return int(count), nil
}

// callOf returns the name and arguments of a call. A bare name is a call without arguments.
func callOf(tree ast.Node) (name string, at ast.Node, arguments []ast.Node) {
	switch t := tree.(type) {
	case *ast.IdentifierNode:
		return t.Value, t, nil
	case *ast.BuiltinNode:
		return t.Name, t, t.Arguments
	case *ast.CallNode:
		if callee, ok := t.Callee.(*ast.IdentifierNode); ok {
			return callee.Value, callee, t.Arguments
		}
	}
	return "", tree, nil
}

func (c *compiler) call(tree ast.Node) (*node, error) {
	name, at, arguments := callOf(tree)
	if function, ok := functions[name]; ok {
		if len(arguments) != function.inputs {
			return nil, c.fail(at, "write %s%s", name, []string{"(x)", "(a, b)"}[function.inputs-1])
		}
		return c.apply(function, arguments...)
	}
	if slices.Contains(windows, name) {
		return c.window(name, at, arguments)
	}
	return c.indicator(tree, nil)
}

func (c *compiler) unknown(name string, at ast.Node) error {
	if name == "" {
		return c.fail(at, "only an indicator has arguments and outputs, as in macd(12,26,9).signal[1]")
	}
	if _, isBlend := blends[name]; isBlend || slices.Contains(prices, name) {
		return c.fail(at, "%s takes no arguments and has no outputs; for the bar before, write %s[1]", name, name)
	}
	known := slices.Concat(prices, slices.Sorted(maps.Keys(functions)), windows, slices.Sorted(maps.Keys(c.numbers)))
	for _, definition := range indicator.All() {
		known = append(known, definition.Name)
	}
	return c.fail(at, "%v", spelling.Unknown("name", name, known))
}
