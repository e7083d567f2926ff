package chat

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/internal/excerpt"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
	"wick/views/shell"
)

// callRow is one tool call. It opens to its arguments and result.
type callRow struct {
	panel             *Panel
	content           *fyne.Container
	head              *kit.Pressable
	icon              *kit.Icon
	summary, warning  *kit.Text
	action, deny      *kit.Button
	approval, details *fyne.Container

	// card stands in for the row once the call has raised an order.
	card    *orders.Card
	call    agent.Call
	undone  bool
	running bool
	shown   bool
}

func newCallRow(panel *Panel) *callRow {
	r := &callRow{panel: panel, icon: kit.NewIcon("waiting", look.Muted, 15), summary: kit.Label("").Sized(12).Wrapping(), details: kit.Hidden(kit.Column(6))}
	r.action = kit.NewButton(kit.Inline, "", r.act)
	r.head = kit.NewPressable(6, kit.Margins(8, 3, 4, 3, kit.Row(6, r.icon, kit.Grow(r.summary), r.action)), r.toggle)
	decide := func(allow bool) func() { return func() { panel.shell.Session.Decide(allow) } }
	r.warning = kit.Note("").In(look.Bad)
	r.deny = kit.NewButton(kit.Filled, "Deny", decide(false))
	buttons := kit.Row(6, kit.NewButton(kit.Primary, "Allow", decide(true)), r.deny)
	r.approval = kit.Hidden(kit.Margins(10, 0, 10, 8, kit.Column(6, r.warning, buttons)))
	r.content = kit.Card(look.None, look.Outline, kit.Column(0, r.head, r.details, r.approval))
	return r
}

func (r *callRow) show(call agent.Call, undone, running bool) {
	if r.shown && call == r.call && undone == r.undone && running == r.running {
		return
	}
	wasAsking := r.call.Asking
	r.call, r.undone, r.running, r.shown = call, undone, running, true
	icon, tone, ink, summary, action := "check", look.Good, look.Text, call.Summary, "Details"
	switch {
	case call.Asking:
		icon, tone, summary = "warning", look.Accent, "Allow "+call.Name+"?"
	case call.Result == "" && running:
		icon, tone, summary = "waiting", look.Muted, "Running "+call.Name+"…"
	case call.Result == "":
		icon, tone, summary = "warning", look.Muted, call.Name+" was interrupted"
	case call.Failed:
		icon, tone, summary = "warning", look.Bad, call.Name+": "+call.Summary
	case undone:
		icon, tone, ink, action = "undo", look.Faint, look.Muted, "Undone"
	case call.Change != nil:
		action = "Undo"
	}
	summary = excerpt.Clip(summary, 130)
	r.icon.Set(icon, tone)
	r.summary.In(ink).Set(summary)
	r.action.SetLabel(action)
	r.action.SetEnabled(!undone)
	r.warning.Set(call.Warning)
	kit.Show(r.warning, call.Warning != "")
	kit.Show(r.approval, call.Asking)
	if call.Asking != wasAsking { // what is approved must be in sight
		kit.Show(r.details, call.Asking)
	}
	if r.details.Visible() {
		r.fillDetails()
	}
	r.head.Relayout()
	r.showCard()
}

// showCard brings the call's approval card up to date, and reports whether it changed.
func (r *callRow) showCard() bool {
	card, raised := r.panel.shell.CardOf(r.call)
	if raised && r.card == nil {
		r.card = orders.NewCard(r.panel.shell)
		r.content.Objects = []fyne.CanvasObject{r.card.Content}
	}
	return raised && r.card.Show(card)
}

func (r *callRow) act() {
	change, sh := r.call.Change, r.panel.shell
	if change == nil {
		r.toggle()
		return
	}
	r.action.SetEnabled(false)
	shell.Queue(sh, "Undoing…", func(ctx context.Context) (struct{}, error) {
		return struct{}{}, sh.Commands.Revert(ctx, sh.Scope(), *change)
	}, func(_ struct{}, err error) {
		sh.Fail(err)
		r.action.SetEnabled(err != nil)
	}, false)
}

func (r *callRow) toggle() {
	if kit.Show(r.details, !r.details.Visible()); r.details.Visible() {
		r.fillDetails()
	}
	kit.Rescroll(r.panel.transcript.scroll)
}

func (r *callRow) fillDetails() {
	const inline = 900
	parts := kit.Column(4)
	for _, part := range [][2]string{{"Arguments of " + r.call.Name, r.call.Arguments}, {"Result", r.call.Result}} {
		title, content := part[0], part[1]
		if content == "" {
			continue
		}
		heading, view := kit.Row(0, kit.Grow(kit.Label(title).In(look.Muted).Sized(look.Small).Shrinkable())), r.panel.newText()
		shown := content
		if len(content) > inline {
			shown = excerpt.Clip(content, inline/2)
			heading.Add(kit.NewButton(kit.Inline, "Show all", func() {
				dialogs.Data(r.panel.shell, title, r.call.Summary, func(context.Context) (string, error) { return dialogs.Readable(content), nil })
			}))
		}
		// Indented, the text is a code block whatever it holds.
		view.SetText("    " + strings.ReplaceAll(dialogs.Readable(shown), "\n", "\n    "))
		parts.Objects = append(parts.Objects, heading, view)
	}
	r.details.Objects = []fyne.CanvasObject{kit.Margins(9, 2, 9, 9, parts)}
}
