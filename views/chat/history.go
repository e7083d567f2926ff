package chat

import (
	"context"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"wick/internal/store"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// history lists the saved chats.
type history struct {
	panel   *Panel
	content *fyne.Container
	search  *kit.Entry
	list    *widget.List
	empty   *kit.Text
	entries []store.ChatEntry
	loading *shell.Task
}

type historyRow struct {
	kit.Pressable
	title, date            *kit.Text
	rename, export, remove *kit.Button
}

func newHistory(panel *Panel) *history {
	h := &history{panel: panel, search: kit.NewEntry("Search chats", ""), empty: kit.Note("").Aligned(fyne.TextAlignCenter)}
	h.search.OnChanged = func(string) { h.load() }
	h.list = widget.NewList(func() int { return len(h.entries) }, func() fyne.CanvasObject {
		row := &historyRow{
			title: kit.Label("").Shrinkable(), date: kit.Label("").In(look.Muted).Sized(look.Small).Shrinkable(),
			rename: kit.IconButton("edit", "Rename", 26, nil), export: kit.IconButton("export", "Export as Markdown", 26, nil), remove: kit.IconButton("trash", "Delete", 26, nil),
		}
		row.Init(row, 6, kit.Pad(8, 5, kit.Row(0, kit.Grow(kit.Column(0, row.title, row.date)), row.rename, row.export, row.remove)), nil)
		return row
	}, func(i int, row fyne.CanvasObject) { h.fill(row.(*historyRow), h.entries[i]) })
	h.list.HideSeparators = true
	h.content = kit.Pad(10, 10, kit.Column(8, h.search, kit.Grow(h.list, kit.Centred(260, h.empty))))
	return h
}

func (h *history) load() {
	sh, search := h.panel.shell, h.search.Text
	h.loading.Stop()
	h.loading = shell.Go(sh, "", func(ctx context.Context) ([]store.ChatEntry, error) { return sh.Session.List(ctx, search) }, func(entries []store.ChatEntry, err error) {
		sh.Fail(err)
		h.entries = entries
		h.empty.Set(map[bool]string{true: "Your chats will be listed here.", false: "No chat holds that text."}[search == ""])
		kit.Show(h.empty, len(entries) == 0)
		kit.Relayout(h.content)
		h.list.Refresh()
	})
}

func (h *history) change(work func(context.Context) error) {
	shell.Go(h.panel.shell, "", func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }, func(_ struct{}, err error) {
		h.panel.shell.Fail(err)
		h.load()
	})
}

func (h *history) fill(row *historyRow, entry store.ChatEntry) {
	sh := h.panel.shell
	row.title.Set(entry.Title)
	row.date.Set(entry.Updated.In(sh.Settings().Zone()).Format("2 Jan 2006 15:04"))
	row.SetTones(map[bool]look.Tone{true: look.Raised}[entry.ID == h.panel.chat.ID], look.None)
	row.OnTap = func() { h.panel.Open(entry.ID) }
	row.rename.OnTap = func() {
		dialogs.Prompt(sh, "Rename chat", entry.Title, "Rename", func(title string) {
			h.change(func(ctx context.Context) error { return sh.Session.Rename(ctx, entry.ID, title) })
		})
	}
	row.export.OnTap = func() { Export(sh, entry.ID, entry.Title) }
	row.remove.OnTap = func() {
		dialogs.Confirm(sh, "Delete this chat?", "“"+entry.Title+"” and its receipts will be gone for good. What it drew stays on the chart.", "Delete", func() {
			h.change(func(ctx context.Context) error { return sh.Session.Delete(ctx, entry.ID) })
		})
	}
}

// Export saves a chat as Markdown.
func Export(sh *shell.Shell, id, title string) {
	dialogs.SaveFile(sh, "Export chat", title+".md", func(ctx context.Context, file *os.File) error {
		chat, err := sh.Session.Load(ctx, id)
		if err == nil {
			_, err = file.WriteString(chat.Markdown(sh.Settings().Zone()))
		}
		return err
	})
}
