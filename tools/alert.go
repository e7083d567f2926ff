package tools

import (
	"context"

	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/market"
)

var createAlert = func() Tool {
	tool := New("create_alert", Chart, "Alert the trader when a price, a drawing or a rule is hit. Give one of the three.",
		func(ctx context.Context, env *Env, args alerts.Args) (Result, error) {
			// The dispatcher has asked the trader by now, if the alert wakes an agent.
			result, err := runCommand(alerts.Approved(ctx), env, command.With("add_alert", args))
			if err != nil {
				return result, err
			}
			done := result.Value.(commandResult)
			if drawing, exists := env.Workspace.Snapshot().Drawings[args.Drawing]; exists {
				args.Symbol = string(drawing.Symbol)
			}
			if instrument, err := env.Instrument(ctx, args.Symbol); err == nil {
				done.Symbol, done.Source, done.Simulated = instrument.Symbol, instrument.Source, instrument.Symbol.Simulated()
			}
			if interval, err := market.ParseInterval(args.Interval); err == nil {
				done.Interval = interval
			}
			done.Report, result.Value = "It is watched while Wick is running.", &done
			return result, nil
		})
	tool.writes = func(arguments string) bool {
		var args alerts.Args
		return tool.Schema.Decode([]byte(arguments), &args) == nil && args.Wakes()
	}
	return tool
}()
