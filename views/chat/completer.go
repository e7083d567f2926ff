package chat

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/internal/excerpt"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// completer offers the completions of the marker at the cursor. Its list lies in the panel, since a pop-up would take the keyboard.
type completer struct {
	composer    *composer
	suggestions *fyne.Container
	list        *kit.OptionList
	listRoom    *fyne.Container
	preview     *kit.Text
	completions []agent.Completion
	// before is the text up to the cursor that the completions are for, and marker the end of it that they replace.
	before, marker      string
	looking, previewing *shell.Task
}

func newCompleter(composer *composer) *completer {
	c := &completer{composer: composer, list: kit.NewOptionList(), listRoom: kit.Layers(), preview: kit.Note("")}
	c.list.OnHighlight = c.showPreview
	c.suggestions = kit.Hidden(kit.Card(look.Floating, look.Outline, kit.Pad(4, 4, kit.Column(2, c.listRoom, kit.Rule(), kit.Pad(8, 3, kit.Bounded(0, 52, kit.Column(0, c.preview)))))))
	return c
}

func (c *completer) split() (before, after string) {
	entry := c.composer.entry
	letters := []rune(entry.Text)
	cursor := min(entry.CursorTextOffset(), len(letters))
	return string(letters[:cursor]), string(letters[cursor:])
}

func (c *completer) complete() {
	const mostRows = 6
	sh := c.composer.panel.shell
	before, _ := c.split()
	if c.looking.Stop(); !strings.ContainsAny(before, "#~@/") {
		c.dismiss()
		return
	}
	var marker string
	c.looking = shell.Go(sh, "", func(ctx context.Context) (completions []agent.Completion, _ error) {
		marker, completions = sh.Assistant.Complete(ctx, sh.Scope(), before)
		return completions, nil
	}, func(completions []agent.Completion, _ error) {
		if len(completions) == 0 {
			c.dismiss()
			return
		}
		c.before, c.marker, c.completions = before, marker, completions
		options := make([]kit.Option, len(completions))
		for i, completion := range completions {
			options[i] = kit.Option{Icon: completion.Icon, Title: completion.Label, Detail: completion.Description, Choose: func() { c.accept(completion) }}
		}
		c.listRoom.Objects = []fyne.CanvasObject{kit.Bounded(0, float32(min(len(options), mostRows)*kit.OptionHeight), c.list.List)}
		c.suggestions.Show()
		c.composer.relayout()
		c.list.Set(options)
	})
}

func (c *completer) showPreview(i int) {
	sh, completion, draft := c.composer.panel.shell, c.completions[i], c.composer.draft()
	c.previewing.Stop()
	c.preview.Set(completion.Description)
	c.previewing = shell.Go(sh, "", func(ctx context.Context) (string, error) {
		return sh.Assistant.Preview(ctx, sh.Scope(), draft, completion.Insert), nil
	}, func(preview string, _ error) {
		if preview != "" {
			c.preview.Set(excerpt.Line(preview, 100))
		}
	})
}

func (c *completer) dismiss() {
	c.looking.Stop()
	c.previewing.Stop()
	if kit.Show(c.suggestions, false) {
		c.composer.relayout()
	}
}

// steer takes the keys that choose a completion. Enter on one that is already typed out sends the message.
func (c *completer) steer(key fyne.KeyName) bool {
	if before, _ := c.split(); !c.suggestions.Visible() || before != c.before {
		return false
	}
	_, highlighted := c.list.Options()
	switch completion := c.completions[highlighted]; {
	case key == fyne.KeyEscape:
		c.dismiss()
	case key == fyne.KeyTab:
		c.accept(completion)
	case key == fyne.KeyReturn && completion.Insert == strings.TrimSpace(c.marker) && !completion.Partial:
		return false
	default:
		return c.list.Steer(key)
	}
	return true
}

func (c *completer) accept(completion agent.Completion) {
	before, after := c.split()
	before = strings.TrimSuffix(before, c.marker) + completion.Insert + " "
	c.composer.panel.Focus()
	c.composer.entry.Put(before+strings.TrimPrefix(after, " "), len([]rune(before)))
	if c.dismiss(); completion.Partial {
		c.complete()
	}
}
