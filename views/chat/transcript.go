package chat

import (
	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/internal/trading"
	"wick/views/kit"
)

// pageTurns is how many turns are laid out at first, so that a long chat opens as fast as a short one.
const pageTurns = 8

type transcript struct {
	panel   *Panel
	scroll  *kit.Scroll
	column  *fyne.Container
	earlier fyne.CanvasObject
	welcome *welcome
	chatID  string
	// turns are those from first on.
	turns []*turnView
	first int
}

func newTranscript(panel *Panel) *transcript {
	t := &transcript{panel: panel, column: kit.Column(16)}
	t.earlier = kit.Row(0, kit.Grow(), kit.NewButton(kit.Inline, "Show earlier messages", t.showEarlier), kit.Grow())
	t.welcome = newWelcome(panel)
	t.scroll = kit.Scrolled(kit.Pad(14, 12, t.column))
	t.scroll.OnScrolled = func(fyne.Position) { t.shelve() }
	return t
}

func (t *transcript) show(chat *agent.Chat) {
	following := t.atBottom()
	if count := len(chat.Turns); chat.ID != t.chatID || count < t.first+len(t.turns) {
		t.chatID, t.turns, t.first, following = chat.ID, nil, max(0, count-pageTurns), true
	}
	for t.first+len(t.turns) < len(chat.Turns) {
		t.turns, following = append(t.turns, newTurnView(t.panel, t.first+len(t.turns))), true
		if len(t.turns) > 3*pageTurns {
			t.turns, t.first = t.turns[pageTurns:], t.first+pageTurns
		}
	}
	t.layOut(chat)
	if following {
		t.scroll.ScrollToBottom()
	}
}

func (t *transcript) layOut(chat *agent.Chat) {
	t.column.Objects = t.column.Objects[:0]
	if len(chat.Turns) == 0 {
		t.column.Objects = append(t.column.Objects, t.welcome.content)
	} else if t.first > 0 {
		t.column.Objects = append(t.column.Objects, t.earlier)
	}
	for _, turn := range t.turns {
		turn.show(chat)
		t.column.Objects = append(t.column.Objects, turn.shelf)
	}
	kit.Rescroll(t.scroll)
}

func (t *transcript) showEarlier() {
	height := t.scroll.Content.Size().Height
	for range min(pageTurns, t.first) {
		t.first--
		t.turns = append([]*turnView{newTurnView(t.panel, t.first)}, t.turns...)
	}
	t.layOut(t.panel.chat)
	t.scroll.ScrollToOffset(t.scroll.Offset.AddXY(0, t.scroll.Content.Size().Height-height))
	t.shelve()
}

// syncCards follows the approval cards, which change without the chat changing.
func (t *transcript) syncCards() {
	for row := range t.rows {
		if row.showCard() {
			t.show(t.panel.chat)
		}
	}
}

func (t *transcript) rows(yield func(*callRow) bool) {
	for _, turn := range t.turns {
		for _, round := range turn.rounds {
			for _, row := range round.calls {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// Shows reports whether the conversation that raised an approval card is in sight.
func (p *Panel) Shows(card trading.Card) bool {
	return card.Origin.Chat != "" && card.Origin.Chat == p.transcript.chatID && p.Content.Visible() && p.conversation.Visible()
}

// waiting returns the row whose card or tool waits for the trader, or nil.
func (t *transcript) waiting() *callRow {
	for row := range t.rows {
		if card, raised := t.panel.shell.CardOf(row.call); row.call.Asking || raised && card.State == trading.Pending {
			return row
		}
	}
	return nil
}

// Waits reports whether the open chat waits for an approval.
func (p *Panel) Waits() bool { return p.transcript.waiting() != nil }

// FocusQuestion puts the keyboard on the Deny button of the tool that asks to run.
func (p *Panel) FocusQuestion() {
	if row := p.transcript.waiting(); row != nil {
		p.ShowHistory(false)
		p.transcript.scroll.ScrollToBottom()
		p.shell.Canvas().Focus(row.deny)
	}
}
