package dock

import (
	"cmp"
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/internal/market"
	"wick/internal/research"
	"wick/views/kit"
	"wick/views/look"
)

// figure words a number that may be missing, which is never shown as a zero.
func figure(value *market.Number, format func([]byte, float64) []byte) kit.Cell {
	if value == nil {
		return kit.Cell{Text: "–", Tone: look.Muted}
	}
	return kit.Cell{Text: string(format(nil, float64(*value)))}
}

func decimals(digits int) func([]byte, float64) []byte {
	return func(text []byte, value float64) []byte { return market.AppendPrice(text, value, digits) }
}

func toneOf(sign int) look.Tone { return [...]look.Tone{look.Bad, look.Text, look.Good}[sign+1] }

func numeric(title string, share float32) kit.Heading {
	return kit.Heading{Title: title, Share: share, Numeric: true}
}

func (d *Dock) recordMenu(label, variable, id, link string) func() []*fyne.MenuItem {
	return func() []*fyne.MenuItem { return []*fyne.MenuItem{d.chatItem(label, variable, id), d.linkItem(link)} }
}

func (d *Dock) reportLine(report research.Report) kit.Line {
	date, surprise := kit.Cell{Text: cmp.Or(report.Date, "–")}, figure(report.SurprisePercent, market.AppendPercent)
	if report.DateUntil != "" {
		date.Text += " to " + report.DateUntil[5:]
	}
	if report.DateEstimated {
		date.Text += " (est.)"
	}
	if report.Upcoming {
		date.Tone = look.Accent
	}
	if report.SurprisePercent != nil {
		surprise.Tone = toneOf(cmp.Compare(*report.SurprisePercent, 0))
	}
	return kit.Line{
		Cells: []kit.Cell{
			date, {Text: cmp.Or(report.Fiscal, report.Period), Tone: look.Muted}, {Text: charts.Title(report.Session), Tone: look.Muted},
			figure(report.Estimate, decimals(2)), figure(report.Actual, decimals(2)), surprise, figure(report.Revenue, market.AppendVolume),
		},
		Menu: d.recordMenu("this report", "earnings", report.ID, report.Link),
	}
}

func (d *Dock) insiderLine(trade research.Trade) kit.Line {
	kind := kit.Cell{Text: charts.Title(trade.Kind), Tone: cmp.Or(map[research.TradeKind]look.Tone{research.Buy: look.Good, research.Sale: look.Bad}[trade.Kind], look.Muted)}
	return kit.Line{
		Cells: []kit.Cell{
			{Text: trade.Date, Tone: look.Muted}, {Text: trade.Name}, {Text: trade.Role, Tone: look.Muted}, kind,
			figure(trade.Shares, decimals(0)), figure(trade.Price, decimals(2)), figure(trade.Value, market.AppendVolume),
		},
		Menu: d.recordMenu("this trade", "insiders", trade.ID, trade.Link),
	}
}

