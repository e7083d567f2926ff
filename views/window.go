package views

import (
	"context"
	"errors"
	"maps"
	"time"
	"unicode"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/app/cli"
	"wick/charts"
	"wick/internal/command"
	"wick/internal/market/pricefile"
	"wick/internal/store"
	"wick/views/chartview"
	"wick/views/chat"
	"wick/views/dialogs"
	"wick/views/dock"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
	"wick/views/shell"
)

// Arrangement is the size of the window and its panels.
type Arrangement struct {
	Width          float32 `json:"width"`
	Height         float32 `json:"height"`
	WatchlistWidth float32 `json:"watchlist_width"`
	ChatWidth      float32 `json:"chat_width"`
	DockHeight     float32 `json:"dock_height"`
	DockTab        string  `json:"dock_tab"`
	HideWatchlist  bool    `json:"hide_watchlist"`
	HideChat       bool    `json:"hide_chat"`
	NoSnap         bool    `json:"no_snap"`
}

const arrangementDocument = "window"

// Saved is what the window was left showing.
type Saved struct {
	Arrangement Arrangement
	Chat        chat.Saved
	Drafts      shell.Drafts
}

// Restore reads what the window was left showing, and opens that chat. It reads the disk, so it runs before the window exists.
func Restore(ctx context.Context, desk *app.Desk) (Saved, error) {
	saved := Saved{Arrangement: Arrangement{Width: 1280, Height: 720, WatchlistWidth: 190, ChatWidth: 370, DockHeight: 190}}
	desk.AnnounceCrash()
	err := errors.Join(desk.Recall(ctx, arrangementDocument, &saved.Arrangement), desk.Recall(ctx, chat.Document, &saved.Chat),
		desk.Recall(ctx, shell.DraftsDocument, &saved.Drafts))
	if err == nil && saved.Chat.Chat != "" {
		if failure := desk.Session.Open(ctx, saved.Chat.Chat); failure != nil && !errors.Is(failure, store.ErrNoChat) {
			desk.Notify(app.Notice{Text: failure.Error(), Failure: true})
		}
	}
	return saved, err
}

// Window is the main window.
type Window struct {
	*shell.Shell
	Grid *chartview.Grid
	Chat *chat.Panel
	Dock *dock.Dock

	root        *fyne.Container
	left, right *kit.Side
	arrangement Arrangement
	dockHeight  float32
	theme       string
}

// NewWindow fills a window. Dispatch runs a function on the UI thread.
func NewWindow(desk *app.Desk, window fyne.Window, dispatch func(func()), saved Saved) *Window {
	w := &Window{Shell: shell.New(desk, window, dispatch), arrangement: saved.Arrangement, theme: desk.Settings().Theme}
	maps.Copy(w.Drafts, saved.Drafts)
	w.register()
	w.announceAlerts()
	w.Grid, w.Chat = chartview.NewGrid(w.Shell), chat.NewPanel(w.Shell, saved.Chat.Draft)
	w.Grid.Snap, w.Grid.AddToChat = !w.arrangement.NoSnap, func(slot int, variable, arg string) {
		w.showPanel(w.right, true)
		w.Chat.Add(slot, variable, arg)
	}
	w.Chat.ShowRightClick = func() { w.Grid.Active().ShowRightClick() }
	w.left = &kit.Side{Content: newWatchlist(w.Shell), Width: w.arrangement.WatchlistWidth, Least: 150}
	w.right = &kit.Side{Content: w.Chat.Content, Width: w.arrangement.ChatWidth, Least: 300}
	kit.Show(w.left.Content, !w.arrangement.HideWatchlist)
	kit.Show(w.right.Content, !w.arrangement.HideChat)

	middle := kit.Across(w.newToolRail(), kit.Rule(), kit.Grow(w.withDock(kit.Column(0, w.newNoticeBar(), w.newApprovalBar(), kit.Grow(w.Grid.Charts, orders.Tray(w.Shell, w.Chat.Shows))))))
	body := kit.Column(0, w.newToolbar(), kit.Rule(), kit.Grow(kit.Split(w.left, middle, w.right, 360)), kit.Rule(), w.newStatusBar())
	// Bounded, so that no content can ever force the window to grow.
	w.root = kit.Bounded(900, 560, body, orders.RealMoneyFrame(w.Shell), kit.TipLayer(w.After))

	window.SetPadded(false)
	window.SetMainMenu(w.mainMenu())
	window.SetContent(w.root)
	window.Resize(fyne.NewSize(w.arrangement.Width, w.arrangement.Height))
	window.SetOnDropped(w.dropped)
	window.SetCloseIntercept(func() {
		w.remember()
		window.Close()
	})
	window.Canvas().SetOnTypedKey(w.typedKey)
	window.Canvas().SetOnTypedRune(w.typedRune)
	w.OnSync(w.sync)
	return w
}

