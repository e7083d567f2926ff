package yahoo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

const day = 24 * time.Hour

// reach says how far back an interval goes, and how much of it one request may cover.
var reach = map[market.Interval]struct{ total, window time.Duration }{
	market.Minute:    {30 * day, 7 * day},
	market.Minutes5:  {60 * day, 60 * day},
	market.Minutes15: {60 * day, 60 * day},
	market.Hour:      {730 * day, 730 * day},
	market.Day:       {120 * 365 * day, 80 * 365 * day},
}

type chart struct {
	Meta       meta
	Timestamp  []int64
	Indicators struct {
		Quote []struct{ Open, High, Low, Close, Volume []feed.Figure }
	}

	date time.Time
}

func (p *Provider) chart(ctx context.Context, name string, query url.Values) (chart, error) {
	reply, err := p.rest.Do(ctx, transport.Request{Path: "/v8/finance/chart/" + url.PathEscape(name), Query: query})
	if status(err) == http.StatusNotFound {
		return chart{}, fmt.Errorf("%w: %s does not list %s", feed.ErrUnknownSymbol, title, name)
	}
	var body struct{ Chart struct{ Result []chart } }
	if err == nil {
		err = reply.Decode(&body)
	}
	if err != nil {
		return chart{}, err
	}
	if len(body.Chart.Result) == 0 {
		return chart{}, transport.Unreadable(title, errors.New("the reply holds no chart"))
	}
	body.Chart.Result[0].date = reply.Date
	return body.Chart.Result[0], nil
}

// status returns the HTTP status of a refusal in Yahoo's own format. A web page is an outage, whatever its status.
func status(err error) int {
	if refusal, ok := errors.AsType[*transport.StatusError](err); ok && json.Valid(refusal.Body) {
		return refusal.Status
	}
	return 0
}

// Bars implements feed.Exchange. Yahoo's prices are already adjusted for splits.
func (p *Provider) Bars(ctx context.Context, request feed.Request) (feed.Page, error) {
	instrument, interval, now := request.Instrument, request.Interval, p.now()
	// The newest page ends a little ahead, in case the local clock is behind.
	to := cmp.Or(request.Before, now.Add(12*time.Hour).UnixMilli())
	earliest := now.Add(time.Hour - reach[interval].total).UnixMilli()
	if to <= earliest {
		return feed.Page{Last: true}, nil
	}
	from := instrument.Rewind(interval, min(to, now.Add(-instrument.Delay).UnixMilli()), request.Limit)
	if limit := max(earliest, to-reach[interval].window.Milliseconds()); from < limit {
		_, from = instrument.BarSpan(interval, limit-1)
	}
	if from >= to {
		return feed.Page{Last: true}, nil
	}

	c, err := p.chart(ctx, instrument.Symbol.Name(), url.Values{
		"interval":       {string(interval)},
		"period1":        {strconv.FormatInt(from/1000, 10)},
		"period2":        {strconv.FormatInt(to/1000, 10)},
		"includePrePost": {strconv.FormatBool(instrument.Hours.Extended)},
	})
	// These are how Yahoo says "beyond my reach" and "before the listing".
	if code := status(err); request.Before != 0 && (code == http.StatusUnprocessableEntity || code == http.StatusBadRequest) {
		return feed.Page{Last: true}, nil
	}
	if err != nil {
		return feed.Page{}, err
	}
	if got, err := market.ParseInterval(c.Meta.DataGranularity); err == nil && got != interval {
		return feed.Page{}, fmt.Errorf("%s sent %s bars when asked for %s; try another interval", title, got, interval)
	}
	page := feed.Page{Bars: c.bars(instrument, interval), From: from, Now: c.date}
	listed := c.Meta.FirstTradeDate
	page.Last = listed.Known && from <= int64(listed.Value)*1000 ||
		!listed.Known && !interval.Intraday() && len(page.Bars) == 0 && request.Before != 0
	return page, nil
}

// bars drops null rows and puts the rest on the venue's grid.
func (c chart) bars(instrument market.Instrument, interval market.Interval) (bars []market.Bar) {
	if len(c.Indicators.Quote) == 0 {
		return nil
	}
	q := c.Indicators.Quote[0]
	rows := min(len(c.Timestamp), len(q.Open), len(q.High), len(q.Low), len(q.Close))
	for i, seconds := range c.Timestamp[:rows] {
		if feed.AnyMissing(q.Open[i], q.High[i], q.Low[i], q.Close[i]) {
			continue
		}
		var volume feed.Figure
		if i < len(q.Volume) {
			volume = q.Volume[i]
		}
		start, last := instrument.BarStart(interval, seconds*1000), len(bars)-1
		bar := roundBar(feed.BarOf(start, q.Open[i], q.High[i], q.Low[i], q.Close[i], volume), instrument.Digits)
		// The final row can be the latest trade rather than a bar: within the bar before it, or the closing print.
		closingPrint := i == rows-1 && last >= 0 && interval.Intraday() && !instrument.OpenAt(start) && instrument.OpenAt(start-1) &&
			instrument.BarStart(interval, start-1) == bars[last].Time
		switch {
		case last < 0 || bars[last].Time != start && !closingPrint:
			bars = append(bars, bar)
		case interval.Intraday():
			bars[last] = bars[last].Join(bar)
		default: // A repeated day already counts the volume before it.
			volume := max(bars[last].Volume, bar.Volume)
			bars[last] = bars[last].Join(bar)
			bars[last].Volume = volume
		}
	}
	return bars
}
