package chat

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"wick/agent"
	"wick/agent/trace"
	"wick/variables"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/markdown"
)

// turnView is a message and its answer.
type turnView struct {
	panel    *Panel
	position int
	shelf    *fyne.Container
	content  *fyne.Container
	chips    *fyne.Container
	message  *markdown.View
	replies  *fyne.Container
	rounds   []*roundView
	activity *kit.Text
	ending   *fyne.Container

	turn *agent.Turn
	last bool
}

type roundView struct {
	text    *markdown.View
	padded  fyne.CanvasObject
	calls   []*callRow
	figures []trace.Figure
}

func newTurnView(panel *Panel, position int) *turnView {
	v := &turnView{panel: panel, position: position, chips: kit.Flow(5), message: panel.newText(), replies: kit.Column(6), activity: kit.Note(""), ending: kit.Column(6)}
	bubble := kit.Card(look.Raised, look.None, kit.Pad(11, 8, kit.Column(6, v.chips, v.message)))
	v.content = kit.Column(9, kit.Margins(32, 0, 0, 0, bubble), v.replies, v.activity, v.ending)
	v.shelf = container.New(&shelf{}, v.content)
	return v
}

func (v *turnView) show(chat *agent.Chat) {
	turn, last := chat.Turns[v.position], v.position == len(chat.Turns)-1
	if turn != v.turn || last != v.last {
		if v.turn == nil || v.turn.State != turn.State {
			v.showMessage(turn)
		}
		v.showRounds(turn)
		v.activity.Set(turn.Activity)
		kit.Show(v.activity, turn.Activity != "")
		v.turn, v.last = turn, last
		kit.Show(v.content, true) // its room changes, even out of sight
		v.showEnding(chat)
	}
	for i, round := range v.rounds {
		for j, row := range round.calls {
			call := turn.Rounds[i].Calls[j]
			row.show(call, call.Change != nil && chat.Undone[call.Change.ID], turn.State == agent.Running)
		}
	}
}

func (v *turnView) showMessage(turn *agent.Turn) {
	v.message.SetText(markdown.Escape(turn.Typed))
	v.chips.Objects = nil
	for _, chip := range turn.Chips {
		v.chips.Objects = append(v.chips.Objects, newChip(v.panel, chip, false))
	}
	kit.Show(v.chips, len(turn.Chips) > 0)
}

func (v *turnView) showRounds(turn *agent.Turn) {
	v.rounds, v.replies.Objects = v.rounds[:min(len(v.rounds), len(turn.Rounds))], v.replies.Objects[:0]
	for i, round := range turn.Rounds {
		if i == len(v.rounds) {
			v.rounds = append(v.rounds, v.newRound())
		}
		view := v.rounds[i]
		// The same string is shared from update to update, so this compares no bytes unless it changed.
		if len(round.Text) != len(view.text.Text()) || turn.State != agent.Running && round.Text != view.text.Text() {
			view.text.SetText(round.Text)
		}
		if turn.State != agent.Running {
			view.mark(round.Figures)
		}
		if strings.TrimSpace(round.Text) != "" {
			v.replies.Objects = append(v.replies.Objects, view.padded)
		}
		view.calls = view.calls[:min(len(view.calls), len(round.Calls))]
		for j := range round.Calls {
			if j == len(view.calls) {
				view.calls = append(view.calls, newCallRow(v.panel))
			}
			v.replies.Objects = append(v.replies.Objects, view.calls[j].content)
		}
	}
	kit.Show(v.replies, len(v.replies.Objects) > 0)
}

func (v *turnView) newRound() *roundView {
	round := &roundView{text: v.panel.newText()}
	round.padded = kit.Pad(0, 2, round.text)
	round.text.Sight = func() (top, bottom float32) { return v.sightOf(round) }
	round.text.OnMark = func(i int, at fyne.Position) { v.panel.showFigure(round.figures[i], at) }
	return round
}

