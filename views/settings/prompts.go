package settings

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

func (s *sheet) promptsPage() fyne.CanvasObject {
	sh, roster := s.shell, s.shell.Assistant.Roster
	editor, names := kit.NewTextArea("", 6), kit.NewSelect(nil, nil)
	var agents []agent.Definition
	chosen := func() agent.Definition { return agents[max(names.SelectedIndex(), 0)] }
	draft := func() string { return "prompt/" + names.Selected }
	editor.OnChanged = func(text string) {
		if len(agents) == 0 || text == chosen().Prompt {
			sh.DropDraft(draft())
			return
		}
		sh.KeepDraft(draft(), text)
		if note := "These changes are not saved yet."; s.status.String() != note {
			s.report(note, nil)
			s.status.In(look.Accent)
		}
	}
	names.OnChanged = func(string) {
		text := chosen().Prompt
		sh.Draft(draft(), &text)
		s.report("", chosen().Err)
		editor.SetText(text)
	}
	reload := func(success string) {
		shell.Go(sh, "", func(context.Context) ([]agent.Definition, error) { return roster.All(), nil }, func(all []agent.Definition, _ error) {
			index := min(max(names.SelectedIndex(), 0), len(all)-1)
			sh.DropDraft(draft())
			agents, names.Options = all, nil
			for _, definition := range all {
				names.Options = append(names.Options, definition.Name)
			}
			names.SetSelectedIndex(index)
			if success != "" {
				s.report(success, chosen().Err)
			}
		})
	}
	act := func(success string, work func(agent.Definition, string) error) func() {
		return func() {
			if len(agents) == 0 {
				return
			}
			definition, text := chosen(), editor.Text
			s.work("Saving…", func(context.Context) (string, error) { return "", work(definition, text) }, func(err error) {
				if err == nil {
					reload(success)
				}
			})
		}
	}
	restore := act("Back to the original prompt.", func(definition agent.Definition, _ string) error { return roster.ResetPrompt(definition.Name) })
	reset := kit.NewButton(kit.Filled, "Reset…", func() {
		dialogs.Confirm(sh, "Reset the prompt of "+names.Selected+"?", "The prompt that you saved is deleted, and the original takes its place.", "Reset", restore)
	})
	discard := kit.NewButton(kit.Filled, "Discard changes", func() { reload("") })
	save := kit.NewButton(kit.Primary, "Save", act("Saved.", func(definition agent.Definition, text string) error {
		if err := sh.Assistant.CheckPrompt(definition, text); err != nil {
			return err
		}
		return roster.SavePrompt(definition.Name, text)
	}))
	reload("")
	help := kit.Note("A prompt can use {{currentSymbol}}, #today and ~{get_ticker}. For a new agent, put a .toml file in " + filepath.Join(sh.Folder, "agents") + ".")
	return kit.Column(9, kit.Field("Agent", kit.Row(8, kit.Grow(kit.Framed(names)), reset, discard, save)), kit.Grow(editor), help)
}
