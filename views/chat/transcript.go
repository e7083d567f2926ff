package chat

import (
	"context"
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"wick/agent"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// pageTurns is how many turns are laid out at first, so that a long chat opens as fast as a short one.
const pageTurns = 8

type transcript struct {
	panel   *Panel
	scroll  *container.Scroll
	column  *fyne.Container
	earlier fyne.CanvasObject
	welcome *fyne.Container
	connect fyne.CanvasObject
	chatID  string
	// turns are those from first on.
	turns []*turnView
	first int
}

func newTranscript(panel *Panel) *transcript {
	t := &transcript{panel: panel, column: kit.Column(16)}
	t.earlier = kit.Row(0, kit.Grow(), kit.NewButton(kit.Inline, "Show earlier messages", t.showEarlier), kit.Grow())
	t.connect = kit.Hidden(kit.Card(look.Warm, look.None, kit.Pad(12, 10, kit.Column(8,
		kit.Label("No model is connected").Bold(),
		kit.Note("Sign in to OpenRouter, paste a key, or use a server on this computer. The chart and /commands work without one."),
		kit.Row(0, kit.NewButton(kit.Primary, "Connect a model", panel.shell.Action("open_settings", nil)))))))
	t.welcome = kit.Column(8,
		kit.Label("Ask about this chart").Bold().Sized(look.Large),
		kit.Note("Right-click a bar, an indicator or a drawing to hand its exact data to the assistant. Shift-drag selects a range of bars."),
		kit.AtLeast(0, 2))
	for _, suggestion := range []string{"What stands out on #chart?", "Add the 21 EMA and mark the nearest support", "/analyze"} {
		card := kit.NewPressable(7, kit.Pad(11, 8, kit.Label(suggestion).Wrapping()), func() { panel.put(suggestion) })
		card.SetTones(look.None, look.Outline)
		t.welcome.Objects = append(t.welcome.Objects, card)
	}
	t.welcome.Objects = append(t.welcome.Objects, kit.AtLeast(0, 2), t.connect)
	t.scroll = kit.Scrolled(kit.Pad(14, 12, t.column))
	return t
}

// CheckModel finds out whether the empty chat should offer to connect a model. It may wait on the keyring, in the background.
func (p *Panel) CheckModel() {
	settings := p.shell.Settings().Model
	shell.Go(p.shell, "", func(ctx context.Context) (string, error) { return p.shell.Assistant.Models.KeyFor(ctx, settings) }, func(_ string, err error) {
		if kit.Show(p.transcript.connect, errors.Is(err, agent.ErrNotConnected) || settings.MainModel() == "") {
			kit.Rescroll(p.transcript.scroll)
		}
	})
}

func (t *transcript) show(chat *agent.Chat) {
	following := t.scroll.Offset.Y >= t.scroll.Content.Size().Height-t.scroll.Size().Height-24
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
		t.column.Objects = append(t.column.Objects, t.welcome)
	} else if t.first > 0 {
		t.column.Objects = append(t.column.Objects, t.earlier)
	}
	for _, turn := range t.turns {
		turn.show(chat)
		t.column.Objects = append(t.column.Objects, turn.content)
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
}
