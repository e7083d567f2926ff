package app_test

import (
	"os"
	"testing"

	"go.uber.org/goleak"

	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/tools"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTheWorkspaceSettingsAndWindowStateComeBack(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("add_indicator", `{"indicator":"rsi"}`)
	desk.Run("set_theme", `{"theme":"light"}`)
	desk.Run("set_time_zone", `{"zone":"Asia/Tokyo"}`)
	desk.Run("undo", "")
	desk.Remember("width", 1234)
	before := string(desk.Workspace.Snapshot().Encode())
	desk.Restart()

	var width int
	apptest.Must(t, desk.Recall(t.Context(), "width", &width))
	apptest.Equal(t, "width", width, 1234)
	apptest.Equal(t, "workspace", string(desk.Workspace.Snapshot().Encode()), before)
	apptest.Equal(t, "theme and zone", desk.Settings().Theme+desk.Settings().TimeZone, "light")
}

func TestSettingsAsPeopleWriteThem(t *testing.T) {
	desk := apptest.Open(t)
	desk.Write("settings.toml", "\ufeff# mine\r\nTheme = 'Light'\r\n[model]\r\nserver = 'OpenRouter'\r\ndaily_cap_usd = 5\r\n[tools]\r\ngetTicker = 'OFF'\r\n")
	desk.Restart()
	settings := desk.Settings()
	if settings.Theme != "light" || settings.Model.DailyCapUSD != 5 || settings.Model.Rounds != 5 || settings.Tools["get_ticker"] != tools.Off {
		t.Errorf("got %+v", settings)
	}
}

func TestAMistakeInTheSettingsIsNamedAndNeverOverwritten(t *testing.T) {
	desk := apptest.Open(t)
	for content, want := range map[string]string{
		"theme = dark":                "line 1",
		"theme = 'drak'":              "did you mean dark",
		"time_zone = 'Mars'":          "Europe/Berlin",
		"daily_cap_usd = 5":           "did you mean model.daily_cap_usd",
		"[model]\ndaily_cap_usd = -1": "daily cap",
		"[tools]\nget_tickr = 'off'":  "did you mean get_ticker",
		"[tools]\nget_ticker = 'no'":  "allow, ask or off",
	} {
		path := desk.Write("settings.toml", content)
		_, err := app.Open(app.Options{Offline: true})
		apptest.Refused(t, err, path, want)
		apptest.Refused(t, desk.ChangeSettings(func(*app.Settings) {}), want)
		kept, _ := os.ReadFile(path)
		apptest.Equal(t, "file", string(kept), content)
	}
}

func TestAChangeKeepsEditsToTheFileAndABadOneChangesNothing(t *testing.T) {
	desk := apptest.Open(t)
	path := desk.Write("settings.toml", "[model]\nrounds = 9 # more than usual")
	desk.Run("set_theme", `{"theme":"light"}`)
	saved, err := os.ReadFile(path)
	apptest.Must(t, err)
	apptest.Contains(t, string(saved), "rounds = 9  # more than usual")
	apptest.Refused(t, desk.ChangeSettings(func(s *app.Settings) { s.Tools["get_ticker"], s.Model.Rounds = tools.Off, 0 }), "rounds")
	if settings := desk.Settings(); settings.Model.Rounds != 9 || settings.Theme != "light" || len(settings.Tools) != 0 {
		t.Errorf("got %+v", settings)
	}
}

func TestConnectingALocalServerPicksItsModel(t *testing.T) {
	desk := apptest.Open(t)
	desk.Configure(func(s *app.Settings) { s.Model.Server, s.Model.BaseURL = "ollama", desk.Model.URL })
	apptest.Contains(t, desk.Ask("hello").Error, "choose one of Ollama's models")
	_, err := desk.ConnectFirstModel(t.Context())
	apptest.Must(t, err)
	desk.Model.Reply(llmtest.Text("Hello."))
	apptest.Equal(t, "model", desk.Ask("hello").Model, llmtest.Model)
}
