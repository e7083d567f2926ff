package crash_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"wick/internal/crash"
)

const secret = "sk-or-v1-0123456789abcdef"

// TestMain lets the test binary play the program that crashes, and its monitor.
func TestMain(m *testing.M) {
	crash.Monitor("1.2.3")
	if how := os.Getenv("CRASH_HOW"); how != "" {
		if crash.Watch(os.Getenv("CRASH_FOLDER")) != nil {
			os.Exit(9)
		}
		go failInTheBackground(how, 0x5ec2e75ec2e7)
		select {}
	}
	m.Run()
}

//go:noinline
func failInTheBackground(how string, _ uint64) {
	switch how {
	case "message":
		panic("refused " + secret + "\ngoroutine 1 [running]:\n" + secret + "(0x1)\n\t/" + secret + ".go:1")
	case "index":
		_ = []int{}[len(how)]
	case "nil":
		_ = *map[string]*int{}[how]
	}
}

func TestACrashOnAnyGoroutineLeavesAReportWithoutData(t *testing.T) {
	for how, cause := range map[string]string{"message": "message is left out", "index": "index out of range\n", "nil": "nil pointer dereference\n"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			program := exec.Command(os.Args[0])
			program.Env = append(os.Environ(), "CRASH_HOW="+how, "CRASH_FOLDER="+folder)
			if output, _ := program.CombinedOutput(); program.ProcessState.ExitCode() != 2 {
				t.Fatalf("it did not crash: %s", output)
			}
			path := ""
			for deadline := time.Now().Add(30 * time.Second); path == "" && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
				path = crash.Collect(folder)
			}
			report, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, part := range []string{"Wick 1.2.3 crashed", cause, "crash_test.failInTheBackground\n", "crash_test.go:", "created by"} {
				if !strings.Contains(string(report), part) {
					t.Errorf("the report lacks %q:\n%s", part, report)
				}
			}
			if strings.Contains(string(report), secret) || strings.Contains(string(report), "5ec2e7") {
				t.Errorf("the report holds data:\n%s", report)
			}
			if again := crash.Collect(folder); again != "" {
				t.Errorf("%s was announced twice", again)
			}
		})
	}
}
