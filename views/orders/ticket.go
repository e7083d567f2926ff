package orders

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"github.com/shopspring/decimal"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/trading"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

var (
	sides    = []string{"buy", "sell"}
	kinds    = []string{"market", "limit", "stop", "stop_limit", "trailing_stop"}
	lifetime = []string{"gtc", "day", "ioc", "fok"}
)

// ticket is an order being written, and what it would come to.
type ticket struct {
	*dialogs.Form
	shell *shell.Shell
	// scope binds the ticket to the account that it was opened on.
	scope  *scope.Scope
	order  trading.OrderArgs
	size   string
	byRisk bool

	rows          map[string]fyne.CanvasObject
	title, detail *kit.Text
	// previewed is the order that preview is for.
	preview   trading.Preview
	previewed trading.OrderArgs
	working   *shell.Task
}

// Ticket opens the order ticket, filled in as far as order goes.
func Ticket(sh *shell.Shell, order trading.OrderArgs) {
	sc, intent := sh.Scope(), trading.NewID()
	order.Symbol = cmp.Or(order.Symbol, string(sc.Symbol))
	title := "New order · " + sh.Account().Name
	if money, _ := Money(sh.Account().Real); !strings.EqualFold(money, sh.Account().Name) {
		title += " · " + money
	}
	showTicket(sh, sc, order, title, "Place order", func(order trading.OrderArgs) command.Call {
		return command.With("place_order", trading.TicketArgs{OrderArgs: order, Intent: intent})
	})
}

func editCard(sh *shell.Shell, card trading.Card) {
	sc := sh.Scope()
	sc.Account = card.Account
	showTicket(sh, sc, trading.ArgsOf(card.Order.Terms), "Edit the order · "+card.Account, "Update the card", func(order trading.OrderArgs) command.Call {
		return command.With("edit_card", trading.EditArgs{Card: card.ID, OrderArgs: order})
	})
}

func showTicket(sh *shell.Shell, sc *scope.Scope, order trading.OrderArgs, title, verb string, call func(trading.OrderArgs) command.Call) {
	order.Side, order.OrderType, order.TimeInForce = cmp.Or(order.Side, sides[0]), cmp.Or(order.OrderType, kinds[0]), cmp.Or(order.TimeInForce, lifetime[0])
	t := &ticket{shell: sh, scope: sc, order: order, size: order.Amount, title: kit.Label("").Bold().Wrapping(), detail: kit.Note("")}
	var entries []*kit.Entry
	entry := func(value *string, placeholder string) *kit.Entry {
		field := kit.NewEntry(placeholder, *value)
		field.OnChanged, entries = func(text string) { *value = strings.TrimSpace(text); t.changed() }, append(entries, field)
		return field
	}
	choice := func(value *string, values []string, labels ...string) fyne.CanvasObject {
		return kit.Choices(labels, slices.Index(values, *value), func(i int) { *value = values[i]; t.changed() })
	}
	units := "Units"
	if t.held().Sign() != 0 {
		units = "Units, or 50% of " + ShortSize(t.held().Abs())
	}
	size := entry(&t.size, units)
	sizing := kit.Choices([]string{"Units", "By risk"}, 0, func(i int) {
		if t.byRisk == (i == 1) {
			return
		}
		t.byRisk = i == 1
		size.SetPlaceHolder([]string{units, "0.5% of equity, or dollars"}[i])
		size.SetText("") // a count of units must never be read as dollars
		sh.Canvas().Focus(size)
		t.changed()
	})
	trigger, limit := entry(&t.order.TriggerPrice, ""), entry(&t.order.Price, "")
	t.rows = map[string]fyne.CanvasObject{
		"trigger": kit.Field("Trigger price", trigger), "price": kit.Field("Limit price", limit),
		"trail": kit.Field("Trail", entry(&t.order.Trail, "A distance, or 2%")),
	}
	rows := []fyne.CanvasObject{
		kit.Field(market.Symbol(order.Symbol).Name(), choice(&t.order.Side, sides, "Buy", "Sell")),
		kit.Field("Type", choice(&t.order.OrderType, kinds, "Market", "Limit", "Stop", "Stop-limit", "Trailing")),
		kit.Field("Size", kit.Row(8, kit.Grow(size), sizing)), t.rows["trigger"], t.rows["price"], t.rows["trail"],
		kit.Field("Stop and target", kit.Row(8, kit.Grow(entry(&t.order.StopLoss, "Stop")), kit.Grow(entry(&t.order.TakeProfit, "Target")))),
		kit.Field("Good for", choice(&t.order.TimeInForce, lifetime, "Until cancelled", "Day", "IOC", "FOK")),
		kit.Card(look.Sunken, look.Border, kit.AtLeast(0, 94, kit.Pad(11, 9, kit.Column(3, t.title, t.detail)))),
	}
	t.Form = dialogs.ShowForm(sh, title, verb, rows, entries, func(*dialogs.Form) { t.submit(call) })
	t.Explains = func(err error) bool { return kit.Sentence(err.Error()) == t.title.String() }
	t.OnClosed = func() { t.working.Stop() }
	if t.changed(); t.size != "" && t.order.OrderType == "limit" && t.order.Price == "" {
		sh.Canvas().Focus(limit)
	}
}

