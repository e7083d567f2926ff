// Package cycle runs agents unattended. A cycle is a file that says who is asked what, when, and within which limits.
package cycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
	"github.com/shopspring/decimal"

	"wick/agent"
	"wick/internal/market"
	"wick/internal/spelling"
	"wick/internal/trading"
	"wick/internal/trading/engine"
)

// The bounds of a cycle's file.
const (
	MaxBytes   = 64 << 10
	MaxSymbols = 30
)

const defaultRounds = 10

// Definition is a cycle as its file gives it.
type Definition struct {
	Name string `toml:"-"`
	// Source is the file's text, and Err why it cannot run.
	Source string `toml:"-"`
	Err    error  `toml:"-"`

	Agent       string          `toml:"agent"`
	Instruction string          `toml:"instruction"`
	Symbols     []string        `toml:"symbols"`
	Interval    market.Interval `toml:"interval"`
	Account     string          `toml:"account"`
	Tools       []string        `toml:"tools"`
	Secrets     []string        `toml:"secrets"`
	Budget      Amount          `toml:"daily_budget_usd"`
	Rounds      int             `toml:"rounds"`
	Approval    bool            `toml:"approval"`
	Notify      bool            `toml:"notify"`
	Trigger     Trigger         `toml:"trigger"`
	Limits      Limits          `toml:"limits"`
	Rebalance   *Rebalance      `toml:"rebalance"`
}

// Limits apply on top of the account's. One that is left out is zero, and leaves the account's alone.
type Limits struct {
	OrderValue    Amount `toml:"order_value"`
	PositionSize  Amount `toml:"position_size"`
	DailyLoss     Amount `toml:"daily_loss"`
	OpenPositions uint16 `toml:"open_positions"`
	OrdersPerHour uint16 `toml:"orders_per_hour"`
	RequireStop   bool   `toml:"require_stop"`
}

// Rebalance makes a cycle end in weights instead of orders of its own.
type Rebalance struct {
	MaxWeight Amount `toml:"max_weight"`
}

var keys = strings.Fields(`agent instruction symbols interval account tools secrets daily_budget_usd rounds approval notify trigger limits rebalance
	trigger.schedule trigger.time_zone trigger.trading_days trigger.bar_close trigger.rule trigger.alert rebalance.max_weight
	limits.order_value limits.position_size limits.daily_loss limits.open_positions limits.orders_per_hour limits.require_stop`)

// Amount is dollars or a percentage. It may be written as 25, "25%" or "$25".
type Amount struct{ decimal.Decimal }

var plainAmount = regexp.MustCompile(`^\$?(\d{1,12}(\.\d{1,12})?)\s*%?$`)

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Amount) UnmarshalText(text []byte) (err error) {
	match := plainAmount.FindStringSubmatch(strings.TrimSpace(string(text)))
	if match == nil {
		return fmt.Errorf("%.40q is not an amount; write a plain number from zero up, such as 2.5", text)
	}
	a.Decimal, err = decimal.NewFromString(match[1])
	return err
}

// mistake is an error in the value of a key.
type mistake struct {
	key string
	error
}

func wrong(key, format string, args ...any) error { return mistake{key, fmt.Errorf(format, args...)} }

var (
	cycleName = regexp.MustCompile(`^[\pL\d][\pL\d _-]*$`)
	hundred   = decimal.NewFromInt(100)
)

// Parse reads a cycle's text. A mistake in it is in Err, with its line.
func Parse(name, text string) Definition {
	d := Definition{Name: name, Source: text, Agent: "Trader", Interval: market.Hour, Account: trading.DefaultAccount, Budget: Amount{decimal.NewFromInt(1)}, Rounds: defaultRounds, Approval: true}
	d.fail(d.read())
	return d
}

func (d *Definition) read() error {
	if !cycleName.MatchString(d.Name) || utf8.RuneCountInString(d.Name) > 60 {
		return wrong("name", "a cycle's name takes up to 60 letters, digits, spaces, - and _; rename it")
	}
	if len(d.Source) > MaxBytes {
		return fmt.Errorf("it is over %d KB; shorten it", MaxBytes>>10)
	}
	found, err := toml.Decode(d.Source, d)
	if syntax, is := errors.AsType[toml.ParseError](err); is {
		key := syntax.LastKey[strings.LastIndex(syntax.LastKey, ".")+1:]
		return fmt.Errorf("line %d: %w", syntax.Position.Line, mistake{key, errors.New(syntax.Message)})
	} else if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	if unknown := found.Undecoded(); len(unknown) > 0 {
		key := unknown[0]
		last := key[len(key)-1]
		if len(key) > 1 && slices.Contains(keys, last) {
			return wrong(last, "%s belongs above the first [section]; move it up", last)
		}
		return mistake{last, spelling.Unknown("key", key.String(), keys)}
	}
	interval, err := market.ParseInterval(string(d.Interval))
	if err != nil {
		return mistake{"interval", err}
	}
	d.Interval = interval
	return cmp.Or(d.check(), d.Limits.check(found), d.Trigger.compile())
}

