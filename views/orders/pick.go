package orders

import (
	"errors"

	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/views/kit"
	"wick/views/shell"
)

// PickPosition returns a function that opens a form for the active account's only position, or for one that the trader picks.
func PickPosition(sh *shell.Shell, title string, form func(*shell.Shell, trading.Position) func()) func() {
	return func() {
		var options []kit.Option
		for _, position := range sh.Account().Positions {
			options = append(options, kit.Option{Title: position.Symbol.Name(), Detail: Size(position.Quantity), Aside: Profit(position.OpenProfit).Text, Choose: form(sh, position)})
		}
		switch len(options) {
		case 0:
			sh.Fail(errors.New(sh.Account().Name + " has no position; press Trade to open one"))
		case 1:
			options[0].Choose()
		default:
			kit.ShowPicker(sh.Canvas(), title, "A position").Among(options)
		}
	}
}

// PickOrder returns a function that acts on an open order. The trader picks it even if there is only one, since it may be a stop.
func PickOrder(sh *shell.Shell, title string, act func(*shell.Shell, engine.Order) func()) func() {
	return func() {
		var options []kit.Option
		for _, order := range sh.Account().Orders {
			options = append(options, kit.Option{Title: order.Symbol.Name(), Detail: Purpose(order), Aside: Exact(order.Level()), Choose: act(sh, order)})
		}
		if len(options) == 0 {
			sh.Fail(errors.New(sh.Account().Name + " has no open order; press Trade to write one"))
			return
		}
		kit.ShowPicker(sh.Canvas(), title, "An open order").Among(options)
	}
}
