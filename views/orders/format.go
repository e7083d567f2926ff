// Package orders holds the order ticket, approval cards, receipts and the account's controls.
package orders

import (
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"wick/agent/cycle"
	"wick/charts"
	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/views/kit"
	"wick/views/look"
)

// Price words a price, or a dash for one that is not set.
func Price(price decimal.Decimal, digits int) string {
	if price.IsZero() {
		return "–"
	}
	return string(market.AppendPrice(nil, price.InexactFloat64(), digits))
}

// Exact words a price with all its decimals, and at least two.
func Exact(price decimal.Decimal) string {
	digits := 2
	for digits < 12 && !price.Round(int32(digits)).Equal(price) {
		digits++
	}
	return Price(price, digits)
}

// Size words a quantity exactly, with its thousands marked.
func Size(quantity decimal.Decimal) string {
	text := string(market.AppendPrice(nil, quantity.Abs().Floor().InexactFloat64(), 0))
	if _, fraction, has := strings.Cut(quantity.String(), "."); has {
		text += "." + fraction
	}
	if quantity.IsNegative() {
		return "−" + text
	}
	return text
}

// ShortSize is Size for where room is scarce. It rounds a long quantity to six figures, or to a whole number, and marks that.
func ShortSize(quantity decimal.Decimal) string {
	const longest, figures = 10, 6
	wholeDigits := int32(quantity.NumDigits()) + quantity.Exponent()
	rounded := quantity.Round(max(figures-wholeDigits, 0))
	if len(quantity.Abs().String()) <= longest || rounded.Equal(quantity) {
		return Size(quantity)
	}
	return "≈" + Size(rounded)
}

// Who names the asker of an order to the trader.
func Who(origin engine.Origin) string {
	if origin.Agent == "" && !origin.Outside {
		return "you"
	}
	if run, isRun := cycle.RunOf(origin.Chat); isRun {
		return fmt.Sprintf("%s, cycle run %d", origin.Who(), run)
	}
	return origin.Who()
}

// Dollars words an amount to the cent.
func Dollars(amount decimal.Decimal) string {
	return string(market.AppendPrice(nil, amount.Round(2).InexactFloat64(), 2))
}

// Profit words a gain or a loss, with its sign and colour.
func Profit(amount decimal.Decimal) kit.Cell {
	switch amount = amount.Round(2); amount.Sign() {
	case 1:
		return kit.Cell{Text: "+" + Dollars(amount), Tone: look.Good}
	case -1:
		return kit.Cell{Text: Dollars(amount), Tone: look.Bad}
	}
	return kit.Cell{Text: Dollars(amount)}
}

// Filled words a trade.
func Filled(trade trading.Trade) string {
	return fmt.Sprintf("%s %s %s at %s", map[engine.Side]string{engine.Buy: "Bought", engine.Sell: "Sold"}[trade.Side], Size(trade.Quantity), trade.Symbol.Name(), Exact(trade.Price))
}

// Purpose words what an open order is for, such as "Stop 2" or "Buy limit 2".
func Purpose(order engine.Order) string {
	purpose := charts.Title(order.Side) + " " + order.Kind.Label()
	if order.Role == engine.StopLoss || order.Role == engine.TakeProfit {
		purpose = charts.Title(order.Role)
	}
	if purpose += " " + ShortSize(order.Remaining()); order.Kind == engine.Trailing {
		purpose += ", trailing by " + order.Trail.String() + ","
	}
	return purpose
}

// Money says what kind of money an account trades.
func Money(real bool) (label string, tone look.Tone) {
	if real {
		return "REAL MONEY", look.Bad
	}
	return "PAPER", look.Good
}

// headline is an order's title with the thousands of its size marked, since nobody can count the zeros of a small coin.
func headline(preview trading.Preview) string {
	size := preview.Order.Quantity
	return strings.Replace(preview.Title, " "+size.String()+" ", " "+Size(size)+" ", 1)
}

// costs words what an order comes to, a line each.
func costs(preview trading.Preview) (lines []string) {
	if order := preview.Order; order.HasExits() {
		lines = append(lines, fmt.Sprintf("Stop %s · target %s", Price(order.Stop, preview.Digits), Price(order.Target, preview.Digits)))
	}
	if preview.Value.IsPositive() {
		lines = append(lines, fmt.Sprintf("About %s USD at %s · fee %s", Dollars(preview.Value), Price(preview.Price, preview.Digits), Dollars(preview.Fee)))
	}
	switch risk, reward := Dollars(preview.Risk.Abs()), Dollars(preview.Reward); {
	case !preview.Risk.IsZero() && !preview.Reward.IsZero():
		lines = append(lines, fmt.Sprintf("Risk %s · reward %s USD, after fees", risk, reward))
	case !preview.Risk.IsZero():
		lines = append(lines, fmt.Sprintf("Risk %s USD, with fees", risk))
	case preview.Order.Role == engine.Entry && preview.Value.IsPositive():
		lines = append(lines, "No stop, so the risk has no limit")
	}
	for _, note := range preview.Notes {
		lines = append(lines, kit.Sentence(note))
	}
	return lines
}