// args returns the order with only the fields that its type uses.
func (t *ticket) args() trading.OrderArgs {
	order := t.order
	if order.Amount = t.size; t.byRisk {
		order.Amount, order.Risk = "", t.size
	} else if part, is := t.partOfPosition(); is {
		order.Amount = part.String()
	}
	for row, field := range map[string]*string{"price": &order.Price, "trigger": &order.TriggerPrice, "trail": &order.Trail} {
		if !t.rows[row].Visible() {
			*field = ""
		}
	}
	return order
}

// held returns the position in the ticket's symbol, which is negative if it is short.
func (t *ticket) held() decimal.Decimal {
	account := t.shell.Account()
	if position, _ := account.Position(market.Symbol(t.order.Symbol)); account.Name == t.scope.Account {
		return position.Quantity
	}
	return decimal.Zero
}

var percentage = regexp.MustCompile(`^(100|\d{1,2}(?:\.\d{1,8})?) ?%$`)

// partOfPosition reads a size such as 50%. Only in an order that reduces a position is it clear what that is a share of.
func (t *ticket) partOfPosition() (decimal.Decimal, bool) {
	match, held := percentage.FindStringSubmatch(t.size), t.held()
	if match == nil || held.IsZero() || held.IsPositive() != (t.order.Side == "sell") {
		return decimal.Zero, false
	}
	return held.Abs().Mul(decimal.RequireFromString(match[1])).Shift(-2), true
}

func (t *ticket) changed() {
	const typingPause, refresh = 120 * time.Millisecond, 2 * time.Second
	t.Edited()
	kind := t.order.OrderType
	kit.Show(t.rows["price"], strings.HasSuffix(kind, "limit"))
	kit.Show(t.rows["trigger"], strings.HasPrefix(kind, "stop"))
	kit.Show(t.rows["trail"], kind == "trailing_stop")
	if t.working.Stop(); t.size == "" {
		t.show("Enter a size", look.Muted, "By risk, Wick works out the size that loses that much at the stop, fees included.")
		return
	}
	t.Relayout()
	if t.rows["price"].Visible() && t.order.Price == "" && !t.byRisk {
		t.show("Enter a limit price", look.Muted, "")
		return
	}
	if t.preview.Refusal != "" { // it was about what the ticket held before
		t.show("Checking…", look.Muted, "")
	}
	var poll func(wait time.Duration)
	poll = func(wait time.Duration) {
		order := t.args()
		t.working = shell.Go(t.shell, "", func(ctx context.Context) (trading.Preview, error) {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return trading.Preview{}, ctx.Err()
			}
			return t.shell.Trading.Preview(ctx, t.scope, order), nil
		}, func(preview trading.Preview, _ error) {
			t.preview, t.previewed = preview, order
			t.showPreview()
			poll(refresh)
		})
	}
	poll(typingPause)
	// The figures on show are for what the ticket held before.
	first := t.working
	t.shell.After(typingPause+300*time.Millisecond, func() {
		if t.working == first && first.Running() && !t.Closed() {
			t.show("Waiting for the venue…", look.Muted, "An order needs a fresh price, and any bars that were missed.")
		}
	})
}

func (t *ticket) showPreview() {
	if t.preview.Refusal != "" {
		t.show(kit.Sentence(t.preview.Refusal), look.Bad, "")
	} else {
		t.show(headline(t.preview), look.Text, strings.Join(costs(t.preview), "\n"))
	}
}

func (t *ticket) show(title string, tone look.Tone, detail string) {
	if kit.Any(t.title.In(tone).Set(title), t.detail.Set(detail)) {
		t.Relayout()
	}
}

// submit sends the order. One that is sized by risk goes at the size that the trader has been shown.
func (t *ticket) submit(call func(trading.OrderArgs) command.Call) {
	order := t.args()
	if t.byRisk && order != t.previewed {
		t.Finish(errors.New("the size is still being worked out; check it, then try again"))
		return
	} else if t.byRisk && t.preview.Refusal != "" {
		t.Finish(errors.New(t.preview.Refusal))
		return
	} else if t.byRisk {
		order.Amount, order.Risk = t.preview.Order.Quantity.String(), ""
	}
	t.RunIn(t.scope, call(order))
}
