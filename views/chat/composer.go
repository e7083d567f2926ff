package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/charts"
	"wick/variables"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// composer is the message box with its chips.
type composer struct {
	panel *Panel
	box   *fyne.Container
	frame *kit.Surface
	entry *kit.Entry
	*completer
	sight *sight

	chips      []variables.Chip
	deliveries []variables.Delivery
	chipRow    *fyne.Container
	// chipLook is what the chips were last drawn with, so that they are redrawn as they age.
	chipLook      string
	budget, rows  int
	problem, size *kit.Text
	agentButton   *kit.Button
	model         *kit.Text
	send          *kit.Button
	sending       *shell.Task
	// attaching counts chips that are still being resolved, and sendAfter holds back a Send until they have come.
	attaching int
	sendAfter bool
	busy      bool
}

func newComposer(panel *Panel, draft agent.Draft) *composer {
	c := &composer{
		panel: panel, chips: draft.Chips, rows: 2, frame: kit.NewSurface(look.Sunken, look.Outline, 9), chipRow: kit.Flow(5),
		problem: kit.Hidden(kit.Note("").In(look.Bad)), size: kit.Label("").In(look.Muted).Sized(look.Small), model: kit.Label("").In(look.Muted).Sized(12).Shrinkable(),
	}
	c.entry = kit.NewTextArea("Ask, or type # for data, @ for agents, / for commands", c.rows)
	c.entry.Frameless = true
	c.entry.Put(draft.Text, len([]rune(draft.Text)))
	c.completer, c.sight = newCompleter(c), newSight(panel.shell)
	c.entry.OnKey, c.entry.OnChanged = c.typedKey, func(string) { c.edited() }
	c.entry.OnFocus = func(focused bool) {
		c.frame.SetTones(look.Sunken, map[bool]look.Tone{false: look.Outline, true: look.Muted}[focused])
	}
	c.send, c.agentButton = kit.NewButton(kit.Primary, "Send", c.sendOrStop), kit.NewButton(kit.Inline, "", c.chooseAgent)
	c.agentButton.Tip = "Choose the agent that answers"
	footer := kit.Margins(3, 0, 0, 0, kit.Row(4, c.agentButton, kit.Grow(c.model), c.size, kit.AtLeast(4, 0), c.send))
	inner := kit.Column(0, kit.Margins(5, 4, 0, 0, c.chipRow), c.entry, footer)
	c.box = kit.Column(6, c.suggestions, c.problem, c.sight.warning, kit.Layers(c.frame, kit.Margins(4, 3, 8, 8, inner)))
	return c
}

func (c *composer) relayout() { kit.Relayout(c.panel.Content) }

func (c *composer) sync() {
	sh := c.panel.shell
	settings, chat := sh.Settings(), c.panel.chat
	if c.busy != chat.Busy() { // a complaint about waiting for the answer is over with it
		c.busy = chat.Busy()
		c.complain(nil)
	}
	if budget := settings.Model.ChipBudget(); budget != c.budget {
		c.budget = budget
		c.plan()
	}
	var looks strings.Builder
	for _, chip := range c.deliveries {
		fmt.Fprint(&looks, chip.ID, chip.Pinned, chipLabel(chip, sh.Now(), true))
	}
	redrawn := looks.String() != c.chipLook
	if redrawn {
		c.chipLook, c.chipRow.Objects = looks.String(), nil
		for _, chip := range c.deliveries {
			c.chipRow.Objects = append(c.chipRow.Objects, newChip(c.panel, chip, true))
		}
	}
	if kit.Any(
		redrawn, c.sight.sync(c.draft()), kit.Show(c.chipRow, len(c.chips) > 0 && !settings.HideContextBar), kit.Show(c.agentButton, !settings.HideAgent),
		c.agentButton.SetLabel("@"+cmp.Or(chat.Agent, agent.DefaultAgent)), c.model.Set(strings.TrimPrefix(path.Base("/"+settings.Model.MainModel()), "/")),
		c.send.SetLabel(map[bool]string{false: "Send", true: "Stop"}[chat.Busy()]),
	) && c.panel.Content != nil {
		c.relayout()
	}
}

// plan works out how the chips will be sent, and their size.
func (c *composer) plan() {
	c.deliveries = variables.Plan(c.chips, c.budget)
	tokens := 0
	for _, chip := range c.deliveries {
		tokens += chip.Tokens()
	}
	switch {
	case tokens == 0:
		c.size.Set("")
	case tokens < 1000:
		c.size.Set(fmt.Sprintf("≈ %d tokens", tokens))
	default:
		c.size.Set(fmt.Sprintf("≈ %.1fk tokens", float64(tokens)/1000))
	}
}

func (c *composer) setChips(chips []variables.Chip) {
	c.chips, c.panel.shell.Highlight = chips, charts.Place{}
	c.plan()
	c.panel.remember()
	c.panel.shell.Sync()
}

// attach adds chips, each in place of any earlier snapshot of the same thing.
func (c *composer) attach(added ...variables.Chip) {
	chips := slices.Clone(c.chips)
	for _, chip := range added {
		if i := slices.IndexFunc(chips, func(other variables.Chip) bool { return chip.SameThing(other) || chip.ID == other.ID }); i >= 0 {
			chip.Pinned = chips[i].Pinned
			chips[i] = chip
		} else {
			chips = append(chips, chip)
		}
	}
	c.setChips(chips)
}

