package outside_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/tools"
)

func TestTheManualsToolIsCalledInAChat(t *testing.T) {
	desk := apptest.Open(t)
	desk.AddFundingTool()
	desk.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "get_funding", Arguments: `{"symbol":"NOPE"}`}, llmtest.Call{Name: "get_funding", Arguments: `{"symbol":"BTCUSDT"}`}),
		llmtest.Text("Funding averages 0.0125%."))
	turn := desk.Ask("How is funding?")
	apptest.Equal(t, "answer", turn.Answer(), "Funding averages 0.0125%.")
	contains(t, turn.Calls()[0].Result, "funding.py:17: HTTPStatusError", "400 Bad Request")
	apptest.Equal(t, "result", desk.LastRequest().Last().Content, `{"latest_percent":0.04,"mean_percent":0.0125,"negative_periods":1,"symbol":"BTCUSDT"}`)
	offered, err := json.Marshal(desk.Model.Requests()[0].Tools)
	must(t, err)
	contains(t, string(offered), "Summarise the recent funding", "How many funding periods to read.")
	contains(t, read(t, desk.LogPath()), "Traceback", "raise_for_status")
	contains(t, read(t, apptest.InProject("docs/python-tools.md")), read(t, apptest.InProject("examples/python/funding.py")), read(t, apptest.InProject("examples/python/tools.toml")))
}

func TestHintsAndDocstringMakeTheSchemaAndTheArguments(t *testing.T) {
	desk := withFile(t, "typed.py")
	contains(t, call(t, desk, "typed", `{"amount":"0.123456789012345678901","side":"SELL","levels":[1,2.5],"weights":{"A":1}}`),
		`[Decimal('0.123456789012345678901'), \u003cSide.SELL: 'sell'\u003e, None, [1.0, 2.5], {'A': 1.0}, '1d', 3]`, `"big":1180591620717411303424`)
	contains(t, call(t, desk, "typed", `{"amount":1,"side":"hold","levels":[]}`), `unknown side \"hold\"`)
	tool := desk.Outside.Tools()[0]
	encoded, err := json.Marshal(tool.Schema.JSON())
	must(t, err)
	contains(t, string(encoded), `"description":"How much, in base units."`, `"required":["amount","side","levels"]`, `"default":3`, `"enum":["1d","1w"]`, `"items":{"type":"number"}`)
	apptest.Equal(t, "description", tool.Description, "Shows what it was given.\n\nReturns:\n    The arguments.")
}

func TestAMistakeIsReportedWithItsLineAndSpoilsNothingElse(t *testing.T) {
	desk := withFile(t, "flawed.py")
	desk.Write("tools/syntax.py", "x = 1\nasync def f(:\n")
	desk.Write("tools/needy.py", "import not_installed\n")
	desk.Write("tools/plain.py", "def forgot() -> dict:\n    return {}\n")
	desk.Write("tools/notepad.py.txt", "")
	desk.Write("tools/typo.py", function("typo", "{}"))
	desk.Write("tools/tools.toml", "[flawed]\nread_only = ['sonud']\n[typo]\nreadonly = []\n[gone]\n")
	contains(t, problems(t, desk), "flawed.py:5: undocumented has no description", "flawed.py:9: unhinted has no type hint for symbol",
		"flawed.py:18: unexplained does not describe symbol", "flawed.py:23: dated takes a date", "did you mean sound",
		"syntax.py:2: SyntaxError", "needy.py:1: ModuleNotFoundError", "-m pip install not_installed", "plain.py:1: forgot is not a tool; write async def",
		"rename it to notepad.py", `typo.py: tools.toml: unknown key "readonly"; did you mean read_only`, "there is no gone.py")
	apptest.Equal(t, "tools", names(desk), "sound")
	contains(t, desk.Notice().Text, "In your tools")

	desk.Write("tools/tools.toml", "[flawed\n")
	contains(t, problems(t, desk), "flawed.py: tools.toml: toml: line")
	apptest.Equal(t, "tools", names(desk), "")
}

