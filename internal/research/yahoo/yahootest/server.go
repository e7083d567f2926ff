// Package yahootest serves Yahoo's news and company data on loopback, with its cookie and crumb. It has no prices.
package yahootest

import (
	"net/http"
	"strings"
	"testing"

	"wick/internal/research/researchtest"
)

// Crumb is the one that the server hands out and accepts.
const Crumb = "aB3/x.9Zq"

// Start serves ACME until the test ends. Every other symbol has no company data, like a fund.
func Start(t testing.TB) *researchtest.Server {
	s := researchtest.Start(t, "yahoo", gate)
	s.Reply("/v1/test/getcrumb", Crumb)
	s.Reply("/v1/finance/search", `{"quotes":[],"news":[
		{"title":"Acme opens an anvil plant","publisher":"Desert Wire","link":"https://news.example/anvil","providerPublishTime":1778758200,"relatedTickers":["ACME"]},
		{"title":"Acme Bricks is unrelated","publisher":"Desert Wire","link":"https://news.example/bricks","providerPublishTime":1778758200}]}`)
	s.Reply("/v8/finance/chart/ACME?events=splits", `{"chart":{"result":[{"events":{"splits":{
		"1772341200":{"date":1773063000,"numerator":3,"denominator":2},"1590984000":{"date":1591018200,"numerator":1.0,"denominator":10.0}}}}]}}`)
	s.Reply("/v10/finance/quoteSummary/ACME?modules=calendarEvents,earningsHistory", `{"quoteSummary":{"result":[{
		"calendarEvents":{"earnings":{"earningsDate":[1785355200],"earningsAverage":{"raw":1.3},"revenueAverage":{}}},
		"earningsHistory":{"history":[
			{"quarter":{"raw":1767139200},"epsActual":{"raw":0.9},"epsEstimate":{},"currency":"USD"},
			{"quarter":{"raw":1774915200},"epsActual":{"raw":1.1},"epsEstimate":{"raw":1},"surprisePercent":{"raw":0.1},"currency":"USD"}]}}]}}`)
	s.Reply("/v10/finance/quoteSummary/ACME?modules=insiderTransactions", `{"quoteSummary":{"result":[{"insiderTransactions":{"transactions":[
		{"filerName":"RUNNER RHODA","filerRelation":"Chief Executive Officer","startDate":{"raw":1777939200},"shares":{"raw":1500},"value":{"raw":75250},"transactionText":"Sale at price 50.00 - 50.50 per share."},
		{"filerName":"COYOTE WILLA","filerRelation":"Director","startDate":{"raw":1772409600},"shares":{"raw":200},"value":{"raw":9000},"transactionText":"Purchase at price 45.00 per share."},
		{"filerName":"COYOTE WILLA","filerRelation":"Director","startDate":{"raw":1769990400},"shares":{"raw":70},"transactionText":""}]}}]}}`)
	return s
}

func gate(w http.ResponseWriter, r *http.Request) bool {
	_, noCookie := r.Cookie("A3")
	summary := strings.Contains(r.URL.Path, "/quoteSummary/")
	switch {
	case !strings.HasPrefix(r.UserAgent(), "Mozilla/"):
		http.Error(w, "Too Many Requests", http.StatusTooManyRequests)
	case r.URL.Path == "/":
		http.SetCookie(w, &http.Cookie{Name: "A3", Value: "visitor"})
		http.NotFound(w, r)
	case noCookie != nil && (summary || r.URL.Path == "/v1/test/getcrumb"), summary && r.URL.Query().Get("crumb") != Crumb:
		http.Error(w, `{"finance":{"error":{"description":"Invalid Crumb"}}}`, http.StatusUnauthorized)
	default:
		return false
	}
	return true
}