func (w *Window) withDock(charts fyne.CanvasObject) fyne.CanvasObject {
	w.Dock, w.dockHeight = dock.New(w.Shell), w.arrangement.DockHeight
	w.Dock.OnToggle = w.relayout
	w.Dock.AddToChat = func(variable, arg string) { w.Grid.AddToChat(w.Workspace.Snapshot().Active, variable, arg) }
	w.Dock.Quote = func(text string) { w.inChat(func() { w.Chat.Insert(text) })() }
	w.Dock.Show(w.arrangement.DockTab)
	return kit.Drawer(charts, kit.Pad(3, 0, w.Dock.Tabs), w.Dock.Body, &w.dockHeight)
}

// Launch starts the live data, on what the command line asked for.
func (w *Window) Launch(launch cli.Launch) {
	w.Start()
	w.keepPainting()
	w.Chat.CheckModel()
	w.open(launch, w.Follow)
	// The trader's own tools start well after the first frame, and sooner only if a message needs them.
	w.After(time.Second, func() { w.Try("", func(context.Context) error { w.Outside.Refresh(); return nil }) })
}

// open shows what a launch names, and calls follow when the chart is the one to supply with data.
func (w *Window) open(launch cli.Launch, follow func()) {
	switch args := (charts.SymbolArgs{Interval: launch.Interval}); {
	case len(launch.Sources) > 0 && app.IsFile(launch.Sources[0]):
		follow()
		w.Do(func() { dialogs.Import(w.Shell, launch.Sources, launch.Files, launch.Interval) })
	case len(launch.Sources) > 0 || launch.Interval != "":
		if len(launch.Sources) > 0 {
			args.Symbol = launch.Sources[0]
		}
		// The saved chart's venue is not contacted unless this fails.
		sc := w.Scope()
		shell.Queue(w.Shell, "Opening the symbol…", func(ctx context.Context) (command.Result, error) {
			defer follow()
			return w.Commands.Run(ctx, sc, command.With("set_symbol", args))
		}, func(_ command.Result, err error) { w.Fail(err) }, false)
	default:
		follow()
	}
}

func (w *Window) sync() {
	if launch := w.Relaunched(); launch != nil {
		w.Window.Show() // it may be in the tray
		w.Window.RequestFocus()
		w.open(*launch, func() {})
	}
	suffix := map[bool]string{false: " – Wick", true: " – REAL MONEY – Wick"}[w.Account().Real]
	if title := w.Workspace.Snapshot().Chart().Symbol.Name() + suffix; title != w.Window.Title() {
		w.Window.SetTitle(title)
	}
	if theme := w.Settings().Theme; theme != w.theme {
		w.theme = theme
		w.changeTheme()
	}
	w.remember()
}

// changeTheme lets a frame or two say what is going on first, since Fyne then holds the window while it draws every word anew.
func (w *Window) changeTheme() {
	w.Do(func() { // in one step, or the command's own summary could replace it unseen
		w.Say("Changing the theme…")
		w.Sync()
	})
	w.After(40*time.Millisecond, func() {
		fyne.CurrentApp().Settings().SetTheme(look.Theme(w.theme))
		w.Say("")
		w.Sync()
	})
}

func (w *Window) remember() {
	size := w.Canvas().Size()
	now := Arrangement{size.Width, size.Height, w.left.Width, w.right.Width, w.dockHeight, w.Dock.Open(), !w.left.Content.Visible(), !w.right.Content.Visible(), !w.Grid.Snap}
	if now != w.arrangement && size.Width > 0 {
		w.arrangement = now
		w.Remember(arrangementDocument, now)
	}
}

func (w *Window) relayout() {
	if w.root != nil {
		kit.Relayout(w.root)
	}
}

func (w *Window) showPanel(side *kit.Side, show bool) {
	if kit.Show(side.Content, show) {
		w.relayout()
	}
}

func (w *Window) covered() bool { return w.Canvas().Overlays().Top() != nil }

func (w *Window) typedKey(event *fyne.KeyEvent) {
	switch {
	case event.Name == fyne.KeyEscape && kit.Escape(w.Canvas()):
	case w.covered():
		kit.PassKey(w.Canvas(), event.Name)
	default:
		w.Grid.TypedKey(event.Name)
	}
}

// typedRune opens the search when the trader types on the chart, and the chat for one of its markers.
func (w *Window) typedRune(letter rune) {
	switch {
	case w.covered():
	case unicode.IsLetter(letter) || unicode.IsDigit(letter) || letter == '^':
		dialogs.Search(w.Shell, "Symbol search", "set_symbol", string(letter))
	case letter == '/' || letter == '#' || letter == '@':
		w.showPanel(w.right, true)
		w.Chat.Focus()
		w.Canvas().Focused().TypedRune(letter)
	}
}

func (w *Window) dropped(_ fyne.Position, files []fyne.URI) {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path())
	}
	if len(paths) > 0 {
		dialogs.Import(w.Shell, paths, pricefile.Options{}, "")
	}
}
