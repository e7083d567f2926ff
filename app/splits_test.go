package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"wick/app"
	"wick/app/apptest"
	"wick/internal/market/yahoo/yahootest"
)

func TestASplitThatYahooListsReachesTheAccount(t *testing.T) {
	d := apptest.Open(t)
	d.Advance(2 * time.Hour) // past the bell
	venue, effective := yahootest.NewAt(t, d.Scope().Now), apptest.Start.Add(25*time.Hour)
	venue.Setenv(t)
	prices, err := url.Parse(venue.URL)
	apptest.Must(t, err)
	yahoo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Query().Get("events"), "split") {
			httputil.NewSingleHostReverseProxy(prices).ServeHTTP(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `{"chart":{"result":[{"events":{"splits":{"1":{"date":%d,"numerator":4,"denominator":1}}}}]}}`, effective.Unix())
	}))
	defer yahoo.Close()
	t.Setenv("WICK_YAHOO_URL", yahoo.URL)
	d.Restart()

	venue.PushPrice("AAPL", venue.Day("AAPL").Close)
	d.Run("place_order", `{"symbol":"yahoo:AAPL","side":"buy","amount":10,"stop_loss":200}`)
	before := d.Account().Positions[0]
	d.Advance(24 * time.Hour)
	venue.Split("AAPL", 4)
	venue.PushPrice("AAPL", before.Last.InexactFloat64()/4)
	d.Restart()
	account, err := d.Trading.Refresh(t.Context(), "")
	apptest.Must(t, err)
	after, _ := account.Position("yahoo:AAPL")
	apptest.Equal(t, "position", fmt.Sprint(after.Quantity, after.Stop, after.Average.Mul(after.Quantity)), fmt.Sprint("40 50 ", before.Average.Mul(before.Quantity)))

	visitor, err := app.Open(app.Options{Offline: true, Now: d.Now})
	apptest.Must(t, err)
	defer func() { apptest.Must(t, visitor.Close()) }()
	apptest.Must(t, visitor.ReadAccounts(t.Context()))
	apptest.Equal(t, "beside the owner", visitor.Account().Positions[0].Quantity.String(), "40")
}
