// Package evaluation scores a real model on plain requests, each judged by the chart or the figure that it should produce.
//
//	go test ./app/evaluation -v -timeout 3h -run Model -settings /path/to/settings.toml
package evaluation

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/app"
	"wick/charts"
	"wick/internal/market"
	"wick/tools"
	"wick/variables"
)

var (
	settingsFile = flag.String("settings", "", "a settings.toml that names the model to score")
	part         = flag.String("part", "all", "tuning, held-out or all")
)

type request struct {
	text string
	// given holds /commands that set the chart up, and chip is a context variable to attach.
	given, chip string
	// like holds /commands that leave the chart as it should be. A {path} is a figure of the chip.
	like string
	// says is the figure that the answer must give: a path in the chip, or a tool, its arguments and a path in its result.
	says    string
	heldOut bool
}

// trial is one request on a desk of its own, on the simulated market at a fixed time.
type trial struct {
	*testing.T
	*app.Desk
	draft agent.Draft
}

func (t trial) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func begin(t *testing.T, r request, settings []byte) trial {
	folder := t.TempDir()
	trial := trial{T: t, draft: agent.Draft{Text: r.text}}
	trial.check(os.WriteFile(filepath.Join(folder, "settings.toml"), settings, 0o600))
	options := app.Options{Folder: folder, Offline: true, Now: func() time.Time { return time.Date(2026, 5, 14, 9, 30, 0, 0, time.UTC) }}
	desk, err := app.Open(options)
	if trial.check(err); settings != nil && desk.Settings().Model.Paid() {
		trial.check(desk.Close())
		options.Offline = false
		desk, err = app.Open(options)
		trial.check(err)
	}
	t.Cleanup(func() { trial.check(desk.Close()) })
	trial.Desk = desk
	trial.check(desk.Own(t.Context(), agent.SessionOptions{}))
	trial.commands("/set_symbol demo:ALPHA\n" + r.given)
	trial.check(desk.Session.Open(t.Context(), ""))
	if name, arg, attached := strings.Cut(r.chip, ":"); attached {
		value, err := desk.Assistant.Variables.Begin(desk.Assistant.Env(desk.Scope(), trial.draft)).Resolve(t.Context(), name, arg)
		trial.check(err)
		trial.draft.Chips = []variables.Chip{*value.Chip}
	}
	return trial
}

func (t trial) send(draft agent.Draft) *agent.Turn {
	t.check(t.Session.Send(t.Context(), t.Scope(), draft))
	return t.Session.Wait()
}

var chipPath = regexp.MustCompile(`\{[a-z.]+\}`)

func (t trial) commands(lines string) {
	for line := range strings.Lines(lines) {
		line = chipPath.ReplaceAllStringFunc(line, func(path string) string { return market.Number(t.figure(strings.Trim(path, "{}"))).String() })
		if turn := t.send(agent.Draft{Text: line}); turn.State != agent.Done {
			t.Fatalf("%s: %s", line, turn.Error)
		}
	}
}

func (t trial) figure(says string) float64 {
	words := strings.Fields(says)
	var source string
	if len(words) == 1 {
		source = t.draft.Chips[0].Content
	} else {
		outcome := t.Tools.Call(t.Context(), &tools.Env{Scope: t.Scope(), Workspace: t.Workspace}, words[0], words[1])
		t.check(outcome.Err)
		source = outcome.JSON
	}
	var value any
	t.check(json.Unmarshal([]byte(source), &value))
	for key := range strings.SplitSeq(words[len(words)-1], ".") {
		value = value.(map[string]any)[key]
	}
	return value.(float64)
}

// chart describes what matters about the workspace. Labels, colours and the order of things do not.
func (t trial) chart() string {
	workspace := t.Workspace.Snapshot()
	chart := workspace.Chart()
	var objects []string
	for _, added := range chart.Indicators {
		objects = append(objects, added.Spec.String())
	}
	for _, drawing := range workspace.Drawings {
		var prices []float64
		for _, point := range drawing.Points {
			prices = append(prices, point.Price)
		}
		object := fmt.Sprint(drawing.Kind, drawing.Symbol, slices.Sorted(slices.Values(prices)))
		if from, to := drawing.Span(); drawing.Kind != charts.HorizontalLine {
			object += market.Stamp(from)[:10] + market.Stamp(to)[:10]
		}
		objects = append(objects, object)
	}
	slices.Sort(objects)
	return fmt.Sprint(workspace.Grid, chart.Symbol, " ", chart.Interval, " ", chart.Type, " ", chart.Scale, chart.Compared, objects)
}

var number = regexp.MustCompile(`\d[\d,]*(?:\.(\d+))?`)

// gives reports whether an answer holds a figure, rounded to no fewer than three significant digits.
func gives(answer string, figure float64) bool {
	return slices.ContainsFunc(number.FindAllStringSubmatch(answer, -1), func(match []string) bool {
		value, _ := strconv.ParseFloat(strings.ReplaceAll(match[0], ",", ""), 64)
		return math.Abs(value-figure) <= min(0.51*math.Pow10(-len(match[1])), 0.005*figure)
	})
}

// judge returns what is wrong after a request, or "". A question must leave the chart alone.
func judge(t *testing.T, r request, tried trial, answer string) string {
	wanted := begin(t, r, nil)
	if wanted.commands(r.like); tried.chart() != wanted.chart() {
		return fmt.Sprintf("the chart is %s, not %s", tried.chart(), wanted.chart())
	}
	if r.says != "" && !gives(answer, wanted.figure(r.says)) {
		return fmt.Sprintf("the answer lacks %s", market.Number(wanted.figure(r.says)))
	}
	return ""
}

func TestDoingNothingFailsEveryRequest(t *testing.T) {
	for _, r := range requests {
		t.Run(r.text, func(t *testing.T) {
			if judge(t, r, begin(t, r, nil), "It is 14, or 1,000.") == "" {
				t.Error("it passed")
			}
		})
	}
}

func TestModel(t *testing.T) {
	if *settingsFile == "" {
		t.Skip("it calls a real model; name one with -settings")
	}
	settings, err := os.ReadFile(*settingsFile)
	if err != nil {
		t.Fatal(err)
	}
	passed, asked := map[bool]int{}, map[bool]int{}
	for _, r := range requests {
		if *part != "all" && r.heldOut != (*part == "held-out") {
			continue
		}
		t.Run(r.text, func(t *testing.T) {
			tried := begin(t, r, settings)
			turn := tried.send(tried.draft)
			if turn.NeedsSettings {
				t.Fatal(turn.Error)
			}
			asked[r.heldOut]++
			if fault := judge(t, r, tried, turn.Answer()); fault == "" && turn.State == agent.Done {
				passed[r.heldOut]++
			} else if !r.heldOut {
				for _, call := range turn.Calls() {
					t.Logf("called %s %s: %s", call.Name, call.Arguments, call.Summary)
				}
				t.Logf("MISSED: %s %s; it said %.200q", fault, turn.Error, turn.Answer())
			}
		})
	}
	t.Logf("Score: %d of %d tuning requests, %d of %d held out", passed[false], asked[false], passed[true], asked[true])
}
