// Package chat is the panel beside the chart: the conversation, the message box and the saved chats.
package chat

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"wick/agent"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/markdown"
	"wick/views/shell"
)

// Saved is what the panel needs to come back after a restart.
type Saved struct {
	Chat  string      `json:"chat"`
	Draft agent.Draft `json:"draft"`
}

// Document names Saved in the store.
const Document = "chat"

// Panel is the chat.
type Panel struct {
	Content *fyne.Container
	// ShowRightClick opens the chart's menu, for the card in the empty chat.
	ShowRightClick func()
	*composer

	shell        *shell.Shell
	transcript   *transcript
	history      *history
	conversation fyne.CanvasObject
	title        *kit.Text
	tabs         [2]*kit.Tab
	chat         *agent.Chat
	selecting    *markdown.View
}

// NewPanel returns the panel, with a draft that was saved.
func NewPanel(sh *shell.Shell, draft agent.Draft) *Panel {
	p := &Panel{shell: sh, chat: &agent.Chat{}}
	p.composer, p.transcript, p.history = newComposer(p, draft), newTranscript(p), newHistory(p)
	p.conversation = kit.Column(0, kit.Grow(container.New(anchor{p.transcript}, p.transcript.scroll)), kit.Margins(12, 4, 12, 12, p.box))
	p.tabs = [2]*kit.Tab{kit.NewTab("New chat", func() { p.ShowHistory(false) }), kit.NewTab("History", func() { p.ShowHistory(true) })}
	p.title = p.tabs[0].Label.Shrinkable()
	header := kit.Row(2, kit.Grow(p.tabs[0]), p.tabs[1], kit.NewButton(kit.Quiet, "New chat", sh.Action("new_chat", nil)))
	p.Content = kit.Column(0, kit.Margins(4, 0, 6, 0, header), kit.Rule(), kit.Grow(p.conversation, kit.Hidden(p.history.content)))
	p.tabs[0].Choose(true)
	sh.OnSync(p.sync)
	return p
}

func (p *Panel) sync() { p.Show(p.shell.Session.Chat()) }

// Show brings the panel up to date with a chat.
func (p *Panel) Show(chat *agent.Chat) {
	if chat != p.chat {
		opened := chat.ID != p.chat.ID || (len(chat.Turns) == 0) != (len(p.chat.Turns) == 0)
		p.chat = chat
		p.title.Set(cmp.Or(chat.Title, "Chat"))
		if p.transcript.show(chat); opened {
			p.remember()
		}
	}
	p.transcript.syncCards()
	p.transcript.shelve()
	p.composer.sync()
}

func (p *Panel) remember() {
	saved := Saved{Draft: agent.Draft{Text: p.entry.Text, Chips: p.chips}}
	if len(p.chat.Turns) > 0 {
		saved.Chat = p.chat.ID
	}
	p.shell.Remember(Document, saved)
}

// ShowHistory switches between the saved chats and the open one.
func (p *Panel) ShowHistory(show bool) {
	p.tabs[0].Choose(!show)
	p.tabs[1].Choose(show)
	kit.Show(p.conversation, !show)
	kit.Show(p.history.content, show)
	if kit.Relayout(p.Content); show {
		p.history.load()
		p.shell.Canvas().Focus(p.history.search)
	}
}

// Open shows a saved chat, or a new one if id is "". That stops the answer under way, so it asks first if an approval would go with it.
func (p *Panel) Open(id string) {
	switch p.Focus(); {
	case id != "" && id == p.chat.ID:
	case p.Waits():
		dialogs.Confirm(p.shell, "Leave this chat?", "Something in it waits for your approval. Leaving withdraws that, so it will not be done.", "Withdraw and leave", func() { p.open(id) })
	default:
		p.open(id)
	}
}

func (p *Panel) open(id string) {
	shell.Go(p.shell, "Opening the chat…", func(ctx context.Context) (struct{}, error) {
		return struct{}{}, p.shell.Session.Open(ctx, id)
	}, func(_ struct{}, err error) { p.shell.Fail(err) })
}

// Focus puts the keyboard in the message box.
func (p *Panel) Focus() {
	p.ShowHistory(false)
	p.shell.Canvas().Focus(p.entry)
}

// newText returns a markdown view whose selection feeds #currentText.
func (p *Panel) newText() *markdown.View {
	view := markdown.New()
	view.OnCopy, view.OnLink = p.shell.Copy, func(link *url.URL) { dialogs.OpenLink(p.shell, link) }
	view.OnSelect = func(text string) {
		if p.selecting != nil && p.selecting != view {
			p.selecting.ClearSelection()
		}
		p.selecting, p.shell.Selection = view, text
	}
	return view
}

// Insert adds text to the end of the message box.
func (p *Panel) Insert(text string) {
	p.put(strings.TrimLeft(strings.TrimRight(p.entry.Text, " ")+" "+text+" ", " "))
}

// Say sends a message without touching the message box.
func (p *Panel) Say(text string) {
	p.ShowHistory(false)
	p.shell.Try("", func(ctx context.Context) error {
		return p.shell.Session.Send(ctx, p.shell.Scope(), agent.Draft{Text: text})
	})
}
