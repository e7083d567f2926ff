package dock

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/internal/market"
	"wick/internal/research"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/markdown"
	"wick/views/shell"
)

func fetchedFrom[T any](page research.Page[T], err error) (fetched[T], error) {
	return fetched[T]{rows: page.Rows, total: page.Total, message: page.Message}, err
}

func (d *Dock) symbol() market.Symbol { return d.Workspace.Snapshot().Chart().Symbol }

// when words a time in the display zone, with its year if that is not this one.
func (d *Dock) when(t time.Time) string {
	if t = t.In(d.Settings().Zone()); t.Year() != d.Now().Year() {
		return t.Format("2 Jan 2006 15:04")
	}
	return t.Format("Mon 2 Jan 15:04")
}

// withFilters puts a row of controls over a table.
func withFilters(table fyne.CanvasObject, controls ...fyne.CanvasObject) *fyne.Container {
	return kit.Column(0, kit.Pad(8, 4, kit.Row(6, controls...)), kit.Grow(table))
}

func (d *Dock) newsPage() page {
	table := kit.NewTable(0, kit.Heading{Title: "Published", Share: 1.25}, kit.Heading{Title: "Headline", Share: 4.2}, kit.Heading{Title: "Publisher", Share: 1.1})
	list := newPaged(d.Shell, table, func(story research.Story) kit.Line {
		return kit.Line{
			Cells: []kit.Cell{{Text: d.when(story.Time), Tone: look.Muted}, {Text: story.Title}, {Text: story.Publisher, Tone: look.Muted}},
			Open:  func() { d.read(story) },
			Menu: func() []*fyne.MenuItem {
				return []*fyne.MenuItem{d.chatItem("this story", "news", story.ID), fyne.NewMenuItem("Summarise", func() { d.summarise(story.Title, story.ID) }), d.linkItem(story.Link)}
			},
		}
	})
	scope, search := 0, kit.NewEntry("Filter", "")
	filter := func() research.Filter {
		if scope == 0 {
			return research.Filter{Symbol: d.symbol(), Text: search.Text}
		}
		return research.Filter{Market: research.Markets[scope-1], Text: search.Text}
	}
	sync := func() {
		wanted, reader := filter(), d.Browse()
		list.load(wanted, d.Research.Version(), func(ctx context.Context, offset, limit int) (fetched[research.Story], error) {
			return fetchedFrom(reader.Stories(ctx, wanted, research.Range{Offset: offset, Limit: limit}))
		})
	}
	search.OnChanged = func(string) { sync() }
	scopes := kit.Choices([]string{"Symbol", "Stocks", "Crypto", "Forex"}, 0, func(i int) { scope = i; sync() })
	whole := kit.MenuButton(kit.Quiet, "List", func() []*fyne.MenuItem {
		return []*fyne.MenuItem{d.chatItem("these stories", "news", filter().Arg()), fyne.NewMenuItem("Summarise these stories", func() { d.summarise("These stories", filter().Arg()) })}
	})
	return page{withFilters(table.Content, scopes, kit.AtLeast(130, 0, search), kit.Grow(), whole), sync}
}

func (d *Dock) linkItem(address string) *fyne.MenuItem {
	link, err := url.Parse(address)
	return &fyne.MenuItem{Label: "Open the source…", Disabled: address == "" || err != nil, Action: func() { dialogs.OpenLink(d.Shell, link) }}
}

// reading shows text that can be selected, over some buttons.
func (d *Dock) reading(title string, header fyne.CanvasObject, buttons ...*fyne.MenuItem) (*kit.Sheet, func(string)) {
	var sheet *kit.Sheet
	text := markdown.New()
	text.OnCopy, text.OnLink = d.Copy, func(link *url.URL) { dialogs.OpenLink(d.Shell, link) }
	// As a variable, so that nothing in outside text is ever read as a marker.
	quote := kit.NewButton(kit.Filled, "Quote in chat", func() {
		sheet.Close()
		d.Quote("#currentText")
	})
	quote.SetEnabled(false)
	text.OnSelect = func(selected string) {
		d.Selection = selected
		quote.SetEnabled(selected != "")
	}
	row := kit.Row(8, kit.Grow())
	for _, item := range buttons {
		button := kit.NewButton(kit.Filled, item.Label, func() {
			sheet.Close()
			item.Action()
		})
		button.SetEnabled(!item.Disabled)
		row.Add(button)
	}
	row.Add(quote)
	scroll := kit.Scrolled(kit.Margins(0, 0, 10, 0, kit.Column(10, header, text)))
	sheet = d.Sheet(title, 700, 480, kit.Column(10, kit.Grow(scroll), row))
	sheet.Light = true
	return sheet, func(content string) {
		text.SetText(content)
		kit.Rescroll(scroll)
	}
}

func (d *Dock) read(story research.Story) {
	header := kit.Column(4, kit.Label(story.Title).Bold().Sized(look.Large).Wrapping(), kit.Note(story.Time.In(d.Settings().Zone()).Format("Monday 2 January 2006, 15:04 MST")))
	_, show := d.reading(story.Publisher, header,
		d.linkItem(story.Link), fyne.NewMenuItem("Summarise", func() { d.summarise(story.Title, story.ID) }), d.chatItem("story", "news", story.ID))
	show(markdown.Escape(cmp.Or(story.Body, "The source gives only the headline.")))
}

func (d *Dock) summarise(title, arg string) {
	sheet, show := d.reading("Summary", kit.Column(4, kit.Label(title).Bold().Wrapping(), kit.Note("Written by the cheap model, which can be wrong.")))
	show("Summarising…")
	sc := d.Scope()
	sheet.OnClosed = shell.Go(d.Shell, "", func(ctx context.Context) (string, error) {
		value, err := d.Assistant.Variables.Begin(d.Assistant.Env(sc, agent.Draft{})).Resolve(ctx, "news", arg)
		if err != nil {
			return "", err
		}
		return d.Assistant.Summarise(ctx, *value.Chip)
	}, func(summary string, err error) {
		if err != nil {
			summary = markdown.Escape(kit.Sentence(err.Error()))
		}
		show(summary)
	}).Stop
}