func TestACallThatGoesWrongGivesAShortErrorAndTheNextWorks(t *testing.T) {
	desk := withFile(t, "unruly.py")
	for _, c := range []struct {
		how, want string
		restarts  bool
	}{
		{"print", `{"read":""}`, false}, {"raise", `{"error":"unruly.py:24: ValueError: bad luck"}`, false}, {"exit", "unruly.py:26: SystemExit: 3", false},
		{"huge", "unruly.py:13: misbehave returned over 4 MB", false}, {"set", "not JSON (it holds a set)", false}, {"nan", "None for NaN", false},
		{"list", "returned list; return a dict", false}, {"lookup", "offline mode allows only this computer", false},
		{"wait", "gave no result within 200ms; it may have acted", false}, {"block", "gave no result within", true},
		{"crash", "its process ended (exit status 7)", true},
	} {
		before := call(t, desk, "pid", "")
		if strings.Contains(c.want, "no result") {
			desk.Tools.Timeout = 200 * time.Millisecond
		}
		contains(t, call(t, desk, "misbehave", `{"how":"`+c.how+`"}`), c.want)
		desk.Tools.Timeout = 0
		after := call(t, desk, "pid", "")
		contains(t, after, `{"pid":`)
		apptest.Equal(t, "restarted after "+c.how, before != after, c.restarts)
	}
	contains(t, desk.Tools.LastError(desk.Outside.Tools()[1]), "exit status 7")
	contains(t, read(t, desk.LogPath()), "stray words", "and stray bytes", "with a second line")
}

func TestFilesReloadAsTheyAreReallySaved(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	desk.Write("tools/_shared.py", "VALUE = 1")
	path := desk.Write("tools/json.py", "\ufeffimport json, _shared\r\n"+function("value", `json.loads('{"v": %d}' % _shared.VALUE)`))
	apptest.Equal(t, "first", call(t, desk, "value", ""), `{"v":1}`)
	desk.Write("tools/_shared.py", "VALUE = 22")
	apptest.Equal(t, "after a helper changed", call(t, desk, "value", ""), `{"v":22}`)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(function("value", `{"v": "€"}`))
	must(t, err)
	desk.Write("tools/json.py", wide)
	apptest.Equal(t, "in UTF-16", call(t, desk, "value", ""), `{"v":"€"}`)
	must(t, os.Remove(path))
	contains(t, call(t, desk, "value", ""), "unknown tool")
}

func TestAReloadLetsACallUnderWayFinish(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	desk.Write("tools/slow.py", function("version", `{"v": 1}`)+`import asyncio
async def slow() -> dict:
    'Waits for a file.'
    open("begun", "w").close()
    while not os.path.exists("finish"):
        await asyncio.sleep(0.01)
    return {"finished": True}`)
	result := make(chan string)
	go func() { result <- call(t, desk, "slow", "") }()
	eventually(t, "the call", func() bool { _, err := os.Stat(filepath.Join(desk.ToolsFolder(), "begun")); return err == nil })
	apptest.Equal(t, "beside it", call(t, desk, "version", ""), `{"v":1}`)
	desk.Write("tools/slow.py", function("version", `{"v": 2}`))
	apptest.Equal(t, "reloaded", call(t, desk, "version", ""), `{"v":2}`)
	desk.Write("tools/finish", "")
	apptest.Equal(t, "the old call", <-result, `{"finished":true}`)
}

