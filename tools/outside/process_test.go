package outside_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"wick/app"
	"wick/app/apptest"
	"wick/tools"
	"wick/tools/outside"
)

// playWick starts a tool and a child of that, prints their ids, and then has the tool block.
func playWick() {
	ctx := context.Background()
	desk, err := app.Open(app.Options{Offline: true})
	if err != nil || desk.Visit(ctx) != nil {
		os.Exit(1)
	}
	desk.Tools.Ready(ctx)
	env := desk.ToolEnv()
	env.Approve = func(context.Context, tools.Tool, string) bool { return true }
	fmt.Printf("[%s,%s]\n", desk.Tools.Call(ctx, env, "pid", "").JSON, desk.Tools.Call(ctx, env, "misbehave", `{"how":"spawn"}`).JSON)
	desk.Tools.Call(ctx, env, "misbehave", `{"how":"block"}`)
}

func awaitEnd(t *testing.T, results string) {
	var processes []struct{ PID int }
	must(t, json.Unmarshal([]byte(results), &processes))
	for _, process := range processes {
		if process.PID == 0 {
			t.Fatal(results)
		}
		eventually(t, "the process to end", func() bool {
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process.PID))
			return err != nil || strings.Contains(string(status), ") Z ")
		})
	}
}

func TestNoProcessOutlivesWickClosedOrKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("processes are looked up in /proc")
	}
	desk := withFile(t, "unruly.py")
	started := fmt.Sprintf("[%s,%s]", call(t, desk, "pid", ""), call(t, desk, "misbehave", `{"how":"spawn"}`))
	desk.Restart()
	awaitEnd(t, started)

	wick := exec.Command(os.Args[0])
	wick.Env = append(os.Environ(), "PLAY=wick")
	output, err := wick.StdoutPipe()
	must(t, err)
	must(t, wick.Start())
	started, err = bufio.NewReader(output).ReadString('\n')
	must(t, wick.Process.Kill())
	apptest.Refused(t, wick.Wait(), "killed")
	must(t, err)
	awaitEnd(t, started)
}

func TestMakingAnEnvironmentSaysWhyItFailed(t *testing.T) {
	_, err := outside.MakeEnvironment(t.Context(), "no-such-python", t.TempDir(), func(string) {})
	apptest.Refused(t, err, "no-such-python was not found")
	_, err = outside.MakeEnvironment(t.Context(), apptest.Python(t), os.DevNull+"/folder", func(string) {})
	apptest.Refused(t, err, "venv failed", "Not a directory")
}

func TestAMadeEnvironmentHasThePackages(t *testing.T) {
	if os.Getenv("TEST_PIP") == "" {
		t.Skip("set TEST_PIP=1 to download the packages")
	}
	steps := 0
	python, err := outside.MakeEnvironment(t.Context(), "", t.TempDir(), func(string) { steps++ })
	must(t, err)
	must(t, exec.Command(python, "-c", "import "+strings.Join(outside.Packages, ",")).Run())
	apptest.Equal(t, "progress was shown", steps > 0, true)
}
