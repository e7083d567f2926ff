package outside_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wick/app/apptest"
	"wick/tools"
)

func TestAPrivateKeyStaysOutOfTheLogAndOfErrors(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	t.Setenv("PEM", "firstLineOfTheKey\nsecondLineOfTheKey\n")
	desk.Write("tools/sign.py", function("sign", `print(os.getenv("PEM")) or getattr(os, os.getenv("PEM"))`))
	desk.Write("tools/tools.toml", "[sign]\nrequired_secrets = ['PEM']")
	result := call(t, desk, "sign", "")
	contains(t, result, "AttributeError", "[PEM]")
	desk.Restart() // so that all of its output has been logged
	lacks(t, result+read(t, desk.LogPath()), "LineOfTheKey")
}

func TestAmountsKeepEveryDigitThroughAUnionAndBack(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	desk.Write("tools/exact.py", "from decimal import Decimal\n"+function("nan", `{"n": Decimal("NaN")}`)+`
import enum
from typing import Union
Side = enum.Enum("Side", {"BUY": "buy"})
async def echo(amount: Union[int, Decimal, list[Decimal]], side: Union[Side, int]) -> dict:
    """Echoes.

    Args:
        amount: How much.
        side: Which way.
    """
    return {"amount": amount, "side": [side, side is Side.BUY]}`)
	apptest.Equal(t, "one", call(t, desk, "echo", `{"amount":0.123456789012345678901,"side":"buy"}`), `{"amount":"0.123456789012345678901","side":["buy",true]}`)
	apptest.Equal(t, "several", call(t, desk, "echo", `{"amount":[8.12e-9],"side":2}`), `{"amount":["0.00000000812"],"side":[2,false]}`)
	contains(t, call(t, desk, "nan", ""), "None for NaN")
}

func TestACrashIsNotBlamedOnWhatAnEarlierCallPrinted(t *testing.T) {
	desk := withFile(t, "unruly.py")
	call(t, desk, "misbehave", `{"how":"print"}`)
	eventually(t, "the output", func() bool { return strings.Contains(read(t, desk.LogPath()), "stray bytes") })
	result := call(t, desk, "misbehave", `{"how":"crash"}`)
	contains(t, result, "exit status 7")
	lacks(t, result, "stray")
}

func TestACallThatEndsWithABlockedOneSaysWhy(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	desk.Write("tools/slow.py", "import asyncio, time\n"+function("wait", `open("begun", "w").close() or await asyncio.sleep(600)`)+function("block", "time.sleep(600)"))
	result := make(chan string)
	go func() { result <- call(t, desk, "wait", "") }()
	eventually(t, "the call", func() bool { _, err := os.Stat(filepath.Join(desk.ToolsFolder(), "begun")); return err == nil })
	hasty, env := *desk.Tools, desk.ToolEnv()
	hasty.Timeout, env.Approve = 200*time.Millisecond, func(context.Context, tools.Tool, string) bool { return true }
	contains(t, hasty.Call(t.Context(), env, "block", "{}").JSON, "gave no result")
	contains(t, <-result, "another call to it hung", "may have acted")
}

func TestABlockingCallDoesNotHoldUpTheFilesOtherTools(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	desk.Write("tools/slow.py", "import threading\nreleased = threading.Event()\n"+
		function("block", `open("begun", "w").close() or {"released": released.wait(10)}`)+function("release", `released.set() or {}`)+
		function("where", `{"main": threading.current_thread() is threading.main_thread()}`))
	result := make(chan string)
	go func() { result <- call(t, desk, "block", "") }()
	eventually(t, "the call", func() bool { _, err := os.Stat(filepath.Join(desk.ToolsFolder(), "begun")); return err == nil })
	apptest.Equal(t, "the other tool", call(t, desk, "release", ""), "{}")
	apptest.Equal(t, "the blocked one", <-result, `{"released":true}`)
	apptest.Equal(t, "afterwards", call(t, desk, "where", ""), `{"main":true}`)
}

func TestATypeAliasStandsForItsHint(t *testing.T) {
	desk := apptest.Open(t).UsePython()
	desk.Write("tools/alias.py", `from decimal import Decimal
type Amount = Decimal | None
type Tree = list[Tree]
async def double(amount: Amount) -> dict:
    """Doubles. \n\nArgs:\n amount: How much."""
    return {"twice": amount and amount * 2}
async def endless(tree: Tree) -> dict:
    """Is refused, and spoils nothing. \n\nArgs:\n tree: It."""`)
	apptest.Equal(t, "given", call(t, desk, "double", `{"amount":0.1}`), `{"twice":"0.2"}`)
	apptest.Equal(t, "left out", call(t, desk, "double", `{}`), `{"twice":null}`)
}