// check refuses a written zero, which reads as "none allowed" but would set no limit.
func (l Limits) check(found toml.MetaData) error {
	zero := map[string]bool{
		"order_value": l.OrderValue.IsZero(), "position_size": l.PositionSize.IsZero(), "daily_loss": l.DailyLoss.IsZero(),
		"open_positions": l.OpenPositions == 0, "orders_per_hour": l.OrdersPerHour == 0,
	}
	for _, key := range found.Keys() {
		if name := key[len(key)-1]; zero[name] {
			return wrong(name, "%s must be above zero; remove it to keep the account's limit, or pause the cycle to stop it", name)
		}
	}
	return nil
}

func (d *Definition) check() error {
	switch {
	case strings.TrimSpace(d.Instruction) == "":
		return wrong("instruction", `there is no instruction; add instruction = "..."`)
	case agent.Draft{Text: strings.TrimSpace(d.Instruction)}.IsCommand():
		return wrong("instruction", "a /command runs only in the chat; write the instruction in words")
	case len(d.Symbols) == 0 || len(d.Symbols) > MaxSymbols:
		return wrong("symbols", `give 1 to %d symbols, as in symbols = ["binance:BTC/USDT"]`, MaxSymbols)
	case strings.TrimSpace(d.Account) == "":
		return wrong("account", "the account is empty; name one, such as %s", trading.DefaultAccount)
	case d.Rounds < 1 || d.Rounds > agent.MaxRounds:
		return wrong("rounds", "rounds runs from 1 to %d", agent.MaxRounds)
	case !d.Budget.IsPositive():
		return wrong("daily_budget_usd", "the budget must be above zero; to stop the cycle, pause it")
	case d.Limits.PositionSize.GreaterThan(hundred):
		return wrong("position_size", "position_size is a percentage of equity, up to 100")
	case d.Limits.DailyLoss.GreaterThan(hundred):
		return wrong("daily_loss", "daily_loss is a percentage of equity, up to 100")
	case d.Rebalance != nil && (d.Rebalance.MaxWeight.LessThan(decimal.NewFromInt(1)) || d.Rebalance.MaxWeight.GreaterThan(hundred)):
		return wrong("max_weight", "[rebalance] needs max_weight, a percentage from 1 to 100")
	case d.Rebalance != nil && d.Limits.RequireStop:
		return wrong("require_stop", "a rebalance places no stops; remove require_stop")
	}
	return d.checkListed()
}

// fail records the first reason why the cycle cannot run.
func (d *Definition) fail(err error) {
	if err == nil || d.Err != nil {
		return
	}
	if at, is := errors.AsType[mistake](err); is && !strings.HasPrefix(err.Error(), "line ") {
		if place := regexp.MustCompile(`(?m)^[ \t\[]*(\w+\.)?"?` + regexp.QuoteMeta(at.key) + `"?[ \t]*[=\]]`).FindStringIndex(d.Source); place != nil {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(d.Source[:place[0]], "\n"), err)
		}
	}
	d.Err = fmt.Errorf("%s.toml: %w", d.Name, err)
}

// CheckNames fails the definition if it names an agent, a tool or an account that does not exist.
func (d *Definition) CheckNames(ctx context.Context, assistant *agent.Assistant) {
	if _, err := assistant.Roster.Find(d.Agent); err != nil {
		d.fail(mistake{"agent", err})
	}
	if _, err := assistant.Tools.Narrow(d.Tools); err != nil {
		assistant.Tools.Ready(ctx, d.Tools...) // the trader's own start only when they are asked for
	}
	if _, err := assistant.Tools.Narrow(d.Tools); err != nil {
		d.fail(mistake{"tools", err})
	}
	if _, err := assistant.Trading.Trades(context.WithoutCancel(ctx), d.Account, trading.Page{Limit: 1}); err != nil {
		d.fail(mistake{"account", err})
	}
}

// mandate returns the terms of one run's orders.
func (d Definition) mandate(run int64) *trading.Mandate {
	l := d.Limits
	mandate := &trading.Mandate{Run: ChatOf(run), Limits: engine.Limits{
		OrderValue: l.OrderValue.Decimal, PositionSize: l.PositionSize.Decimal, DailyLoss: l.DailyLoss.Decimal,
		OpenPositions: int(l.OpenPositions), OrdersPerHour: int(l.OrdersPerHour), RequireStop: l.RequireStop,
	}}
	if !d.Approval {
		mandate.Approval = "the standing approval of the cycle " + d.Name
	}
	return mandate
}
