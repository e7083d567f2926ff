package cycle_test

import (
	"strings"
	"testing"
	"time"

	"wick/agent/cycle"
	"wick/app/apptest"
)

func TestAMistakeNamesItsLine(t *testing.T) {
	for want, text := range map[string]string{
		"line 3: ":                                 file(`agent = Trader`, hourly),
		`line 3: unknown key "budget"`:             file(`budget = 1`, hourly),
		`line 3: "soon" is not an interval`:        file(`interval = "soon"`, hourly),
		"line 3: the budget must be above zero":    file(`daily_budget_usd = 0`, hourly),
		`line 3: "-1" is not an amount`:            file(`daily_budget_usd = -1`, hourly),
		"line 3":                                   file(`approval = "no"`, hourly),
		"line 6: approval belongs above":           file("", hourly+"approval = false"),
		"line 5: the schedule cannot be read":      file("", "[trigger]\nschedule = \"9am\""),
		"line 5: that date never comes":            file("", "[trigger]\nschedule = \"0 0 30 2 *\""),
		"line 5: the zone goes in time_zone":       file("", "[trigger]\nschedule = \"TZ=UTC\""),
		`line 6: "New York" is not a time zone`:    file("", hourly+`time_zone = "New York"`),
		"line 5: ":                                 file("", "[trigger]\nrule = \"rsi(14) <\""),
		"line 4: nothing wakes it":                 file("", "[trigger]"),
		"line 7: position_size is a percentage":    file("", hourly+"[limits]\nposition_size = 500"),
		"line 7":                                   file("", hourly+"[limits]\nopen_positions = -2"),
		"line 7: open_positions must be above":     file("", hourly+"[limits]\nopen_positions = 0"),
		"line 7: order_value must be above":        file("", hourly+"[limits]\norder_value = \"$0\""),
		`line 2: "demo:alpha" is listed twice`:     "instruction = \"Look.\"\nsymbols = [\"demo:ALPHA\", \"demo:alpha\"]\n" + hourly,
		"needs max_weight":                         file("", hourly+"[rebalance]"),
		"line 1: a /command runs only in the chat": "instruction = \"/resume\"\nsymbols = [\"demo:ALPHA\"]\n" + hourly,
		"there is no instruction":                  "",
		"over 64 KB":                               strings.Repeat("#", cycle.MaxBytes+1),
	} {
		refused(t, cycle.Parse("night", text).Err, "night.toml: ", want)
	}
	refused(t, cycle.Parse("../night", file("", hourly)).Err, "rename it")
	apptest.Equal(t, "a bad interval in the list", cycle.Parse("night", file(`interval = "7x"`, "[trigger]\nbar_close = true")).Wakes(), "each 7x close")
}

func TestAmountsAreReadAsPeopleWriteThem(t *testing.T) {
	d := cycle.Parse("night", file(`daily_budget_usd = "$0.25"`, hourly+"[limits]\nposition_size = \"25%\"\norder_value = 1500.5"))
	must(t, d.Err)
	apptest.Equal(t, "amounts", d.Budget.String()+" "+d.Limits.PositionSize.String()+" "+d.Limits.OrderValue.String(), "0.25 25 1500.5")
	apptest.Equal(t, "approval by default", d.Approval, true)
}

func TestTheExamplesAreSound(t *testing.T) {
	desk := apptest.Open(t)
	apptest.Equal(t, "examples", len(cycle.Examples()), 3)
	for _, example := range cycle.Examples() {
		example.CheckNames(t.Context(), desk.Assistant)
		must(t, example.Err)
	}
}

func TestABrokenFileDisablesOnlyItself(t *testing.T) {
	desk := apptest.Open(t)
	desk.Write("cycles/a.toml.txt", "\ufeff"+strings.ReplaceAll(file("", hourly), "\n", "\r\n"))
	desk.Write("cycles/b.toml", file(`agent = "Tradr"`, hourly))
	desk.Write("cycles/c.toml", file(`account = "Savings"`, hourly))
	desk.Write("cycles/d.toml", file(`tools = ["get_weather"]`, hourly))
	desk.Write("cycles/e.toml", file(`secrets = ["NEWS_API_KEY", "OPENROUTER_API_KEY", "OTHER_API_KEY"]`, hourly))
	tick(t, desk)
	tick(t, desk)
	cycles := desk.Cycles.Snapshot()
	apptest.Equal(t, "running", cycles.Active(), 1)
	for i, want := range []string{"b.toml: line 3", "c.toml: line 3", "d.toml: line 3", "it needs NEWS_API_KEY and OTHER_API_KEY"} {
		contains(t, cycles.Cycles[i+1].Problem, want)
	}
	apptest.Equal(t, "lines logged, one for each", len(entries(t, desk)), 4)

	t.Setenv("NEWS_API_KEY", "one")
	t.Setenv("OTHER_API_KEY", "two")
	tick(t, desk)
	apptest.Equal(t, "running once the secrets are there", desk.Cycles.Snapshot().Active(), 2)
}

// New York changes its clocks three weeks before Berlin.
func TestAScheduleKeepsToItsZone(t *testing.T) {
	brief, err := cycle.Find(cycle.Examples(), "morning-brief")
	must(t, err)
	berlin, err := time.LoadLocation("Europe/Berlin")
	must(t, err)
	for day, want := range map[int]string{5: "Thu 15:00", 14: "Mon 14:00", 31: "Tue 15:00"} {
		apptest.Equal(t, "next", brief.Trigger.Next(time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC)).In(berlin).Format("Mon 15:04"), want)
	}
}