func (d *Dock) companyPage() page {
	reports := newPaged(d.Shell, kit.NewTable(0, kit.Heading{Title: "Report", Share: 1.7}, kit.Heading{Title: "Quarter", Share: 1.1}, kit.Heading{Title: "When", Share: 1.2},
		numeric("Estimate", 1), numeric("Reported", 1), numeric("Surprise", 1), numeric("Revenue", 1)), d.reportLine)
	trades := newPaged(d.Shell, kit.NewTable(0, kit.Heading{Title: "Date", Share: 1.1}, kit.Heading{Title: "Name", Share: 1.7}, kit.Heading{Title: "Role", Share: 1.5},
		kit.Heading{Title: "Kind", Share: 0.8}, numeric("Shares", 1), numeric("Price", 0.9), numeric("Value", 0.9)), d.insiderLine)
	// Open-market dealings are kept apart from grants, gifts and exercises.
	kinds, chosen := [][]research.TradeKind{nil, research.OpenMarket, research.TradeKinds[len(research.OpenMarket):]}, 0
	sync := func() {
		symbol, wanted, reader := d.symbol(), kinds[chosen], d.Browse()
		if chosen == 0 {
			reports.load(symbol, d.Research.Version(), func(ctx context.Context, offset, limit int) (fetched[research.Report], error) {
				return fetchedFrom(reader.Earnings(ctx, research.EarningsQuery{Symbol: symbol, Offset: offset, Limit: limit}))
			})
			return
		}
		trades.load([2]any{symbol, chosen}, d.Research.Version(), func(ctx context.Context, offset, limit int) (fetched[research.Trade], error) {
			return fetchedFrom(reader.Insiders(ctx, research.InsiderQuery{Symbol: symbol, Kinds: wanted, Offset: offset, Limit: limit}))
		})
	}
	tables := kit.Layers(reports.table.Content, kit.Hidden(trades.table.Content))
	choices := kit.Choices([]string{"Earnings", "Insider buys and sales", "Grants and other"}, 0, func(i int) {
		chosen, reports.query, trades.query = i, nil, nil
		kit.Show(reports.table.Content, i == 0)
		kit.Show(trades.table.Content, i > 0)
		sync()
		kit.Relayout(tables)
	})
	all := kit.NewButton(kit.Quiet, "Add to chat", func() { d.AddToChat([]string{"earnings", "insiders"}[min(chosen, 1)], "") })
	return page{withFilters(tables, choices, kit.Grow(), all), sync}
}

func (d *Dock) calendarPage() page {
	table := kit.NewTable(0, kit.Heading{Title: "Time", Share: 1.5}, kit.Heading{Title: "Currency", Share: 0.8}, kit.Heading{Title: "Impact", Share: 0.8},
		kit.Heading{Title: "Event", Share: 2.8}, numeric("Forecast", 0.85), numeric("Previous", 0.85))
	list := newPaged(d.Shell, table, func(event research.Event) kit.Line {
		ink := map[bool]look.Tone{true: look.Muted}[event.Time.Before(d.Now())]
		impact := cmp.Or(map[research.Impact]look.Tone{research.High: look.Bad, research.Medium: look.Accent}[event.Impact], look.Muted)
		return kit.Line{
			Cells: []kit.Cell{
				{Text: event.Time.In(d.Settings().Zone()).Format("Mon 2 Jan 15:04"), Tone: ink}, {Text: event.Currency, Tone: ink}, {Text: charts.Title(event.Impact), Tone: impact},
				{Text: event.Title, Tone: ink}, {Text: cmp.Or(event.Forecast, "–"), Tone: ink}, {Text: cmp.Or(event.Previous, "–"), Tone: ink},
			},
			Menu: func() []*fyne.MenuItem { return []*fyne.MenuItem{d.chatItem("this event", "events", event.ID)} },
		}
	})
	list.startsAt = func(event research.Event) bool { return event.Time.After(d.Now().Add(-time.Hour)) }
	impacts, chosen := [][]research.Impact{nil, {research.High, research.Medium}, {research.High}}, 0
	currencies := kit.NewEntry("USD, EUR…", "")
	typed := func() []string { return strings.Fields(strings.ToUpper(strings.ReplaceAll(currencies.Text, ",", " "))) }
	sync := func() {
		query, reader := research.EventQuery{Currencies: typed(), Impacts: impacts[chosen]}, d.Browse()
		list.load([2]any{currencies.Text, chosen}, d.Research.Version(), func(ctx context.Context, offset, limit int) (fetched[research.Event], error) {
			query := query
			query.Range = research.Range{Offset: offset, Limit: limit}
			calendar, err := reader.Events(ctx, query)
			return fetchedFrom(calendar.Page, err)
		})
	}
	currencies.OnChanged = func(string) { sync() }
	choices := kit.Choices([]string{"All", "Medium and high", "High"}, 0, func(i int) { chosen = i; sync() })
	all := kit.NewButton(kit.Quiet, "Add to chat", func() {
		least := []research.Impact{research.Low, research.Medium, research.High}[chosen]
		d.AddToChat("events", strings.Join(append(typed(), string(least)), ","))
	})
	return page{withFilters(table.Content, choices, kit.AtLeast(110, 0, currencies), kit.Grow(), all), sync}
}
