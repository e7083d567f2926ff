// Package finnhubtest serves Finnhub's free plan on loopback.
package finnhubtest

import (
	"net/http"
	"testing"

	"wick/internal/research/researchtest"
)

// Start serves ACME to callers with researchtest.Key, until the test ends.
func Start(t testing.TB) *researchtest.Server {
	s := researchtest.Start(t, "finnhub", researchtest.Require("X-Finnhub-Token", researchtest.Key, http.StatusUnauthorized))
	s.Reply("/news", `[]`)
	s.Reply("/company-news", `[]`)
	s.Reply("/stock/earnings", `[]`)
	s.Reply("/calendar/earnings", `{"earningsCalendar":[]}`)
	s.Reply("/stock/insider-transactions", `{"data":[]}`)
	s.ReplyWith("/calendar/economic", http.StatusForbidden, `{"error":"This is not in the plan."}`)
	s.Reply("/news?category=general", `[{"datetime":1778754600,"headline":"Rates stay put","source":"Ledger","summary":"No change.","url":"https://news.example/rates"}]`)
	s.Reply("/company-news?symbol=ACME", `[
		{"datetime":1778670000,"headline":"Acme recalls its rocket skates","source":"Ledger","summary":"Brakes were left out.","url":"https://news.example/skates"},
		{"datetime":1778758260,"headline":"Acme Opens an Anvil Plant!","source":"Ledger","summary":"","url":"https://relay.example/1"}]`)
	s.Reply("/calendar/earnings?symbol=ACME", `{"earningsCalendar":[
		{"date":"2026-07-29","hour":"amc","year":2026,"quarter":2,"epsEstimate":1.25,"epsActual":null,"revenueEstimate":5000000,"revenueActual":null},
		{"date":"2026-04-28","hour":"bmo","year":2026,"quarter":1,"epsEstimate":1.05,"epsActual":1.12,"revenueEstimate":null,"revenueActual":4800000}]}`)
	s.Reply("/stock/earnings?symbol=ACME", `[{"period":"2026-03-31","year":2026,"quarter":1,"estimate":1.05,"actual":1.12,"surprisePercent":6.6667}]`)
	s.Reply("/stock/insider-transactions?symbol=ACME", `{"data":[
		{"name":"Runner Rhoda","change":-1500,"share":8500,"transactionCode":"S","transactionPrice":50.17,"transactionDate":"2026-05-05","filingDate":"2026-05-07"},
		{"name":"Coyote Willa","change":-40,"share":230,"transactionCode":"G","transactionPrice":0,"transactionDate":"2026-04-01","filingDate":"2026-04-02"}]}`)
	return s
}
