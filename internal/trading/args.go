package trading

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"wick/internal/trading/engine"
)

// Figures in arguments are text, so that no digit is lost. A JSON number is read as it was written.

// OrderArgs describe a new order.
type OrderArgs struct {
	Symbol       string `json:"symbol"`
	Side         string `json:"side" enum:"buy sell"`
	Amount       string `json:"amount" jsonschema:"in base units, such as 0.25"`
	OrderType    string `json:"order_type,omitempty" enum:"market limit stop stop_limit trailing_stop"`
	Price        string `json:"price,omitempty" jsonschema:"for limit and stop_limit"`
	TriggerPrice string `json:"trigger_price,omitempty" jsonschema:"for stop and stop_limit"`
	Trail        string `json:"trail,omitempty" jsonschema:"for trailing_stop: a distance, or a percentage such as 2%"`
	TimeInForce  string `json:"time_in_force,omitempty" enum:"gtc day ioc fok"`
	StopLoss     string `json:"stop_loss,omitempty" jsonschema:"a price"`
	TakeProfit   string `json:"take_profit,omitempty" jsonschema:"a price"`
	// Risk, such as "0.5%" or "500" dollars, replaces Amount with the size that loses that much at the stop.
	Risk string `json:"-"`
}

// ArgsOf returns the arguments that ask for some terms, as when a card is edited or a preview is placed.
func ArgsOf(t engine.Terms) OrderArgs {
	text := func(value decimal.Decimal) string {
		if value.IsZero() {
			return ""
		}
		return value.String()
	}
	args := OrderArgs{
		Symbol: string(t.Symbol), Side: string(t.Side), Amount: text(t.Quantity), OrderType: string(t.Kind), TimeInForce: string(t.TimeInForce),
		Price: text(t.Price), TriggerPrice: text(t.Trigger), StopLoss: text(t.Stop), TakeProfit: text(t.Target),
	}
	if t.Kind == engine.Trailing {
		args.Trail, args.TriggerPrice = t.Trail.String(), ""
	}
	return args
}

// CloseArgs close a position at market.
type CloseArgs struct {
	Symbol string `json:"symbol"`
	Amount string `json:"amount,omitempty" jsonschema:"base units, or a percentage such as 50%; omit for all"`
}

// CancelArgs cancel an order.
type CancelArgs struct {
	Order string `json:"order_id"`
}

// AmendArgs change an open order. What is left out stays.
type AmendArgs struct {
	Order        string `json:"order_id"`
	Level        string `json:"level,omitempty" jsonschema:"where its line goes: the price of a limit, or the trigger of a stop"`
	Amount       string `json:"amount,omitempty"`
	Price        string `json:"price,omitempty"`
	TriggerPrice string `json:"trigger_price,omitempty"`
	StopLoss     string `json:"stop_loss,omitempty" jsonschema:"of an entry that has not filled"`
	TakeProfit   string `json:"take_profit,omitempty" jsonschema:"likewise"`
}

// ExitArgs set the stop or the target of a whole position.
type ExitArgs struct {
	Symbol     string `json:"symbol"`
	StopLoss   string `json:"stop_loss,omitempty" jsonschema:"a price"`
	TakeProfit string `json:"take_profit,omitempty" jsonschema:"a price"`
}

// The exponent is short, so that no figure can be made to fill the memory.
var plainNumber = regexp.MustCompile(`^[-+]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d{1,2})?$`)

var absurd = decimal.New(1, 15)

// parseAmount reads one figure exactly. An empty one is zero.
func parseAmount(name, text string) (decimal.Decimal, error) {
	if text = strings.TrimSpace(text); text == "" {
		return decimal.Zero, nil
	}
	if !plainNumber.MatchString(text) {
		return decimal.Zero, fmt.Errorf("%s must be one plain number of a real size, not %.40q", name, text)
	}
	value, err := decimal.NewFromString(text)
	if err == nil && value.Abs().GreaterThan(absurd) {
		err = fmt.Errorf("%s cannot be %.40s; give a figure of a real size", name, text)
	}
	return value, err
}

// figures reads several, and keeps the first mistake.
type figures struct{ err error }

func (f *figures) amount(name, text string) decimal.Decimal {
	value, err := parseAmount(name, text)
	f.err = cmp.Or(f.err, err)
	return value
}

// positive is amount for a figure whose zero must not pass for one that was left out.
func (f *figures) positive(name, text string) decimal.Decimal {
	value := f.amount(name, text)
	if strings.TrimSpace(text) != "" && !value.IsPositive() {
		f.err = cmp.Or(f.err, fmt.Errorf("%s must be above zero, not %.40s", name, text))
	}
	return value
}

func (f *figures) measure(name, text string) engine.Measure {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	if percent && number == "" {
		number = text
	}
	return engine.Measure{Value: f.positive(name, number), Percent: percent}
}

// Action implements Asker.
func (a OrderArgs) Action() (Action, error) {
	var f figures
	r := engine.Request{Risk: f.measure("risk", a.Risk),
		Side: engine.Side(a.Side), Kind: engine.Kind(a.OrderType), TimeInForce: engine.TimeInForce(a.TimeInForce),
		Quantity: f.positive("amount", a.Amount), Price: f.amount("price", a.Price), Trigger: f.amount("trigger_price", a.TriggerPrice),
		Stop: f.amount("stop_loss", a.StopLoss), Target: f.amount("take_profit", a.TakeProfit)}
	if strings.TrimSpace(a.Trail) != "0" {
		r.Trail = f.measure("trail", a.Trail)
	}
	return Action{Verb: Place, Typed: a.Symbol, Request: r}, cmp.Or(f.err, named(a.Symbol))
}

// Action implements Asker.
func (a CloseArgs) Action() (Action, error) {
	var f figures
	action := Action{Verb: Close, Typed: a.Symbol, Part: f.measure("amount", a.Amount)}
	return action, cmp.Or(f.err, named(a.Symbol))
}

// Action implements Asker.
func (a CancelArgs) Action() (Action, error) {
	return Action{Verb: Cancel, Order: strings.TrimSpace(a.Order)}, nil
}

// Action implements Asker.
func (a AmendArgs) Action() (Action, error) {
	var f figures
	action := Action{Verb: Amend, Order: strings.TrimSpace(a.Order), Level: f.positive("level", a.Level), Change: engine.Amendment{
		Quantity: f.positive("amount", a.Amount), Price: f.positive("price", a.Price), Trigger: f.positive("trigger_price", a.TriggerPrice),
		Stop: f.positive("stop_loss", a.StopLoss), Target: f.positive("take_profit", a.TakeProfit),
	}}
	return action, f.err
}

// Action implements Asker.
func (a ExitArgs) Action() (Action, error) {
	var f figures
	action := Action{Verb: Protect, Typed: a.Symbol, Change: engine.Amendment{Stop: f.amount("stop_loss", a.StopLoss), Target: f.amount("take_profit", a.TakeProfit)}}
	return action, cmp.Or(f.err, named(a.Symbol))
}

// named keeps an order from falling on whatever the chart happens to show.
func named(symbol string) error {
	if strings.TrimSpace(symbol) == "" {
		return errors.New("an order must name its symbol")
	}
	return nil
}