func TestAToolGetsItsOwnSecretsAloneAndTheyNeverComeBack(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	const secret = `s3cr3t "+/value`
	t.Setenv("OTHER_KEY", "987654321")
	desk.Write("tools/mine.py", "import urllib.parse\n"+function("environment", `{**os.environ, os.getenv("MY_KEY"): [urllib.parse.quote_plus(os.getenv("MY_KEY"))]}`)+
		function("leak", `print(os.getenv("MY_KEY")) or int(os.getenv("MY_KEY"))`))
	desk.Write("tools/other.py", function("number", `{"n": int(os.getenv("OTHER_KEY"))}`))
	desk.Write("tools/tools.toml", "[mine]\nrequired_secrets = ['MY_KEY']\nenv = {LIMIT = 5}\n[other]\nrequired_secrets = ['OTHER_KEY']")
	contains(t, problems(t, desk), "mine.py: MY_KEY is not set", "wick key set MY_KEY")
	contains(t, call(t, desk, "environment", ""), "MY_KEY is not set")
	apptest.Equal(t, "the other file", call(t, desk, "number", ""), `{"n":"[OTHER_KEY]"}`)

	must(t, desk.Secrets.Set(t.Context(), "MY_KEY", "", secret))
	desk.Outside.Reload()
	result := call(t, desk, "environment", "") + call(t, desk, "leak", "")
	apptest.Equal(t, "the notice", desk.Notice(), nil)
	contains(t, result, `"MY_KEY":"[MY_KEY]"`, `"[MY_KEY]":["[MY_KEY]"]`, `"LIMIT":"5"`, "ValueError")
	desk.Restart() // so that all of its output has been logged
	lacks(t, result+read(t, desk.LogPath()), "s3cr3t", "987654321", apptest.Key, "WICK_HOME")
}

func TestAWriteToolAsksUntilItIsTrustedByName(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	desk.Write("tools/my exchange.py", function("placeOrder", `{"mine": 1}`)+function("get_ticker", `{"mine": 2}`)+function("withdraw", `{"mine": 3}`))
	desk.Write("tools/tools.toml", "['my exchange']\nread_only = ['get_ticker']")
	desk.Write("agents/Own.toml", "prompt = 'Go.'\ntools = ['my_exchange_placeOrder', 'my_exchange_get_ticker', 'withdraw']")
	byAgent := func(name string) string {
		desk.Model.Reply(llmtest.Calls("", llmtest.Call{Name: name, Arguments: "{}"}), llmtest.Text("Done."))
		return desk.Ask("@Own go").Calls()[0].Result
	}
	apptest.Equal(t, "read-only", byAgent("my_exchange_get_ticker"), `{"mine":2}`)
	contains(t, call(t, desk, "get_ticker", ""), `"simulated":true`)
	permit(desk, "my exchange.py:withdraw", tools.Allow)
	contains(t, byAgent("withdraw"), "needs the trader's approval")
	permit(desk, "my exchange.py:withdraw", tools.Trusted)
	apptest.Equal(t, "trusted", byAgent("withdraw"), `{"mine":3}`)
	contains(t, byAgent("my_exchange_placeOrder"), "needs the trader's approval")
	desk.Run("halt", "")
	contains(t, byAgent("withdraw"), "halted")
	desk.Run("resume", "")

	// A namesake from another file inherits no trust.
	desk.Write("tools/a.py", function("withdraw", "{}"))
	contains(t, byAgent("withdraw"), "needs the trader's approval")
	contains(t, names(desk), "my_exchange_withdraw")
	apptest.Refused(t, desk.ChangeSettings(func(s *app.Settings) { s.Tools["place_order"] = tools.Trusted }), "use allow, ask or off")
}

func TestPythonIsNeededOnlyOnceThereIsAToolFile(t *testing.T) {
	desk := apptest.Open(t)
	t.Setenv("PATH", t.TempDir())
	apptest.Equal(t, "problems", problems(t, desk), "")
	desk.Write("tools/one.py", function("one", "{}"))
	contains(t, problems(t, desk), "was not found; install Python")
	desk.Model.Reply(llmtest.Text("Still here."))
	apptest.Equal(t, "answer", desk.Ask("hello").Answer(), "Still here.")
	apptest.Refused(t, desk.MakePython(t.Context(), func(string) {}), "offline")
	if _, err := os.Stat(filepath.Join(desk.Folder, "python")); err == nil {
		t.Error("an environment was begun offline")
	}
}

func BenchmarkWarmPythonCall(b *testing.B) {
	desk := withFile(b, "unruly.py")
	permit(desk, "unruly.py:pid", tools.Trusted)
	contains(b, call(b, desk, "pid", ""), `{"pid":`)
	env := desk.ToolEnv()
	for b.Loop() {
		must(b, desk.Tools.Call(b.Context(), env, "pid", "{}").Err)
	}
}
