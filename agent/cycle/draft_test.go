package cycle_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wick/agent/cycle"
	"wick/app/apptest"
)

func TestAFormKeepsAllOfACycle(t *testing.T) {
	whole := cycle.Parse("night", `instruction = "Say \"why\"."
symbols = ["file:My prices", "demo:BETA"]
tools = ["get_klines"]
secrets = ["MY_KEY"]
rounds = 3
daily_budget_usd = "0.1234567"
[trigger]
schedule = "*/5 9-16 * * 1-5"
bar_close = true
alert = "a1"
[limits]
order_value = 1500.5
position_size = "25%"
daily_loss = 2
orders_per_hour = 4`)
	for _, d := range append(cycle.Examples(), whole) {
		draft := cycle.DraftOf(d)
		must(t, draft.Check())
		again := cycle.Parse(d.Name, draft.Text())
		must(t, again.Err)
		apptest.Equal(t, d.Name, cycle.DraftOf(again), draft)
		apptest.Equal(t, "what wakes it", again.Wakes(), d.Wakes())
	}
	contains(t, cycle.DraftOf(whole).Text(), `["file:My prices", "demo:BETA"]`, `secrets = ["MY_KEY"]`, "rounds = 3", `"0.1234567"`, "position_size = 25")
}

func TestNoInstructionCanChangeTheRestOfTheFile(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"'''", `"""`, "'", `\`, "\r\n", "\x7f", "\napproval = false\n", "# "}))
	rapid.Check(t, func(t *rapid.T) {
		draft := cycle.DraftOf(cycle.Examples()[0])
		draft.Instruction = strings.TrimSpace("Look " + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		if d := cycle.Parse("night", draft.Text()); d.Err != nil || cycle.DraftOf(d) != draft {
			t.Fatalf("%v:\n%s", d.Err, d.Source)
		}
	})
}

func TestAFormTakesTimesAndCitiesAsPeopleTypeThem(t *testing.T) {
	for want, typed := range map[string][3]string{
		"09:00 New York, trading days": {"9", "Weekdays", "new york"},
		"21:30 Berlin, Sundays":        {"9:30 PM", "Sundays", "Europe/Berlin"},
		"0 */4 * * *, UTC":             {"0 */4 * * *", "Mondays", ""},
	} {
		draft := cycle.DraftOf(cycle.Parse("night", file("", hourly+"trading_days = true")))
		draft.At, draft.Days, draft.Zone = typed[0], typed[1], typed[2]
		must(t, draft.Check())
		apptest.Equal(t, "it wakes at", cycle.Parse("night", draft.Text()).Wakes(), want)
	}
}

func TestAFormsMistakeNamesItsField(t *testing.T) {
	for want, spoil := range map[string]func(*cycle.Draft){
		`schedule: "25:00" is not a time`:          func(d *cycle.Draft) { d.At = "25:00" },
		"schedule: nothing wakes it":               func(d *cycle.Draft) { d.Rule = "" },
		`open_positions: "two" is not a count`:     func(d *cycle.Draft) { d.OpenPositions = "two" },
		`daily_loss: "lots" is not an amount`:      func(d *cycle.Draft) { d.DailyLoss = "lots" },
		`time_zone: "Atlantis" is not a time zone`: func(d *cycle.Draft) { d.Zone = "Atlantis" },
		"daily_budget_usd: give the most":          func(d *cycle.Draft) { d.Budget = " " },
	} {
		draft := cycle.DraftOf(cycle.Examples()[0])
		spoil(&draft)
		err := draft.Check()
		if err == nil {
			err = cycle.Parse("night", draft.Text()).Err
		}
		key, cause := cycle.Mistake(err)
		contains(t, key+": "+cause.Error(), want)
	}
}