var markStyles = map[trace.Status]markdown.MarkStyle{trace.Traced: markdown.Traced, trace.Derived: markdown.Derived, trace.NotFound: markdown.Missing}

func (r *roundView) mark(figures []trace.Figure) {
	var marks []markdown.Mark
	r.figures = nil
	for _, figure := range figures {
		if style, marked := markStyles[figure.Status]; marked {
			r.figures, marks = append(r.figures, figure), append(marks, markdown.Mark{Start: figure.Start, End: figure.End, Style: style})
		}
	}
	r.text.SetMarks(marks)
}

// showEnding shows what follows the answer: notes, any failure, and the line of facts.
func (v *turnView) showEnding(chat *agent.Chat) {
	turn, sh := v.turn, v.panel.shell
	v.ending.Objects = nil
	if kit.Show(v.ending, turn.State != agent.Running); turn.State == agent.Running {
		return
	}
	add := func(object fyne.CanvasObject) { v.ending.Objects = append(v.ending.Objects, object) }
	for _, note := range turn.Notes {
		add(kit.Note(note))
	}
	if turn.State != agent.Done {
		buttons := kit.Row(6)
		if turn.NeedsSettings {
			buttons.Add(kit.NewButton(kit.Primary, "Settings", sh.Action("open_settings", nil)))
		}
		if v.last {
			buttons.Add(kit.NewButton(kit.Filled, "Retry", func() {
				sc := sh.Scope()
				sh.Try("", func(context.Context) error { return sh.Session.Retry(sc) })
			}))
		}
		buttons.Add(kit.NewButton(kit.Filled, "Edit", v.edit))
		if turn.State == agent.Stopped {
			add(kit.Row(8, kit.Grow(kit.Note("Stopped.")), buttons))
		} else {
			add(kit.Card(look.Alarm, look.None, kit.Pad(11, 9, kit.Column(8, kit.Label(kit.Sentence(turn.Error)).Wrapping(), buttons))))
		}
	}
	if turn.Agent == "" && turn.Answer() == "" || turn.State == agent.Failed && turn.Model == "" {
		kit.Show(v.ending, len(v.ending.Objects) > 0)
		return
	}
	line := kit.Flow(0)
	for _, fact := range facts(turn) {
		line.Objects = append(line.Objects, kit.Margins(0, 2, 4, 2, kit.Label(fact+" ·").In(look.Muted).Sized(12)))
	}
	if turn.Answer() != "" {
		line.Objects = append(line.Objects, kit.NewButton(kit.Inline, "Copy", func() { sh.Copy(turn.Answer()) }))
	}
	if turn.Agent != "" {
		line.Objects = append(line.Objects, kit.NewButton(kit.Inline, "Receipt", func() { dialogs.Receipt(sh, chat.ID, v.position, turn) }))
	}
	add(line)
}

// edit puts the message and its chips back in the message box.
func (v *turnView) edit() {
	var chips []variables.Chip
	for _, sent := range v.turn.Chips {
		chips = append(chips, sent.Chip)
	}
	v.panel.attach(chips...)
	v.panel.put(strings.TrimSpace(v.panel.entry.Text + "\n" + v.turn.Typed))
}

func facts(turn *agent.Turn) (facts []string) {
	counts := map[trace.Status]int{}
	for _, figure := range turn.Figures() {
		counts[figure.Status]++
	}
	if traced := counts[trace.Traced] + counts[trace.Derived]; traced == 1 {
		facts = append(facts, "1 figure traced")
	} else if traced > 1 {
		facts = append(facts, fmt.Sprintf("%d figures traced", traced))
	}
	if missing := counts[trace.NotFound]; missing > 0 {
		facts = append(facts, fmt.Sprintf("%d not found in the data", missing))
	}
	if turn.Agent == "" {
		return facts
	}
	facts = append(facts, fmt.Sprintf("%.1f s", turn.Took.Seconds()))
	if turn.Cost.USD.IsPositive() {
		facts = append(facts, dialogs.Cost(turn.Cost))
	}
	return facts
}
