package chat

import (
	"context"
	"errors"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// dismissedDocument records in the store that the trader closed the card.
const dismissedDocument = "card_dismissed"

// welcome is the empty chat: three things to ask, and a card for a trader who has no model yet.
type welcome struct {
	content   *fyne.Container
	card      fyne.CanvasObject
	dismissed bool
}

func newWelcome(panel *Panel) *welcome {
	w := &welcome{}
	dismiss := kit.IconButton("close", "Dismiss this card", 24, func() {
		w.dismissed = true
		panel.shell.Remember(dismissedDocument, true)
		panel.showCard(false)
	})
	w.card = kit.Hidden(kit.Card(look.Warm, look.None, kit.Margins(12, 6, 6, 10, kit.Column(6,
		kit.Row(0, kit.Grow(kit.Label("No model is connected").Bold().Shrinkable()), dismiss),
		kit.Note("Sign in to OpenRouter, paste a key, or use a server on this computer. The chart and /commands work without one."),
		kit.AtLeast(0, 0),
		kit.Flow(6, kit.NewButton(kit.Primary, "Connect a model", panel.shell.Action("open_settings", nil)),
			kit.NewButton(kit.Filled, "Show the right-click", func() { panel.ShowRightClick() }))))))
	w.content = kit.Column(8,
		kit.Label("Ask about this chart").Bold().Sized(look.Large),
		kit.Note("Right-click a bar, an indicator or a drawing to hand its exact data to the assistant. Shift-drag selects a range of bars."),
		kit.AtLeast(0, 2))
	for _, suggestion := range []string{"What stands out on #chart?", "Add the 21 EMA and mark the nearest support", "/analyze"} {
		card := kit.NewPressable(7, kit.Pad(11, 8, kit.Label(suggestion).Wrapping()), func() { panel.put(suggestion) })
		card.SetTones(look.None, look.Outline)
		w.content.Objects = append(w.content.Objects, card)
	}
	w.content.Objects = append(w.content.Objects, kit.AtLeast(0, 2), w.card)
	return w
}

// CheckModel finds out whether the empty chat should offer to connect a model. It may wait on the keyring, in the background.
func (p *Panel) CheckModel() {
	settings := p.shell.Settings().Model
	shell.Go(p.shell, "", func(ctx context.Context) (bool, error) {
		var dismissed bool
		if err := p.shell.Recall(ctx, dismissedDocument, &dismissed); err != nil || dismissed {
			return false, err
		}
		_, err := p.shell.Assistant.Models.KeyFor(ctx, settings)
		return errors.Is(err, agent.ErrNotConnected) || settings.MainModel() == "", nil
	}, func(offer bool, err error) {
		p.shell.Fail(err)
		p.showCard(offer && !p.transcript.welcome.dismissed)
	})
}

func (p *Panel) showCard(show bool) {
	if kit.Show(p.transcript.welcome.card, show) {
		kit.Rescroll(p.transcript.scroll)
	}
}
