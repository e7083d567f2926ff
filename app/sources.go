package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/market/pricefile"
)

// FileExtensions are the usual endings of price files. Any other is read too.
var FileExtensions = []string{".csv", ".txt", ".tsv", ".zip", ".gz"}

// IsFile reports whether a SOURCE that the trader gave is a path. Tools and commands never take one.
func IsFile(source string) bool {
	if info, err := os.Stat(source); err == nil && !info.IsDir() {
		return true
	}
	extension := strings.ToLower(filepath.Ext(source))
	return !strings.HasPrefix(source, "file:") && (slices.Contains(FileExtensions, extension) || strings.HasPrefix(extension, ".xls") || filepath.IsAbs(source))
}

// ResolveSources turns the command line's sources into one instrument, importing any files. The report is "" for a symbol.
func (d *Desk) ResolveSources(ctx context.Context, sources []string, options pricefile.Options) (instrument market.Instrument, report string, err error) {
	name := sources[0]
	if i := slices.IndexFunc(sources, func(source string) bool { return !IsFile(source) }); i < 0 {
		series, read, err := d.Imports.Import(ctx, sources, options)
		if err != nil {
			return instrument, "", err
		}
		name, report = string(series.Instrument.Symbol), read.String()
	} else if len(sources) > 1 {
		return instrument, "", fmt.Errorf("%q is not a file; give one symbol, or several files to join", sources[i])
	}
	instrument, err = d.Feed.Resolve(ctx, name)
	return instrument, report, err
}

// source is the feed, with the series of the open charts.
type source struct {
	*feed.Feed
	desk *Desk
}

func (s source) Shown(symbol market.Symbol, interval market.Interval) (market.Series, market.Status) {
	for slot := range s.desk.followers {
		scene := s.desk.Scene(slot)
		if scene == nil || scene.Chart.Interval != interval {
			continue
		}
		if scene.Chart.Symbol == symbol {
			return scene.Series, scene.Status
		}
		// How fresh a comparison is was not recorded, so it never passes for live.
		if i := slices.Index(scene.Chart.Compared, symbol); i >= 0 {
			return scene.Compared[i], market.Status{State: market.Stale}
		}
	}
	return market.Series{}, market.Status{}
}
