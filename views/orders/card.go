package orders

import (
	"context"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/internal/command"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// Card shows an order that waits for approval, and then how it ended.
type Card struct {
	Content *fyne.Container

	frame                         *kit.Surface
	title, money, detail, outcome *kit.Text
	buttons                       *fyne.Container
	approve, edit, reject         *kit.Button
	card                          trading.Card
	answered                      bool
	appeared                      time.Time
}

// NewCard returns an empty card.
func NewCard(sh *shell.Shell) *Card {
	c := &Card{
		frame: kit.NewSurface(look.Floating, look.Accent, 8), title: kit.Label("").Bold().Wrapping(), money: kit.Label("").Sized(12),
		appeared: time.Now(), detail: kit.Note("").In(look.Text), outcome: kit.Label("").Sized(12).Wrapping(),
	}
	// An answer is not queued behind other commands, and the status bar's Cancel cannot reach it.
	answer := func(id string) func() {
		return func() {
			// A new card may appear just where the last one was.
			if c.answered || time.Since(c.appeared) < kit.DoubleClick {
				return
			}
			c.answered = true
			call, sc := command.With(id, trading.CardArgs{Card: c.card.ID}), sh.Scope()
			shell.Go(sh, "", func(ctx context.Context) (command.Result, error) { return sh.Commands.Run(ctx, sc, call) }, func(result command.Result, err error) {
				if c.answered = false; c.card.Account != sh.Account().Name {
					result.Summary = c.card.Account + ": " + result.Summary
				}
				sh.Report(result, err)
			})
		}
	}
	c.edit = kit.NewButton(kit.Filled, "Edit", func() { editCard(sh, c.card) })
	c.approve, c.reject = kit.NewButton(kit.Primary, "Approve", answer("approve_card")), kit.NewButton(kit.Filled, "Reject", answer("reject_card"))
	c.buttons = kit.Margins(0, 3, 0, 0, kit.Row(6, c.approve, c.edit, c.reject))
	c.Content = kit.Layers(c.frame, kit.Pad(12, 10, kit.Column(4, kit.Row(8, kit.Grow(c.title), c.money), c.detail, c.outcome, c.buttons)))
	return c
}

// Show brings the card up to date, and reports whether it changed.
func (c *Card) Show(card trading.Card) bool {
	c.card = card
	money, tone := Money(card.Real)
	waiting, outcome, ink := card.State == trading.Pending, kit.Sentence(card.Outcome), look.Muted
	switch card.State {
	case trading.Placing:
		outcome = "Placing…"
	case trading.Rejected:
		outcome = "You rejected it."
	case trading.Expired:
		outcome = kit.Sentence("Expired: " + card.Outcome)
	case trading.Done:
		// The card stays in the chat long after the order has stopped working.
		if ink = look.Good; card.Result != nil && card.Result.Status == engine.Working && card.Outcome == card.Result.Outcome() {
			outcome = "Placed. The Orders tab follows it."
		}
	case trading.Failed:
		ink = look.Bad
	}
	lines := append(costs(card.Preview), "Account "+card.Account+" · asked by "+Who(card.Origin))
	c.frame.SetTones(look.Floating, map[bool]look.Tone{true: look.Accent, false: look.Outline}[waiting])
	return kit.Any(
		c.title.Set(headline(card.Preview)), c.money.In(tone).Set(money), c.detail.Set(strings.Join(lines, "\n")), c.outcome.In(ink).Set(outcome),
		kit.Show(c.outcome, outcome != ""), kit.Show(c.buttons, waiting), kit.Show(c.edit, card.Editable()),
	)
}

// Review shows a waiting card in a sheet until it has been answered. The keyboard starts on Approve, or with real money on Reject.
func Review(sh *shell.Shell, waiting trading.Card) {
	card := NewCard(sh)
	card.Show(waiting)
	sheet := sh.Sheet("Approve this?", 460, 0, kit.Column(8, card.Content, kit.Note("Enter presses the outlined button, and Tab goes to the next. Escape leaves it waiting.")))
	sh.Canvas().Focus(map[bool]*kit.Button{false: card.approve, true: card.reject}[waiting.Real])
	sheet.Light, sheet.OnClosed = true, sh.OnSync(func() {
		if latest := sh.Trading.Latest(waiting); latest.State != trading.Pending {
			sheet.Close()
		} else if card.Show(latest) {
			sheet.Relayout()
		}
	})
}

// Tray shows, one at a time, the waiting cards that nothing else is showing. It goes over the charts.
func Tray(sh *shell.Shell, shownElsewhere func(trading.Card) bool) fyne.CanvasObject {
	var card *Card
	slot := kit.AtLeast(330, 0)
	layer := kit.Hidden(kit.Margins(12, 0, 0, 38, kit.Column(0, kit.Grow(), kit.Row(0, slot))))
	sh.OnSync(func() {
		cards := sh.Account().Cards
		i := slices.IndexFunc(cards, func(waiting trading.Card) bool { return !shownElsewhere(waiting) })
		changed := kit.Show(layer, i >= 0)
		if i < 0 {
			return
		}
		if card == nil || card.card.ID != cards[i].ID {
			card = NewCard(sh)
			slot.Objects = []fyne.CanvasObject{card.Content}
		}
		if card.Show(cards[i]) || changed {
			kit.Relayout(layer)
		}
	})
	return layer
}
