package binance

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/trading/engine"
)

var types = map[engine.Kind]string{
	engine.Market: "MARKET", engine.Limit: "LIMIT", engine.Stop: "STOP_LOSS", engine.StopLimit: "STOP_LOSS_LIMIT",
}

// Every other status, known or not, leaves the order open.
var endings = map[string]engine.Status{
	"FILLED": engine.Filled, "CANCELED": engine.Cancelled, "REJECTED": engine.Rejected, "EXPIRED": engine.Expired, "EXPIRED_IN_MATCH": engine.Expired,
}

type order struct {
	Symbol, ClientOrderID, Status, TimeInForce, Side string
	OrderID                                          json.Number
	Price, StopPrice, OrigQty, ExecutedQty           decimal.Decimal
	Value                                            decimal.Decimal `json:"cummulativeQuoteQty"`
	TransactTime, UpdateTime                         int64
	Fills                                            []struct {
		Qty, Commission decimal.Decimal
		CommissionAsset string
	}
}

func (o order) coin() string { return strings.TrimSuffix(o.Symbol, cashAsset) }

// kind goes by the prices, which also places the types that Wick does not send.
func (o order) kind() engine.Kind {
	switch limited, stopped := o.Price.IsPositive(), o.StopPrice.IsPositive(); {
	case limited && stopped:
		return engine.StopLimit
	case limited:
		return engine.Limit
	case stopped:
		return engine.Stop
	}
	return engine.Market
}

func (o order) report() (engine.Report, error) {
	if o.OrderID == "" || o.Status == "" || (o.Status == "FILLED" || o.ExecutedQty.IsPositive()) && !o.ExecutedQty.Mul(o.Value).IsPositive() {
		return engine.Report{}, errors.New("an order lacks its id, its status or its fill")
	}
	r := engine.Report{
		ID: o.ClientOrderID, BrokerID: o.OrderID.String(), Status: cmp.Or(endings[o.Status], engine.Working), Filled: o.ExecutedQty, Value: o.Value,
		Symbol: symbolOf(o.coin()), Side: engine.Side(strings.ToLower(o.Side)), Kind: o.kind(),
		TimeInForce: engine.TimeInForce(strings.ToLower(o.TimeInForce)), Quantity: o.OrigQty, Price: o.Price, Trigger: o.StopPrice,
	}
	if at := cmp.Or(o.UpdateTime, o.TransactTime); at != 0 {
		r.At = time.UnixMilli(at).UTC()
	}
	return r, nil
}

// addFees leaves out a fee in a third coin, such as BNB, which is no part of the account's ledger.
func (o order) addFees(r *engine.Report) error {
	var traded decimal.Decimal
	for _, fill := range o.Fills {
		switch traded = traded.Add(fill.Qty); {
		case fill.CommissionAsset == cashAsset:
			r.Fee = r.Fee.Add(fill.Commission)
		case fill.CommissionAsset == o.coin() && r.Side == engine.Buy:
			r.Withheld = r.Withheld.Add(fill.Commission)
		}
	}
	// A full page may have been cut short.
	if !traded.Equal(o.ExecutedQty) && len(o.Fills) < 1000 {
		return errors.New("an order's trades do not add up to it yet")
	}
	return nil
}
