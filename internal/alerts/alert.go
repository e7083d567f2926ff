package alerts

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"wick/internal/market"
)

// State says whether an alert is being watched.
type State string

// The states. An alert that does not repeat is Done after its hit.
const (
	Active State = "active"
	Paused State = "paused"
	Done   State = "done"
)

// Alert is a trigger that the trader wants to hear of.
type Alert struct {
	Number int64 `json:"number"`
	Trigger
	// Condition is the trigger in words, and Note the trader's own.
	Condition string `json:"condition"`
	Note      string `json:"note,omitempty"`
	Repeat    bool   `json:"repeat,omitempty"`
	Wake      Wake   `json:"wake,omitzero"`
	// Author is the agent that made it, or "" for the trader.
	Author string `json:"author,omitempty"`
	State  State  `json:"state"`
	// Trouble is why it cannot be judged at present, or why it paused itself.
	Trouble string `json:"trouble,omitempty"`
}

// Wake is what an agent is asked on a hit. Without an instruction none is woken.
type Wake struct {
	Agent       string `json:"agent,omitempty"`
	Instruction string `json:"instruction,omitempty"`
	// Account and ChartInterval are those that the alert was made with, whatever the trader has opened since.
	Account       string          `json:"account,omitempty"`
	ChartInterval market.Interval `json:"chart_interval,omitempty"`
}

// ID returns the alert's name in commands and cycles, such as "a12".
func (a Alert) ID() string { return "a" + strconv.FormatInt(a.Number, 10) }

// Title words the alert, such as "BTC/USDT touches 64000".
func (a Alert) Title() string { return a.Symbol.Name() + " " + a.Condition }

// Report is a hit as the trader is told of it.
type Report struct {
	Number int64     `json:"-"`
	At     time.Time `json:"at"`
	Alert  Alert     `json:"alert"`
	Hit
	// Last is the price when it was reported.
	Last market.Number `json:"last"`
	// Chat is the one that the woken agent answered in, and Outcome says how that went.
	Chat    string `json:"chat,omitempty"`
	Outcome string `json:"outcome,omitempty"`
}

// Text words the report, with any time in the given zone.
func (r Report) Text(zone *time.Location) string {
	text := r.Alert.Title()
	if r.Alert.Price == 0 || r.Alert.On == Close {
		text += ", at a price of " + r.Price.String()
	}
	if r.Alert.Symbol.Simulated() {
		text += " (simulated)"
	}
	if r.Late {
		times := ""
		if r.Alert.Repeat && r.Count > 1 {
			times = fmt.Sprintf(", and %d more since", r.Count-1)
		}
		text = fmt.Sprintf("Late: %s. That was in the bar of %s%s; the price is now %s", text, time.UnixMilli(r.Bar).In(zone).Format("2 Jan 15:04"), times, r.Last)
	}
	if r.Alert.Note != "" {
		text += ". " + r.Alert.Note
	}
	return text
}

// Snapshot is the alerts at one moment. It never changes.
type Snapshot struct {
	// Alerts and Reports have the newest first.
	Alerts  []Alert
	Reports []Report
}

func newestFirst(a, b Alert) int { return cmp.Compare(b.Number, a.Number) }
