package cycle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"wick/internal/spelling"
)

// Draft is a cycle as a form holds it. Its text is as it was typed, and an empty field is left out of the file.
type Draft struct {
	Agent, Instruction, Symbols, Interval, Account, Tools, Budget string
	Approval, Notify                                              bool

	// At is a time of day on Days, which is one of Weekdays. It may also be a whole cron schedule.
	At, Days, Zone, Rule, Alert string
	TradingDays, BarClose       bool

	OrderValue, PositionSize, DailyLoss, OpenPositions, OrdersPerHour, MaxWeight string
	RequireStop                                                                  bool

	// These have no field, and are carried over.
	secrets, rounds string
}

// DraftOf returns a sound cycle's draft.
func DraftOf(d Definition) Draft {
	unlessZero := func(number any) string {
		return map[bool]string{true: fmt.Sprint(number)}[fmt.Sprint(number) != "0"]
	}
	t, l := d.Trigger, d.Limits
	f := Draft{
		Agent: d.Agent, Instruction: strings.TrimSpace(d.Instruction), Symbols: strings.Join(d.Symbols, ", "), Interval: string(d.Interval), Account: d.Account,
		Tools: strings.Join(d.Tools, ", "), Budget: d.Budget.String(), Approval: d.Approval, Notify: d.Notify, secrets: strings.Join(d.Secrets, ", "),
		Zone: t.TimeZone, Rule: strings.Join(strings.Fields(t.Rule), " "), Alert: t.Alert, TradingDays: t.TradingDays, BarClose: t.BarClose,
		OrderValue: unlessZero(l.OrderValue), PositionSize: unlessZero(l.PositionSize), DailyLoss: unlessZero(l.DailyLoss),
		OpenPositions: unlessZero(l.OpenPositions), OrdersPerHour: unlessZero(l.OrdersPerHour), RequireStop: l.RequireStop,
	}
	if f.At, f.Days = plainSchedule(t.Schedule); f.At == "" {
		f.At, f.Days = t.Schedule, Weekdays[0]
	}
	if d.Rounds != defaultRounds {
		f.rounds = strconv.Itoa(d.Rounds)
	}
	if d.Rebalance != nil {
		f.MaxWeight = d.Rebalance.MaxWeight.String()
	}
	return f
}

// Check finds the mistakes that Parse could word only for a file.
func (f Draft) Check() error {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	switch {
	case len(splitList(f.Symbols)) == 0:
		return wrong("symbols", "give at least one symbol, such as binance:BTC/USDT")
	case blank(f.Instruction):
		return wrong("instruction", "say what the agent should do when it wakes")
	case blank(f.At+f.Rule+f.Alert) && !f.BarClose:
		return wrong("schedule", "nothing wakes it; give a time, a rule, a line or an alert")
	case !blank(f.At) && len(strings.Fields(cronOf(f.At, f.Days))) != 5:
		return wrong("schedule", "%.40q is not a time; write one such as 09:00", f.At)
	case blank(f.Budget):
		return wrong("daily_budget_usd", "give the most that the model may cost in a day, such as 1")
	}
	for _, count := range [][2]string{{"open_positions", f.OpenPositions}, {"orders_per_hour", f.OrdersPerHour}} {
		if _, err := strconv.ParseUint(strings.TrimSpace(count[1]), 10, 16); err != nil && !blank(count[1]) {
			return wrong(count[0], "%.40q is not a count; write a whole number such as 2, or leave it empty", count[1])
		}
	}
	return nil
}

// Text returns the draft as a cycle's file.
func (f Draft) Text() string {
	var text strings.Builder
	section := func(heading string, keysAndValues ...string) {
		for i := 0; i < len(keysAndValues); i += 2 {
			if value := keysAndValues[i+1]; value != "" {
				fmt.Fprintf(&text, "%s%s = %s\n", heading, keysAndValues[i], value)
				heading = ""
			}
		}
	}
	ifSet, schedule := map[bool]string{true: "true"}, cronOf(f.At, f.Days)
	section("", "agent", quoted(f.Agent), "symbols", quotedList(f.Symbols), "interval", quoted(f.Interval), "account", quoted(f.Account),
		"tools", quotedList(f.Tools), "secrets", quotedList(f.secrets), "daily_budget_usd", number(f.Budget), "rounds", f.rounds,
		"approval", strconv.FormatBool(f.Approval), "notify", ifSet[f.Notify])
	section("\n", "instruction", paragraph(f.Instruction))
	section("\n[trigger]\n", "schedule", quoted(schedule), "time_zone", quoted(spelling.Zone(f.Zone)), "trading_days", ifSet[f.TradingDays && schedule != ""],
		"bar_close", ifSet[f.BarClose], "rule", quoted(f.Rule), "alert", quoted(f.Alert))
	section("\n[limits]\n", "order_value", number(f.OrderValue), "position_size", number(f.PositionSize), "daily_loss", number(f.DailyLoss),
		"open_positions", number(f.OpenPositions), "orders_per_hour", number(f.OrdersPerHour), "require_stop", ifSet[f.RequireStop])
	section("\n[rebalance]\n", "max_weight", number(f.MaxWeight))
	return text.String()
}

// quoted returns a TOML string, or "" for blank text. JSON's escapes are TOML's too.
func quoted(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "\x7f", `\u007f`)
}

// paragraph is quoted, but keeps the lines as lines where TOML can.
func paragraph(text string) string {
	awkward := func(r rune) bool { return unicode.IsControl(r) && r != '\n' || r == utf8.RuneError }
	if text = strings.TrimSpace(text); text == "" || strings.Contains(text, "'''") || strings.ContainsFunc(text, awkward) {
		return quoted(text)
	}
	return "'''\n" + text + "\n'''"
}

// TOML reads more decimals than these as a float, and rounds them.
var bareNumber = regexp.MustCompile(`^0*(\d{1,9}(\.\d{1,6})?)$`)

func number(text string) string {
	if match := bareNumber.FindStringSubmatch(strings.TrimSpace(text)); match != nil {
		return match[1]
	}
	return quoted(text)
}

// splitList takes commas or spaces between names. Only an imported file's name can hold a space.
func splitList(text string) (names []string) {
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); strings.HasPrefix(part, "file:") {
			names = append(names, part)
		} else {
			names = append(names, strings.Fields(part)...)
		}
	}
	return names
}

func quotedList(text string) string {
	names := splitList(text)
	if len(names) == 0 {
		return ""
	}
	for i, name := range names {
		names[i] = quoted(name)
	}
	return "[" + strings.Join(names, ", ") + "]"
}

// Mistake returns the key that an error is about, or "", and its cause without the file and line.
func Mistake(err error) (key string, cause error) {
	if at, is := errors.AsType[mistake](err); is {
		return at.key, at.error
	}
	return "", cmp.Or(errors.Unwrap(err), err)
}
