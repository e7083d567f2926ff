package views

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/charts"
	"wick/internal/market"
	"wick/views/cycles"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
	"wick/views/shell"
)

// feedStatus words the state of a chart's data, and its age.
func feedStatus(scene *charts.Scene, now time.Time) (text string, tone look.Tone) {
	if scene == nil {
		return "Loading", look.Muted
	}
	status, series := scene.Status, &scene.Series
	text = status.State.String()
	if status.State == market.Closed {
		text = "Market closed"
	}
	if source := series.Instrument.Source; source != "" && status.State != market.Static {
		text += " · " + source
	}
	// An age that changed every second would repaint an idle window every second.
	switch age := now.Sub(series.AsOf); {
	case series.Len() == 0 || status.State == market.Closed:
	case status.State == market.Static:
		text += fmt.Sprintf(" · %s bars", market.AppendPrice(nil, float64(series.Len()), 0))
	case age < 5*time.Second:
		text += " · just now"
	case age < time.Minute:
		text += " · " + market.Age(age.Truncate(5*time.Second)) + " ago"
	default:
		text += " · " + market.Age(age) + " ago"
	}
	if status.LoadingOlder {
		text += " · loading older bars"
	}
	tones := map[market.State]look.Tone{market.Live: look.Good, market.Stale: look.AccentFill, market.Offline: look.Bad}
	if tone = tones[status.State]; tone == "" {
		tone = look.Muted
	}
	return text, tone
}

func (w *Window) newStatusBar() fyne.CanvasObject {
	small := func() *kit.Text { return kit.Label("").In(look.Muted).Sized(12) }
	dot, feed, message := kit.NewSurface(look.Muted, look.None, 4), small(), small().Shrinkable()
	cancel := kit.Hidden(kit.NewButton(kit.Inline, "Cancel", func() { w.SlowTask().Stop() }))
	spend, zone := kit.NewButton(kit.Inline, "", w.showSettings), kit.NewButton(kit.Inline, "", nil)
	zone.Tip, zone.OnTap = "Display time zone", func() { kit.ShowMenu(zone, kit.PositionOf(zone), w.zoneItems()...) }
	halt := orders.HaltButton(w.Shell, w.relayout)
	halt.Tip += " " + shortcutLabel("halt")
	bar := kit.Row(7, kit.AtLeast(8, 8, dot), feed, kit.AtLeast(8, 0), cancel, kit.Grow(message), cycles.Counter(w.Shell, w.relayout), spend, zone, halt)
	w.OnSync(func() {
		now, scene := w.Now(), w.Scene(w.Workspace.Snapshot().Active)
		state, tone := feedStatus(scene, now)
		dot.SetTones(tone, look.None)
		said, task := w.Said(), w.SlowTask()
		if task != nil {
			said = task.Label
		} else if said == "" && scene != nil && cmp.Or(scene.Status.Err, scene.Status.Warning) != nil {
			said = kit.Sentence(cmp.Or(scene.Status.Err, scene.Status.Warning).Error())
		}
		today, about := w.SpentToday(), ""
		if today.Estimated {
			about = "about "
		}
		spent := fmt.Sprintf("Model spend today %s$%s of $%.2f", about, today.USD.StringFixed(2), w.Settings().Model.DailyCapUSD)
		if kit.Any(feed.Set(state), message.Set(said), kit.Show(cancel, task != nil), spend.SetLabel(spent), zone.SetLabel(offsetLabel(now))) {
			kit.Relayout(bar)
		}
	})
	whole := kit.Margins(12, 2, 6, 2, bar)
	kit.Uncover(whole, halt, cancel)
	return whole
}

func offsetLabel(now time.Time) string {
	switch _, offset := now.Zone(); {
	case offset == 0:
		return "UTC"
	case offset%3600 == 0:
		return fmt.Sprintf("UTC%+d", offset/3600)
	}
	return "UTC" + now.Format("-07:00")
}

func (w *Window) zoneItems() (items []*fyne.MenuItem) {
	current := w.Settings().TimeZone
	names := []string{"", "UTC", "America/New_York", "America/Chicago", "Europe/London", "Europe/Berlin", "Asia/Kolkata", "Asia/Singapore", "Asia/Tokyo", "Australia/Sydney"}
	if !slices.Contains(names, current) {
		names = append(names, current)
	}
	for _, name := range names {
		label := name
		if name == "" {
			label = "This computer's zone"
		}
		items = append(items, kit.Item(label, name == current, w.Action("set_time_zone", shell.Args{"zone": name})))
	}
	return append(items, fyne.NewMenuItem("Another…", w.ask("set_time_zone")))
}

func (w *Window) newNoticeBar() fyne.CanvasObject {
	var shown *app.Notice
	var pile []*app.Notice
	background, text := kit.NewSurface(look.Warm, look.None, 0), kit.Label("").Sized(12.5).Wrapping()
	offer := kit.NewButton(kit.Primary, "", func() {
		w.RunOn(w.Workspace.Snapshot().Active, shown.Call, w.Report)
		w.Dismiss(shown)
	})
	earlier, dismiss := kit.NewButton(kit.Filled, "", func() { w.Dismiss(shown) }), kit.IconButton("close", "Dismiss", 26, func() { w.Dismiss(pile...) })
	bar := kit.Hidden(kit.Layers(background, kit.Margins(12, 4, 6, 4, kit.Row(8, kit.Grow(text), offer, earlier, dismiss))))
	w.OnSync(func() {
		notice, latest := w.Notice(), w.Notices()
		if notice == shown && len(latest) == len(pile) {
			return
		}
		pile = latest
		earlier.SetLabel(fmt.Sprintf("%d earlier", len(pile)-1))
		kit.Show(earlier, len(pile) > 1)
		if shown = notice; notice != nil {
			background.SetTones(map[bool]look.Tone{false: look.Warm, true: look.Alarm}[notice.Failure], look.None)
			text.Set(kit.Sentence(notice.Text))
			offer.SetLabel(notice.Offer)
			kit.Show(offer, notice.Offer != "")
		}
		kit.Show(bar, notice != nil)
		w.relayout()
	})
	return bar
}
