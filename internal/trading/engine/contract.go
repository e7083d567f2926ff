package engine

import (
	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// Contract is a venue's rules for a symbol. A zero rule does not apply.
type Contract struct {
	Symbol   market.Symbol `json:"symbol"`
	Currency string        `json:"currency"`
	// Tick and Step are the units of price and quantity. MinValue is the smallest order, in Currency.
	Tick     decimal.Decimal `json:"tick,omitzero"`
	Step     decimal.Decimal `json:"step,omitzero"`
	MinValue decimal.Decimal `json:"min_value,omitzero"`
}

// ContractOf returns an instrument's rules. Where the venue gives none, the tick is
// the last digit shown, coins trade to eight decimals and everything else in whole units.
func ContractOf(instrument market.Instrument) Contract {
	c := Contract{instrument.Symbol, instrument.Currency, instrument.Tick, instrument.Step, instrument.MinValue}
	if c.Tick.IsZero() {
		c.Tick = decimal.New(1, -int32(instrument.Digits))
	}
	if c.Step.IsZero() {
		if c.Step = one; instrument.Market == market.Crypto {
			c.Step = decimal.New(1, -8)
		}
	}
	return c
}

var one = decimal.NewFromInt(1)

// Digits returns the number of decimals in a price.
func (c Contract) Digits() int { return market.Number(c.Tick.InexactFloat64()).Decimals() }

// Floor rounds a quantity down to the step.
func (c Contract) Floor(quantity decimal.Decimal) decimal.Decimal { return floorTo(quantity, c.Step) }

// Round rounds a price to the nearest tick.
func (c Contract) Round(price decimal.Decimal) decimal.Decimal {
	if c.Tick.IsZero() || price.IsZero() {
		return price
	}
	return decimal.Max(price.DivRound(c.Tick, 0), one).Mul(c.Tick)
}

// roundLimit rounds to the tick that is no worse than the price asked for.
func (c Contract) roundLimit(side Side, price decimal.Decimal) decimal.Decimal {
	below := floorTo(price, c.Tick)
	if side == Sell && !below.Equal(price) {
		return below.Add(c.Tick)
	}
	return below
}

func floorTo(amount, unit decimal.Decimal) decimal.Decimal {
	if unit.IsZero() {
		return amount
	}
	units, _ := amount.QuoRem(unit, 0)
	return units.Mul(unit)
}

// Costs are what trading costs, as percentages of the traded value.
type Costs struct {
	// Fee is charged on every fill.
	Fee decimal.Decimal `json:"fee_percent"`
	// Slippage worsens the price of market and stop orders.
	Slippage decimal.Decimal `json:"slippage_percent"`
}

// DefaultCosts are those of a new paper account.
var DefaultCosts = Costs{Fee: decimal.New(1, -1), Slippage: decimal.New(2, -2)}

func (c Costs) fee(value decimal.Decimal) decimal.Decimal { return percentOf(value, c.Fee) }

func (c Costs) slip(contract Contract, side Side, price decimal.Decimal) decimal.Decimal {
	if c.Slippage.IsZero() {
		return price
	}
	slipped := contract.Round(price.Add(side.signed(percentOf(price, c.Slippage))))
	// Rounding must not turn slippage into a gain.
	if side.sign()*slipped.Cmp(price) < 0 {
		return price
	}
	return slipped
}

// affordable returns the largest quantity that cash pays for, fee included, at a price in dollars.
func (c Costs) affordable(contract Contract, cash, price decimal.Decimal) decimal.Decimal {
	return contract.units(cash, price.Add(c.fee(price)))
}

// units returns how many whole steps fit into an amount, at a cost for each unit.
func (c Contract) units(amount, each decimal.Decimal) decimal.Decimal {
	if !amount.IsPositive() || !each.IsPositive() {
		return decimal.Zero
	}
	if c.Step.IsZero() {
		quantity, _ := amount.QuoRem(each, 18)
		return quantity
	}
	steps, _ := amount.QuoRem(times(each, c.Step), 0)
	return times(steps, c.Step)
}
