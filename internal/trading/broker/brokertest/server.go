package brokertest

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"wick/internal/trading/broker"
)

// The keys that a server accepts.
const (
	Key    = "test-key"
	Secret = "test-secret"
)

// Fault is a way for a new order to go wrong.
type Fault int

// With all but Lost, the venue has accepted the order.
const (
	None Fault = iota
	// Timeout never answers.
	Timeout
	// ServerError answers 503.
	ServerError
	// Cut drops the connection.
	Cut
	// Garbled answers 200 with half a reply.
	Garbled
	// Lagging answers 503, and the next two lookups find nothing.
	Lagging
	// Late acts on the order only after the client has given up.
	Late
	// Lost answers 503 and drops the order.
	Lost
)

type faults struct {
	next     Fault
	onCancel func(*Desk)
	down     bool
	// refusals is how many more new orders are turned down, with refusalStatus.
	refusals, refusalStatus int
}

// Protocol answers a request with a status and a body for JSON.
type Protocol func(d *Desk, r *http.Request, body []byte) (status int, reply any)

// Start serves a protocol until the test ends, and points a site and its keys at it through the environment.
func Start(t testing.TB, site broker.Site, protocol Protocol) *Venue {
	v := &Venue{desk: Desk{Cash: decimal.NewFromInt(100_000), Holdings: map[string]decimal.Decimal{}, prices: map[string]decimal.Decimal{}}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { v.serve(w, r, protocol) }))
	t.Cleanup(server.Close)
	t.Setenv("WICK_"+strings.ToUpper(site.Service)+"_URL", server.URL)
	t.Setenv(site.KeyName, Key)
	t.Setenv(site.SecretName, Secret)
	return v
}

// Keys gives a client the keys that every server accepts.
func Keys(_ context.Context, name, _ string) (string, error) {
	if strings.Contains(name, "SECRET") {
		return Secret, nil
	}
	return Key, nil
}

// FailNext sets what happens to the next new order.
func (v *Venue) FailNext(fault Fault) { v.With(func(*Desk) { v.next = fault }) }

// RefuseNext turns the next few new orders down with an HTTP status.
func (v *Venue) RefuseNext(count, status int) {
	v.With(func(*Desk) { v.refusals, v.refusalStatus = count, status })
}

// OnCancel runs act just before the next cancellation is handled.
func (v *Venue) OnCancel(act func(*Desk)) { v.With(func(*Desk) { v.onCancel = act }) }

// SetDown has every request refused, as by a firewall.
func (v *Venue) SetDown(down bool) { v.With(func(*Desk) { v.down = down }) }

func (v *Venue) serve(w http.ResponseWriter, r *http.Request, protocol Protocol) {
	var body json.RawMessage
	_ = json.NewDecoder(r.Body).Decode(&body) // most requests have none
	var fault Fault
	var refusal int
	v.With(func(*Desk) {
		if r.Method == http.MethodPost {
			fault, v.next = v.next, None
		}
		if v.down {
			refusal = http.StatusForbidden
		} else if r.Method == http.MethodPost && v.refusals > 0 {
			refusal, v.refusals = v.refusalStatus, v.refusals-1
		}
	})
	if refusal != 0 {
		w.Header().Set("Retry-After", "0.001")
		http.Error(w, "blocked", refusal)
		return
	}
	if fault == Late {
		<-r.Context().Done()
	}
	status, encoded := http.StatusServiceUnavailable, []byte(nil)
	v.With(func(d *Desk) {
		if act := v.onCancel; act != nil && r.Method == http.MethodDelete {
			v.onCancel = nil
			act(d)
		}
		if fault != Lost {
			var reply any
			status, reply = protocol(d, r, body)
			encoded, _ = json.Marshal(reply) // protocols reply with plain values
		}
		if fault == Lagging {
			d.hidden = 2
		}
	})
	switch fault {
	case Timeout:
		<-r.Context().Done()
	case Cut:
		panic(http.ErrAbortHandler)
	case ServerError, Lagging, Lost:
		status, encoded = http.StatusServiceUnavailable, []byte("try later")
	case Garbled:
		encoded = encoded[:len(encoded)/2]
	case None, Late:
	}
	w.WriteHeader(status)
	_, _ = w.Write(encoded) // the client may have left
}
