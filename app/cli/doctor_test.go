package cli_test

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/internal/market/binance/binancetest"
	"wick/tools/outside"
)

// examine runs the doctor, and returns its report with single spaces between the columns.
func examine(t *testing.T, wantStatus int) string {
	t.Helper()
	var report, messages strings.Builder
	if status := execute(t.Context(), "", &report, &messages, "doctor"); status != wantStatus || strings.Count(messages.String(), "\n") != wantStatus {
		t.Errorf("doctor ended with %d, want %d:\n%s%s", status, wantStatus, &report, &messages)
	}
	lacks(t, report.String()+messages.String(), apptest.Key)
	return strings.Join(strings.Fields(report.String()+messages.String()), " ")
}

func TestTheDoctorPassesAHealthyDeskBesideItsOwnerAndSpendsNothing(t *testing.T) {
	desk := apptest.Open(t)
	t.Setenv("OPENROUTER_MAIN_MODEL", llmtest.Model)
	binancetest.New(t).Setenv(t)
	contains(t, examine(t, 0), "ok Data folder "+desk.Folder, "ok Keyring", "OPENROUTER_API_KEY (environment)", "ok Model server OpenRouter accepts the key",
		"ok Main model "+llmtest.Model, "ok Binance BTC/USDT is at", "skip Yahoo not asked, because of --offline", "skip Finnhub", "wick key set FINNHUB_API_KEY")
	apptest.Equal(t, "model calls", len(desk.Model.Requests()), 0)
}

func TestTheDoctorSaysHowToMendEachFault(t *testing.T) {
	for name, fault := range map[string]struct {
		cause  func(t *testing.T, folder string)
		status int
		want   []string
	}{
		"no key": {func(t *testing.T, _ string) { t.Setenv("OPENROUTER_API_KEY", "") }, 1,
			[]string{"FAIL Model server", "wick key set OPENROUTER_API_KEY", "these checks failed: Model server"}},
		"unknown model": {func(t *testing.T, _ string) { t.Setenv("OPENROUTER_MAIN_MODEL", "gone/model") }, 0,
			[]string{"warn Main model OpenRouter does not list gone/model; choose another"}},
		"locked keyring": {func(*testing.T, string) { keyring.MockInitWithError(errors.New("locked")) }, 0,
			[]string{"warn Keyring", "unlock or start it", "ok Model server"}},
		"half a key": {func(t *testing.T, _ string) { t.Setenv("ALPACA_API_KEY_ID", "id") }, 1,
			[]string{"FAIL Alpaca", "run: wick key set ALPACA_API_SECRET_KEY"}},
		"bad settings": {func(t *testing.T, folder string) { write(t, folder, "settings.toml", "theem = 'dark'") }, 1,
			[]string{"FAIL Data folder", "did you mean theme"}},
		"no Python": {func(t *testing.T, folder string) { write(t, folder, "settings.toml", "python = 'no-such-python'") }, 0,
			[]string{"warn Python no-such-python does not run", "install Python 3.15"}},
		"damaged database": {func(t *testing.T, folder string) { write(t, folder, "wick.db", strings.Repeat("not a database ", 100)) }, 1,
			[]string{"FAIL Data folder", "wick.db", "ok Model server"}},
		"folder is a file": {func(t *testing.T, folder string) { t.Setenv("WICK_HOME", write(t, folder, "file", "")) }, 1,
			[]string{"FAIL Data folder"}},
		"blocked venue": {func(t *testing.T, _ string) {
			venue := binancetest.New(t)
			venue.Setenv(t)
			venue.Fail(http.StatusUnavailableForLegalReasons)
		}, 0, []string{"warn Binance"}},
	} {
		t.Run(name, func(t *testing.T) {
			folder, _ := apptest.Isolate(t)
			fault.cause(t, folder)
			contains(t, examine(t, fault.status), fault.want...)
		})
	}
}

func TestTheDoctorNamesTheSecretThatAPythonToolLacks(t *testing.T) {
	if _, err := exec.LookPath(outside.DefaultPython()); err != nil {
		t.Skip(err)
	}
	folder, _ := apptest.Isolate(t)
	folder = filepath.Join(folder, "tools")
	must(t, os.Mkdir(folder, 0o700))
	write(t, folder, "mood.py", "async def get_mood() -> dict:\n    \"\"\"Gives the mood.\"\"\"\n    return {}\n")
	write(t, folder, "tools.toml", "[mood]\nrequired_secrets = ['MOOD_TOKEN']")
	contains(t, examine(t, 1), "ok Python Python 3.", "FAIL Your tools", "wick key set MOOD_TOKEN")
	t.Setenv("MOOD_TOKEN", "a-token-for-the-mood")
	contains(t, examine(t, 0), "ok Your tools mood")
}

func TestTheDoctorFindsARefusedKey(t *testing.T) {
	_, model := apptest.Isolate(t)
	model.RequireKey("another")
	contains(t, examine(t, 1), "FAIL Model server")
}

func TestTheShellCompletesCommandsAndValues(t *testing.T) {
	apptest.Isolate(t)
	for line, want := range map[string]string{
		"doc": "doctor\t", "--interval 1": "1s\n1m\n15m\n1h\n1d\n1w\n1M\n:", "bars --indicator mac": "macd\n:", "ask --agent An": "Analyst\n:",
		"tool get_tick": "get_ticker\n:", "tool get_ticker g": ":4", "key set FINN": "FINNHUB_API_KEY\n:",
		"bars demo:": "demo:ALPHA\ndemo:BETA\n", "demo:G": "demo:GAMMA\n:", "ask --chart demo:M": "demo:MICRO\n:", "render binance:BTC/U": "binance:BTC/USDT\n",
		"bars pri": ":0", "cycle example l": "level-watcher\n:",
	} {
		if out, _ := succeeds(t, append([]string{"__complete"}, strings.Fields(line)...)...); !strings.HasPrefix(out, want) {
			t.Errorf("%q completes to %q, want %q", line, out, want)
		}
	}
}
