package cli_test

import (
	"testing"

	"wick/agent"
	"wick/app"
	"wick/app/apptest"
)

// Each fixture is a backup that Wick made of the same desk. Never make one again: add one for each new format.
func TestAStoredDataFolderOpensWhole(t *testing.T) {
	for _, fixture := range []string{"format5.zip", "format5-bars2.zip"} {
		t.Run(fixture, func(t *testing.T) { opensWhole(t, "testdata/"+fixture) })
	}
}

func opensWhole(t *testing.T, backup string) {
	apptest.Isolate(t)
	succeeds(t, "restore", backup)
	for _, check := range []struct{ args, want []string }{
		{[]string{"tool", "get_chart_state"}, []string{"demo:ALPHA", "rsi(14)", "ema(21)", `"label":"Support"`}},
		{[]string{"tool", "get_recent_trades"}, []string{`"price":598.07`, `"profit":-5.7436`, "first entry"}},
		{[]string{"tool", "get_portfolio_status"}, []string{`"demo:ALPHA":6`, `"cash":96402.24798`}},
		{[]string{"tool", "get_open_orders"}, []string{`"amount":6`}},
		{[]string{"ask", "/list_alerts"}, []string{"ALPHA touches 9000"}},
		{[]string{"cycle", "list"}, []string{"morning-brief"}},
		{[]string{"bars", "file:beta", "--last", "30"}, []string{"2026-12-04T", "2027-01-02T"}},
	} {
		out, _ := succeeds(t, check.args...)
		apptest.Contains(t, out, check.want...)
	}

	desk, err := app.Open(app.Options{Offline: true})
	apptest.Must(t, err)
	defer func() { apptest.Must(t, desk.Close()) }()
	apptest.Must(t, desk.Own(t.Context(), agent.SessionOptions{}))
	apptest.Equal(t, "the theme", desk.Settings().Theme, "light")
	chats, err := desk.Session.List(t.Context(), "sellers")
	if err != nil || len(chats) != 1 {
		t.Fatalf("found %v, %v", chats, err)
	}
	chat, err := desk.Session.Load(t.Context(), chats[0].ID)
	apptest.Must(t, err)
	apptest.Contains(t, chat.Turns[0].Answer(), "597.95")
	requests, err := desk.Session.Requests(t.Context(), chat.ID, 0)
	apptest.Must(t, err)
	apptest.Contains(t, string(requests[0]), "Where is support?")
}
