package journeys_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wick/internal/market/binance/binancetest"
	"wick/internal/market/coinbase/coinbasetest"
	"wick/internal/market/markettest"
	"wick/internal/market/yahoo/yahootest"
	"wick/internal/research/researchtest"
	"wick/internal/research/sources/sourcestest"
)

// venues is what a trader without any key can reach.
type venues struct {
	binance, coinbase, yahoo *markettest.Server
	// companies is the side of Yahoo that has news, earnings and insiders.
	companies *researchtest.Server
}

// startVenues serves them until the test ends, with further stocks on Yahoo. A desk that is opened afterwards uses them.
func startVenues(t testing.TB, now func() time.Time, stocks ...string) venues {
	var listings []markettest.Listing
	for _, name := range stocks {
		listings = append(listings, markettest.Stock(name, name+" Inc."))
	}
	binance, coinbase, yahoo := binancetest.NewAt(t, now), coinbasetest.NewAt(t, now), yahootest.NewAt(t, now, listings...)
	v := venues{binance.Server, coinbase.Server, yahoo.Server, sourcestest.Start(t).Yahoo}
	binance.Setenv(t)
	coinbase.Setenv(t)
	yahoo.Setenv(t)

	// Yahoo has one address for what two servers stand in for here.
	front := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			address, query := v.companies.URL, r.In.URL.Query()
			if strings.HasPrefix(r.In.URL.Path, "/v8/") && query.Get("events") != "splits" || query.Has("q") && query.Get("quotesCount") != "0" {
				address = yahoo.URL
			}
			target, _ := url.Parse(address) // a test server's address parses
			r.SetURL(target)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(front.Close)
	t.Setenv("WICK_YAHOO_URL", front.URL)
	return v
}

// describeCompany gives a stock a date for its earnings, a headline, and an insider who bought 200 shares and was granted 5,000.
func (v venues) describeCompany(name string, earnings time.Time) {
	now, summary := v.yahoo.Now(), "/v10/finance/quoteSummary/"+name+"?modules="
	v.companies.Reply(summary+"calendarEvents,earningsHistory", fmt.Sprintf(`{"quoteSummary":{"result":[{
		"calendarEvents":{"earnings":{"earningsDate":[%d],"earningsAverage":{"raw":1.3}}}}]}}`, earnings.Unix()))
	v.companies.Reply(summary+"insiderTransactions", fmt.Sprintf(`{"quoteSummary":{"result":[{"insiderTransactions":{"transactions":[
		{"filerName":"COYOTE WILLA","filerRelation":"Director","startDate":{"raw":%d},"shares":{"raw":200},"value":{"raw":80000},"transactionText":"Purchase at price 400.00 per share."},
		{"filerName":"RUNNER RHODA","filerRelation":"Chief Executive Officer","startDate":{"raw":%[1]d},"shares":{"raw":5000},"transactionText":"Stock Award(Grant) at price 0.00 per share."}]}}]}}`,
		now.AddDate(0, 0, -12).Unix()))
	v.companies.Reply("/v1/finance/search?q="+name, fmt.Sprintf(`{"news":[{"title":"%s opens an anvil plant","publisher":"Desert Wire",
		"link":"https://news.example/%[1]s","providerPublishTime":%d,"relatedTickers":[%[1]q]}]}`, name, now.Truncate(time.Hour).Add(-30*time.Hour).Unix()))
}

// skippingClock runs at the usual pace from a start, and can skip ahead.
type skippingClock struct{ ahead atomic.Int64 }

func clockFrom(start time.Time) *skippingClock {
	clock := &skippingClock{}
	clock.skip(time.Until(start))
	return clock
}

func (c *skippingClock) now() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }

func (c *skippingClock) skip(by time.Duration) { c.ahead.Add(int64(by)) }
