package engine

import (
	"slices"
	"strings"
)

// Status is how far an order has come.
type Status string

// The statuses. Queued, Unconfirmed and Cancelling occur only at a broker.
const (
	// Queued orders are saved, and certainly not sent.
	Queued Status = "queued"
	// Unconfirmed orders may have reached the broker. They are looked up, and never sent again unless it is certain that they did not.
	Unconfirmed Status = "unconfirmed"
	Working     Status = "working"
	Cancelling  Status = "cancelling"
	Filled      Status = "filled"
	Cancelled   Status = "cancelled"
	Rejected    Status = "rejected"
	Expired     Status = "expired"
)

// A broker may fill an order while its cancellation is on the way.
var successors = map[Status][]Status{
	"":          {Queued, Working},
	Queued:      {Unconfirmed, Cancelled},
	Unconfirmed: {Queued, Working, Cancelling, Filled, Cancelled, Rejected, Expired},
	Working:     {Cancelling, Filled, Cancelled, Rejected, Expired},
	Cancelling:  {Filled, Cancelled, Rejected, Expired},
}

// Ended reports whether nothing more can happen to the order.
func (s Status) Ended() bool { return successors[s] == nil }

// Label returns the status with a capital.
func (s Status) Label() string { return Capital(string(s)) }

// Capital makes a phrase fit to begin a sentence.
func Capital(phrase string) string {
	first := min(1, len(phrase))
	return strings.ToUpper(phrase[:first]) + phrase[first:]
}

// move is the only place where a status changes. It ignores a step that is not
// legal, such as a broker's late "working" for an order that is being cancelled.
func (b *Book) move(o *Order, to Status, reason string) {
	if !slices.Contains(successors[o.Status], to) {
		return
	}
	if o.Status == "" {
		b.Orders = append(b.Orders, o)
	}
	if o.Status = to; reason != "" || to == Filled {
		o.Reason = reason
	}
	if to.Ended() {
		// A new slice, since callers may be ranging over the old one.
		b.Orders = slices.DeleteFunc(slices.Clone(b.Orders), func(other *Order) bool { return other == o })
	}
	b.touch(o)
}
