package tools

import (
	"context"
	"fmt"

	"wick/charts"
	"wick/charts/readout"
	"wick/internal/analysis/finding"
	"wick/internal/market"
)

type findingArgs struct {
	SeriesArgs
	Limit *int `json:"limit,omitempty"`
}

type findingResult struct {
	readout.Header
	Trend    string            `json:"trend"`
	Price    market.Number     `json:"price"`
	Findings []readout.Finding `json:"findings"`
}

var (
	findLevels      = findingTool("find_levels", "levels", "Support, resistance and trend lines, strongest first.", charts.Levels)
	findPatterns    = findingTool("find_patterns", "patterns", "Chart and candlestick patterns, newest first.", charts.Patterns)
	generateSignals = findingTool("generate_signals", "signals", "Recent signals with entry, stop and target, newest first.", charts.Signals)
)

func findingTool(name, noun, description string, find func(*market.Series, int) []finding.Finding) Tool {
	return New(name, Read, description, func(ctx context.Context, env *Env, args findingArgs) (Result, error) {
		limit, err := checkLimit(args.Limit, 6, 100)
		if err != nil {
			return Result{}, err
		}
		loaded, err := args.load(ctx, env, env.Interval, bars(charts.AnalysedBars))
		if err != nil {
			return Result{}, err
		}
		series := charts.Analysed(loaded)
		direction, reason := finding.Trend(series)
		result := findingResult{readout.HeaderOf(series), direction + ": " + reason, market.Number(series.Newest.Close), []readout.Finding{}}
		for _, found := range find(series, limit) {
			result.Findings = append(result.Findings, readout.FindingOf(series, found))
		}
		return Result{Value: result, Summary: fmt.Sprintf("Found %d %s on %s", len(result.Findings), noun, nameOf(series))}, nil
	})
}