// replace puts other chips, or none, in the place of one.
func (c *composer) replace(id string, with ...variables.Chip) {
	if i := slices.IndexFunc(c.chips, func(chip variables.Chip) bool { return chip.ID == id }); i >= 0 {
		c.setChips(slices.Replace(slices.Clone(c.chips), i, i+1, with...))
	}
}

func (c *composer) refresh(chip variables.Chip) {
	sh, draft := c.panel.shell, c.draft()
	shell.Go(sh, "Refreshing the chip…", func(ctx context.Context) (variables.Chip, error) {
		return sh.Assistant.Variables.Refresh(ctx, *sh.Assistant.Env(sh.Scope(), draft), chip)
	}, func(fresh variables.Chip, err error) {
		if c.complain(err); err == nil {
			c.replace(chip.ID, fresh)
		}
	})
}

// Add attaches a context variable of a chart. With the context bar hidden, it types the marker instead.
func (c *composer) Add(slot int, variable, arg string) {
	sh := c.panel.shell
	if sh.Settings().HideContextBar {
		c.panel.Insert(variables.Write(variable, arg))
		return
	}
	c.panel.Focus()
	c.attaching++
	shell.Queue(sh, "", func(ctx context.Context) (variables.Value, error) {
		return sh.Assistant.Variables.Begin(sh.Assistant.Env(sh.ScopeOf(slot), agent.Draft{})).Resolve(ctx, variable, arg)
	}, func(value variables.Value, err error) {
		if c.complain(err); err == nil {
			c.attach(*value.Chip)
		}
		if c.attaching--; c.attaching == 0 && c.sendAfter {
			if c.sendAfter = false; err == nil {
				c.submit()
			}
		}
	}, false)
}

// put replaces the text and takes the keyboard.
func (c *composer) put(text string) {
	c.panel.Focus()
	c.entry.Put(text, len([]rune(text)))
	c.dismiss()
}

func (c *composer) complain(err error) {
	if err != nil {
		c.problem.Set(kit.Sentence(err.Error()))
	}
	if kit.Show(c.problem, err != nil) || err != nil {
		c.relayout()
	}
}

func (c *composer) edited() {
	const letterWidth, fewest, most = 6.9, 2, 8
	rows := 0
	for line := range strings.SplitSeq(c.entry.Text, "\n") {
		rows += 1 + int(float32(len([]rune(line)))*letterWidth/max(c.entry.Size().Width-14, 100))
	}
	if rows = min(max(rows, fewest), most); rows != c.rows {
		c.rows = rows
		c.entry.SetMinRowsVisible(rows)
		c.relayout()
	}
	c.complain(nil)
	c.complete()
	c.panel.remember()
}

func (c *composer) typedKey(key fyne.KeyName) bool {
	switch {
	case key == fyne.KeyReturn && c.entry.Shifted():
		return false
	case c.steer(key):
	case key == fyne.KeyReturn:
		c.submit()
	case key == fyne.KeyEscape && c.panel.chat.Busy() && !c.panel.Waits(): // stopping would withdraw the card
		c.panel.shell.Session.Stop()
	case key == fyne.KeyTab:
		c.panel.shell.Canvas().FocusNext()
	default:
		return false
	}
	return true
}

func (c *composer) draft() agent.Draft {
	return agent.Draft{Text: c.entry.Text, Chips: c.chips, Selection: c.panel.shell.Selection}
}

func (c *composer) sendOrStop() {
	if c.panel.chat.Busy() {
		c.panel.shell.Session.Stop()
	} else {
		c.submit()
	}
	c.panel.Focus()
}

// submit sends the draft, and clears it only once the message is in the chat.
func (c *composer) submit() {
	sh, draft := c.panel.shell, c.draft()
	if strings.TrimSpace(draft.Text) == "" || c.sending.Running() {
		return
	}
	if c.sendAfter = c.attaching > 0; c.sendAfter {
		return
	}
	c.dismiss()
	slot := sh.Workspace.Snapshot().Active
	c.sending = shell.Queue(sh, "Reading the message's data…", func(ctx context.Context) (struct{}, error) {
		return struct{}{}, sh.Session.Send(ctx, sh.ScopeOf(slot), draft)
	}, func(_ struct{}, err error) {
		if err == nil {
			// Whatever was typed or attached in the meantime stays, and a /command uses no chips.
			rest := strings.TrimPrefix(c.entry.Text, draft.Text)
			c.entry.Put(rest, len([]rune(rest)))
			c.setChips(slices.DeleteFunc(slices.Clone(c.chips), func(chip variables.Chip) bool {
				sent := slices.ContainsFunc(draft.Chips, func(other variables.Chip) bool { return other.ID == chip.ID })
				return sent && !chip.Pinned && !draft.IsCommand()
			}))
		}
		if !errors.Is(err, context.Canceled) {
			c.complain(err)
		}
	}, false)
}

func (c *composer) chooseAgent() {
	sh := c.panel.shell
	shell.Go(sh, "", func(context.Context) ([]agent.Definition, error) { return sh.Assistant.Roster.All(), nil }, func(agents []agent.Definition, _ error) {
		var items []*fyne.MenuItem
		for _, definition := range agents {
			items = append(items, kit.Item("@"+definition.Name, definition.Name == cmp.Or(c.panel.chat.Agent, agent.DefaultAgent), func() {
				if c.complain(definition.Err); definition.Err == nil {
					sh.Try("", func(context.Context) error { sh.Session.Pin(definition.Name); return nil })
				}
			}))
		}
		kit.ShowMenu(c.agentButton, kit.PositionOf(c.agentButton), items...)
	})
}
