package rule

import "math"

// A condition is 1 where it holds and 0 where it does not. Like a number, it is a gap where it is unknown.
var gap = math.NaN()

// An operation fills out from its inputs. They are as long as out, plus the node's reach back.
type operation func(out, a, b []float64)

// each makes an operation of a formula. It is inlined, so the loop makes no calls.
func each(out, a, b []float64, formula func(a, b float64) float64) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = formula(a[i], b[i])
	}
}

// verdict turns the two sides of a test into a condition. With a gap in the test, neither side is true.
func verdict(yes, no bool) float64 {
	if no {
		return 0
	}
	if yes {
		return 1
	}
	return gap
}

func above(out, a, b []float64) {
	each(out, a, b, func(a, b float64) float64 { return verdict(a > b, a <= b) })
}

func atLeast(out, a, b []float64) {
	each(out, a, b, func(a, b float64) float64 { return verdict(a >= b, a < b) })
}

func equal(out, a, b []float64) {
	each(out, a, b, func(a, b float64) float64 { return verdict(a == b, a < b || a > b) })
}

func unequal(out, a, b []float64) {
	each(out, a, b, func(a, b float64) float64 { return verdict(a < b || a > b, a == b) })
}

func both(out, a, b []float64) {
	each(out, a, b, func(a, b float64) float64 { return verdict(a+b == 2, a == 0 || b == 0) })
}

func either(out, a, b []float64) {
	each(out, a, b, func(a, b float64) float64 { return verdict(a == 1 || b == 1, a+b == 0) })
}

func add(out, a, b []float64) { each(out, a, b, func(a, b float64) float64 { return a + b }) }

func subtract(out, a, b []float64) { each(out, a, b, func(a, b float64) float64 { return a - b }) }

func multiply(out, a, b []float64) { each(out, a, b, func(a, b float64) float64 { return a * b }) }

func divide(out, a, b []float64) {
	each(out, a, b, func(a, b float64) float64 {
		if b == 0 {
			return gap
		}
		return a / b
	})
}

func least(out, a, b []float64) { each(out, a, b, func(a, b float64) float64 { return min(a, b) }) }

func most(out, a, b []float64) { each(out, a, b, func(a, b float64) float64 { return max(a, b) }) }

func size(out, a, _ []float64) { each(out, a, a, func(a, _ float64) float64 { return math.Abs(a) }) }

func change(out, a, _ []float64) { subtract(out, a[len(a)-len(out):], a) }

func whicheverExists(out, a, b []float64) {
	each(out, a, b, func(a, b float64) float64 {
		if math.IsNaN(a) {
			return b
		}
		return a
	})
}

// crossover holds where a is above b and was not on the bar before. Its inputs begin one bar early.
func crossover(out, a, b []float64) {
	a, b = a[:len(out)+1], b[:len(out)+1]
	before := a[0] - b[0]
	for i := range out {
		now := a[i+1] - b[i+1]
		out[i], before = verdict(now > 0 && before <= 0, now <= 0 || before > 0), now
	}
}

func swapped(do operation) operation { return func(out, a, b []float64) { do(out, b, a) } }

func cross(out, a, b []float64) {
	under := make([]float64, len(out))
	crossover(out, a, b)
	crossover(under, b, a)
	either(out, out, under)
}

// signature says what an operator or function takes and gives.
type signature struct {
	do              operation
	inputs          int
	takesConditions bool
	givesCondition  bool
	back            int
}

func arithmetic(do operation) signature { return signature{do: do, inputs: 2} }
func comparison(do operation) signature { return signature{do: do, inputs: 2, givesCondition: true} }
func logic(do operation) signature      { return signature{do, 2, true, true, 0} }
func crossing(do operation) signature   { return signature{do, 2, false, true, 1} }

var operators = map[string]signature{
	"+": arithmetic(add), "-": arithmetic(subtract), "*": arithmetic(multiply), "/": arithmetic(divide),
	">": comparison(above), "<": comparison(swapped(above)), ">=": comparison(atLeast), "<=": comparison(swapped(atLeast)),
	"==": comparison(equal), "!=": comparison(unequal),
	"and": logic(both), "&&": logic(both), "or": logic(either), "||": logic(either),
}

var functions = map[string]signature{
	"crossover": crossing(crossover), "crossunder": crossing(swapped(crossover)), "cross": crossing(cross),
	"min": arithmetic(least), "max": arithmetic(most), "abs": {do: size, inputs: 1},
}
