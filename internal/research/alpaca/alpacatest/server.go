// Package alpacatest serves Alpaca's news on loopback.
package alpacatest

import (
	"net/http"
	"testing"

	"wick/internal/research/researchtest"
)

// Start serves two pages on ACME to callers with researchtest.Key, until the test ends.
func Start(t testing.TB) *researchtest.Server {
	s := researchtest.Start(t, "alpaca", researchtest.Require("APCA-API-SECRET-KEY", researchtest.Key, http.StatusForbidden))
	s.Reply("/v1beta1/news", `{"news":[],"next_page_token":null}`)
	s.Reply("/v1beta1/news?symbols=ACME", `{"next_page_token":"more==","news":[{"headline":"Acme&#39;s magnet sells out","source":"wire",
		"created_at":"2026-05-12T10:00:00Z","summary":"Gone.","content":"<p>All gone.</p><p>More are coming.</p>","url":"https://news.example/magnet"}]}`)
	s.Reply("/v1beta1/news?page_token=more==", `{"next_page_token":null,"news":[{"headline":"Acme hires a safety officer",
		"created_at":"2026-05-11T10:00:00Z","summary":"At last.","url":"https://news.example/safety"}]}`)
	return s
}
