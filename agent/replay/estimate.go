package replay

import (
	"fmt"
	"time"

	"github.com/shopspring/decimal"
)

// Estimate is what a trial is likely to cost.
type Estimate struct {
	Wakes int
	// Likely and Most are dollars. Most is the cycle's budget on each day that it wakes.
	Likely, Most decimal.Decimal
	Free         bool
}

// The size of a usual run, over all its calls.
const usualPromptTokens, usualReplyTokens = 9000, 600

// Estimate counts the wakings, and prices them at what the cycle's runs have cost, or if that is zero at the prices in the settings.
func (t *Trial) Estimate(perRun decimal.Decimal) Estimate {
	settings, days := t.Assistant.Models.Settings(), map[time.Time]int64{}
	// A server on this computer may be a proxy that reports what it pays.
	e := Estimate{Free: !settings.Paid() && perRun.IsZero()}
	if perRun.IsZero() {
		perRun = decimal.NewFromFloat(usualPromptTokens*settings.InputPrice + usualReplyTokens*settings.OutputPrice).Shift(-6)
	}
	for stop, events := range t.events {
		for _, event := range events {
			if event.Skip == "" {
				e.Wakes++
				days[t.Definition.Midnight(time.UnixMilli(t.closes[stop])).UTC()]++
			}
		}
	}
	for _, wakes := range days {
		budget := t.Definition.Budget.Decimal
		e.Likely, e.Most = e.Likely.Add(decimal.Min(budget, perRun.Mul(decimal.NewFromInt(wakes)))), e.Most.Add(budget)
	}
	return e
}

// Describe words the trial and its likely cost.
func (t *Trial) Describe(e Estimate) string {
	_, bars := t.Progress()
	text := fmt.Sprintf("%s wakes %d times in %d bars: %s.", t.Definition.Name, e.Wakes, bars, t.Setup.Describe())
	if e.Free || e.Wakes == 0 {
		return text + " That costs nothing."
	}
	return fmt.Sprintf("%s The model is likely to cost %s USD, and by the cycle's budget at most %s USD. The replay ends early if it reaches today's cap of %.2f USD.",
		text, e.Likely.RoundUp(2).StringFixed(2), e.Most.StringFixed(2), t.Assistant.Models.Settings().DailyCapUSD)
}
