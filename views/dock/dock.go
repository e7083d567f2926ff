// Package dock is the row of tabs under the chart.
package dock

import (
	"fyne.io/fyne/v2"

	"wick/views/kit"
	"wick/views/shell"
)

// page is one tab's content. Its sync runs only while it is showing.
type page struct {
	content fyne.CanvasObject
	sync    func()
}

// tabs lists the tabs. Each page is built when it is first shown.
var tabs = []struct {
	title string
	build func(*Dock) page
}{
	{"Positions", (*Dock).positionsPage}, {"Orders", (*Dock).ordersPage}, {"Trades", (*Dock).tradesPage}, {"Equity", (*Dock).equityPage},
	{"News", (*Dock).newsPage}, {"Company", (*Dock).companyPage}, {"Calendar", (*Dock).calendarPage},
	{"Alerts", (*Dock).alertsPage}, {"Cycles", (*Dock).cyclesPage}, {"Backtest", (*Dock).backtestPage},
}

// Titles returns the tabs' names.
func Titles() (titles []string) {
	for _, tab := range tabs {
		titles = append(titles, tab.title)
	}
	return titles
}

// Dock shows one tab's page, or only the tabs.
type Dock struct {
	*shell.Shell
	// Tabs is always showing, and Body while a tab is open.
	Tabs, Body *fyne.Container
	// AddToChat attaches a context variable, Quote types text into the message box, and OnToggle is called when Body opens or closes.
	AddToChat func(variable, arg string)
	Quote     func(text string)
	OnToggle  func()

	buttons    []*kit.Tab
	more, fold *kit.Button
	pages      map[string]page
	open       string
	// These are set when their pages are built.
	showCycleLog, setUpBacktest func()
}

// New returns a closed dock.
func New(sh *shell.Shell) *Dock {
	d := &Dock{Shell: sh, Tabs: kit.Row(0), Body: kit.Hidden(kit.Bounded(0, 0)), pages: map[string]page{}}
	for _, tab := range tabs {
		button := kit.NewTab(tab.title, func() { d.Show(map[bool]string{true: tab.title}[d.open != tab.title]) })
		d.buttons, d.Tabs.Objects = append(d.buttons, button), append(d.Tabs.Objects, button)
	}
	d.fold = kit.Hidden(kit.IconButton("down", "Close the tab", 26, func() { d.Show("") }))
	d.more = kit.Hidden(kit.MenuButton(kit.Quiet, "More", d.moreItems))
	d.Tabs.Objects, d.Tabs.Layout = append(d.Tabs.Objects, d.more, kit.Grow(), d.fold), strip{d.Tabs.Layout, d}
	d.register()
	sh.OnSync(func() {
		if shown, isOpen := d.pages[d.open]; isOpen {
			shown.sync()
		}
	})
	return d
}

// Open returns the title of the open tab, or "".
func (d *Dock) Open() string { return d.open }

// Show opens the tab with a title, and closes the dock for any other.
func (d *Dock) Show(title string) {
	d.open = ""
	for i, tab := range tabs {
		page, built := d.pages[tab.title]
		if built {
			kit.Show(page.content, tab.title == title) // hidden and not removed, so that a change of theme reaches it
		}
		if d.buttons[i].Choose(tab.title == title); tab.title != title {
			continue
		}
		if !built {
			page = tab.build(d)
			d.pages[title], d.Body.Objects = page, append(d.Body.Objects, page.content)
		}
		d.open = title
		page.sync()
	}
	kit.Show(d.Body, d.open != "")
	kit.Show(d.fold, d.open != "")
	d.OnToggle()
}

// Enter opens a tab, and puts the keyboard one Tab before its first control.
func (d *Dock) Enter(title string) {
	d.Show(title)
	d.Canvas().Focus(d.fold)
}

func (d *Dock) chatItem(label, variable, arg string) *fyne.MenuItem {
	return fyne.NewMenuItem("Add "+label+" to chat", func() { d.AddToChat(variable, arg) })
}
