package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"wick/charts"
	"wick/charts/readout"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/spelling"
)

var getChartState = New("get_chart_state", Read, "What the chart shows: newest bar, range in view, indicators and drawings with their ids.",
	func(ctx context.Context, env *Env, _ struct{}) (Result, error) {
		workspace := env.Workspace.Snapshot()
		chart := workspace.Charts[env.Chart]
		series, err := chart.Series(ctx, env.Scope, chart.Warmup())
		if err != nil {
			return Result{}, err
		}
		return Result{Value: readout.ChartOf(workspace.State, chart, &series), Summary: "Read the chart"}, nil
	})

var drawIndicator = New("draw_indicator", Chart, "Add an indicator to the chart.",
	func(ctx context.Context, env *Env, args charts.AddIndicatorArgs) (Result, error) {
		return runCommand(ctx, env, command.With("add_indicator", args))
	})

var drawOnChart = New("draw_on_chart", Chart, "Draw on the chart. To mark a price, use horizontal_line.",
	func(ctx context.Context, env *Env, args charts.AddDrawingArgs) (Result, error) {
		return runCommand(ctx, env, command.With("add_drawing", args))
	})

type commandArgs struct {
	Command string         `json:"command"`
	Args    map[string]any `json:"args,omitempty"`
}

var runChartCommand = New("run_chart_command", Chart,
	"Change the chart. Commands and their args: set_symbol{symbol}, set_interval{interval}, set_chart_type{type}, set_scale{scale}, "+
		"remove_indicator{id}, clear_indicators, remove_drawing{id}, clear_drawings, draw_finding{id}, analyze, compare{symbol}, "+
		"zoom_in, zoom_out, go_to_date{date}, set_grid{charts}, watch{symbols}. The command \"list\" gives the rest.",
	func(ctx context.Context, env *Env, args commandArgs) (Result, error) {
		if args.Command == "list" {
			return Result{Summary: "Listed the commands", Value: map[string]any{"commands": strings.Split(env.Commands.Usage(), "\n")}}, nil
		}
		// Whoever calls a tool gets only the commands that are marked for agents.
		found, err := env.Commands.Find(args.Command, true)
		if err != nil {
			return Result{}, err
		}
		encoded, err := json.Marshal(args.Args)
		if err != nil {
			return Result{}, fmt.Errorf("args: %w", err)
		}
		return runCommand(ctx, env, command.Call{ID: found.ID, Args: encoded})
	})

type commandResult struct {
	Done      string          `json:"done"`
	ID        string          `json:"id,omitempty"`
	Report    string          `json:"report,omitempty"`
	Symbol    market.Symbol   `json:"symbol"`
	Interval  market.Interval `json:"interval"`
	Source    string          `json:"source"`
	AsOf      string          `json:"as_of"`
	Simulated bool            `json:"simulated,omitempty"`
}

func runCommand(ctx context.Context, env *Env, call command.Call) (Result, error) {
	done, err := env.Commands.Run(ctx, env.Scope, call)
	if err != nil {
		return Result{}, err
	}
	symbol := env.Symbol
	if drawing, isDrawing := env.Workspace.Snapshot().Drawings[done.Object]; isDrawing {
		symbol = drawing.Symbol
	}
	return Result{Summary: done.Summary, Change: done.Change, Value: commandResult{
		done.Summary, done.Object, done.Report, symbol, env.Interval, charts.Title(symbol.Venue()), env.Now().UTC().Format(time.RFC3339), symbol.Simulated(),
	}}, nil
}

// twins names the tool that does the same as a command.
var twins = map[string]string{"addindicator": "draw_indicator", "adddrawing": "draw_on_chart", "drawfinding": "draw_on_chart", "analyze": "draw_on_chart", "addalert": "create_alert"}

// twinOf returns the name of the tool whose work a call does, or "".
func twinOf(tool Tool, arguments string) string {
	var args commandArgs
	if tool.Name != runChartCommand.Name || tool.Schema.Decode([]byte(arguments), &args) != nil {
		return ""
	}
	return twins[spelling.Key(args.Command)]
}
