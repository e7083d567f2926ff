package dialogs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/views/kit"
	"wick/views/shell"
)

// NewAlert asks for an alert on a chart's symbol, beginning from args. Without a price or a drawing it offers the last price.
func NewAlert(sh *shell.Shell, slot int, args alerts.Args, wakes bool) {
	chart := sh.Workspace.Snapshot().Charts[slot]
	args.Symbol, args.Interval = string(chart.Symbol), string(chart.Interval)
	if scene := sh.Scene(slot); args.Price == nil && args.Drawing == "" && scene != nil && scene.Series.Len() > 0 {
		args.Price = new(scene.Series.Instrument.Round(scene.Series.Newest.Close))
	}
	alertForm(sh, slot, args, wakes, "Set alert", func(args alerts.Args) command.Call { return command.With("add_alert", args) })
}

// AlertItems returns what can be done to an alert. Editing is first.
func AlertItems(sh *shell.Shell, alert alerts.Alert) []*fyne.MenuItem {
	id := shell.Args{"id": alert.ID()}
	toggle := fyne.NewMenuItem("Start again", sh.Action("resume_alert", id))
	if alert.State == alerts.Active {
		toggle = fyne.NewMenuItem("Pause", sh.Action("pause_alert", id))
	}
	edit := fyne.NewMenuItem("Edit alert…", func() {
		args := alerts.ArgsOf(alert)
		alertForm(sh, sh.Workspace.Snapshot().Active, args, args.Wakes(), "Apply", func(args alerts.Args) command.Call {
			return command.With("edit_alert", alerts.EditArgs{ID: alert.ID(), Args: args})
		})
	})
	return []*fyne.MenuItem{edit, toggle, fyne.NewMenuItem("Delete alert", sh.Action("remove_alert", id))}
}

// choose returns buttons that set a value to one of some others.
func choose[T comparable](value *T, values []T, labels ...string) *fyne.Container {
	return kit.Choices(labels, max(0, slices.Index(values, *value)), func(i int) { *value = values[i] })
}

func alertForm(sh *shell.Shell, slot int, args alerts.Args, wakes bool, verb string, call func(alerts.Args) command.Call) {
	var form *Form
	price, rule, note := kit.NewEntry("", ""), kit.NewEntry("crossover(rsi(14), 30) and close > sma(200)", args.Rule), kit.NewEntry("optional", args.Note)
	if args.Price != nil {
		price.SetText(market.Number(*args.Price).String())
	}
	instruction, repeat, wake := kit.NewTextArea("What should it do? For example: say whether the level held.", 3), kit.NewCheck("Repeat", nil), kit.NewCheck("Wake an agent", nil)
	instruction.SetText(args.Instruction)
	repeat.Checked, wake.Checked = args.Repeat, wakes
	who := agentChoice(sh, args.Agent)

	// A rule and a level each remember their own moment, since their usual ones differ.
	isRule, levelOn, ruleOn, atClose := args.Rule != "", cmp.Or(args.On, alerts.Touch), cmp.Or(args.On, alerts.Close), "At a "+args.Interval+" close"
	priceRow, ruleRows := kit.Field("Price", price), kit.Column(9, kit.Field("Rule", rule), kit.Field("When", choose(&ruleOn, []alerts.Moment{alerts.Close, alerts.Touch}, atClose, "As soon as it holds")))
	levelRows := kit.Column(9,
		kit.Field("When", choose(&levelOn, []alerts.Moment{alerts.Touch, alerts.Close}, "On a touch", "A "+args.Interval+" bar closes through")),
		kit.Field("Direction", choose(&args.Direction, []alerts.Direction{"", alerts.Up, alerts.Down}, "Either", "Upward", "Downward")))
	wakeRows := kit.Column(9, kit.Field("Agent", kit.Framed(who)), instruction,
		kit.Note("The model is called only on a hit, in a chat of its own and within the daily cap. Its orders wait for your approval."))
	arrange := func() {
		changed := kit.Any(kit.Show(priceRow, !isRule && args.Drawing == ""), kit.Show(ruleRows, isRule), kit.Show(levelRows, !isRule), kit.Show(wakeRows, wake.Checked))
		if changed && form != nil {
			form.Relayout()
		}
	}
	wake.OnChanged = func(bool) { arrange() }
	arrange()

	watched, entries := fyne.CanvasObject(kit.Label(sh.Workspace.Snapshot().Drawings[args.Drawing].Name()).Shrinkable()), []*kit.Entry{note}
	if args.Drawing == "" {
		watched = kit.Choices([]string{"A price", "A rule"}, map[bool]int{true: 1}[isRule], func(i int) {
			isRule = i == 1
			arrange()
			sh.Canvas().Focus([]*kit.Entry{price, rule}[i])
		})
		if entries = []*kit.Entry{price, rule, note}; isRule {
			entries[0], entries[1] = rule, price
		}
	}
	rows := []fyne.CanvasObject{kit.Field("Watch", watched), priceRow, levelRows, ruleRows, kit.Field("Note", note), kit.Field("", kit.Row(10, repeat, wake)), wakeRows}
	form = ShowForm(sh, "Alert on "+market.Symbol(args.Symbol).Name(), verb, rows, entries, func(form *Form) {
		given := alerts.Args{Symbol: args.Symbol, Interval: args.Interval, Drawing: args.Drawing, On: levelOn, Direction: args.Direction, Repeat: repeat.Checked, Note: note.Text}
		if wake.Checked {
			given.Agent, given.Instruction = who.Selected, instruction.Text
		}
		if isRule {
			given.Rule, given.On, given.Direction = rule.Text, ruleOn, ""
		} else if args.Drawing == "" {
			level, err := strconv.ParseFloat(strings.TrimSpace(price.Text), 64)
			if given.Price = &level; err != nil || market.Number(level).String() == "" {
				form.Finish(fmt.Errorf("%.40q is not a price; write it with only digits and a point", price.Text))
				return
			}
		}
		form.Run(slot, call(given))
	})
	if wakes {
		sh.Canvas().Focus(instruction)
	} else if entries[0] == price {
		price.TypedShortcut(&fyne.ShortcutSelectAll{}) // so that typing replaces the offered price
	}
}

// agentChoice offers one agent at once, and the others when their files have been read.
func agentChoice(sh *shell.Shell, chosen string) *kit.Select {
	choice := kit.NewSelect([]string{cmp.Or(chosen, agent.DefaultAgent)}, nil)
	choice.Selected = choice.Options[0]
	shell.Go(sh, "", func(context.Context) (names []string, _ error) {
		for _, definition := range sh.Assistant.Roster.All() {
			names = append(names, definition.Name)
		}
		return names, nil
	}, func(names []string, _ error) { choice.SetOptions(names) })
	return choice
}
