package trading

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// LimitArgs change an account's limits. What is left out stays, and 0 turns a limit off.
type LimitArgs struct {
	OrderValue    string `json:"order_value,omitempty" jsonschema:"dollars in one order"`
	PositionSize  string `json:"position_size,omitempty" jsonschema:"percent of equity in one symbol"`
	OpenPositions *int   `json:"open_positions,omitempty"`
	DailyLoss     string `json:"daily_loss,omitempty" jsonschema:"percent of equity since midnight UTC"`
	OrdersPerHour *int   `json:"orders_per_hour,omitempty"`
	PriceDistance string `json:"price_distance,omitempty" jsonschema:"percent from the market"`
	PriceAge      *int   `json:"price_age,omitempty" jsonschema:"seconds, from 5 to 3600"`
	RequireStop   *bool  `json:"require_stop,omitempty"`
}

func (args LimitArgs) apply(a *account) error {
	if args == (LimitArgs{}) {
		return errors.New("name a limit to change, such as order_value=20000")
	}
	var f figures
	limits := &a.Limits
	f.set(&limits.OrderValue, "order_value", args.OrderValue, absurd)
	f.setPercent(&limits.PositionSize, "position_size", args.PositionSize, 100)
	f.setPercent(&limits.DailyLoss, "daily_loss", args.DailyLoss, 100)
	f.setPercent(&limits.PriceDistance, "price_distance", args.PriceDistance, 1000)
	limits.OpenPositions, limits.OrdersPerHour = *cmp.Or(args.OpenPositions, &limits.OpenPositions), *cmp.Or(args.OrdersPerHour, &limits.OrdersPerHour)
	limits.RequireStop = *cmp.Or(args.RequireStop, &limits.RequireStop)
	switch age := args.PriceAge; {
	case limits.OpenPositions < 0 || limits.OrdersPerHour < 0:
		return errors.New("a count cannot be negative; use 0 to turn the limit off")
	case age != nil && (*age < 5 || *age > 3600):
		return errors.New("price_age runs from 5 to 3600 seconds, and cannot be turned off")
	case age != nil:
		limits.PriceAge = time.Duration(*age) * time.Second
	}
	return f.err
}

// CostArgs change what a paper account is charged. At a broker they change only the estimates.
type CostArgs struct {
	Fee      string `json:"fee,omitempty" jsonschema:"percent of each fill's value"`
	Slippage string `json:"slippage,omitempty" jsonschema:"percent, on market and stop orders"`
}

func (args CostArgs) apply(a *account) error {
	if args == (CostArgs{}) {
		return errors.New("give a fee or a slippage, such as fee=0.1%")
	}
	var f figures
	f.setPercent(&a.Book.Costs.Fee, "fee", args.Fee, 10)
	f.setPercent(&a.Book.Costs.Slippage, "slippage", args.Slippage, 10)
	return f.err
}

// set replaces a setting if text gives one, from zero up to most.
func (f *figures) set(setting *decimal.Decimal, name, text string, most decimal.Decimal) {
	if strings.TrimSpace(text) == "" {
		return
	}
	if *setting = f.amount(name, text); setting.IsNegative() || setting.GreaterThan(most) {
		f.err = cmp.Or(f.err, fmt.Errorf("%s runs from 0 to %s, not %.40s", name, most, text))
	}
}

func (f *figures) setPercent(setting *decimal.Decimal, name, text string, most int64) {
	f.set(setting, name, strings.TrimSuffix(strings.TrimSpace(text), "%"), decimal.NewFromInt(most))
}
