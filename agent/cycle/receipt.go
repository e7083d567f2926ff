package cycle

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/agent"
	"wick/internal/market"
)

// Receipt is all that one run was given and did.
type Receipt struct {
	Run      int64           `json:"run"`
	Cycle    string          `json:"cycle"`
	At       time.Time       `json:"at"`
	Symbol   market.Symbol   `json:"symbol"`
	Interval market.Interval `json:"interval"`
	// Source is the cycle's file as it was then.
	Source string `json:"source"`
	// Ended is Answer, Skip or Failure, or "" for a run that has not ended. Outcome is the text of that line.
	Ended   Kind   `json:"ended"`
	Outcome string `json:"outcome"`
	agent.Record
	Log []Entry `json:"log,omitempty"`
}

// USD returns what the run's model calls cost.
func (r *Receipt) USD() (usd decimal.Decimal) {
	for _, exchange := range r.Exchanges {
		usd = usd.Add(exchange.Cost.USD)
	}
	return usd
}

// Line words an entry, without its time and cycle.
func (e Entry) Line() string {
	line := fmt.Sprintf("%-7s %s", e.Kind, strings.Join(strings.Fields(e.Text), " "))
	if e.USD.IsPositive() {
		line += " (" + e.USD.StringFixed(4) + " USD)"
	}
	return line
}

const chatPrefix = "cycle-"

// ChatOf returns what stands for a run in an order's Origin.Chat.
func ChatOf(run int64) string { return chatPrefix + strconv.FormatInt(run, 10) }

// RunOf returns the run that an Origin.Chat stands for, if it does.
func RunOf(chat string) (run int64, isRun bool) {
	number, isRun := strings.CutPrefix(chat, chatPrefix)
	run, err := strconv.ParseInt(number, 10, 64)
	return run, isRun && err == nil
}
