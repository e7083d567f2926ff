package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"wick/internal/command"
	"wick/internal/scope"
)

type approvalKey struct{}

// Approved marks a call as one that the trader has agreed to, which lets an agent make an alert that wakes one.
func Approved(ctx context.Context) context.Context {
	return context.WithValue(ctx, approvalKey{}, true)
}

type idArgs struct {
	ID string `json:"id"`
}

// EditArgs replace everything about an alert.
type EditArgs struct {
	ID string `json:"id"`
	Args
}

// restoreArgs undo a change. The alerts are JSON.
type restoreArgs struct {
	Alerts []string `json:"alerts,omitempty"`
	Remove []int64  `json:"remove,omitempty"`
}

func (r *restoreArgs) keep(alert Alert) {
	encoded, _ := json.Marshal(alert) // it has been stored this way
	r.Alerts = append(r.Alerts, string(encoded))
}

// Commands returns the commands that change and list alerts.
func (s *Service) Commands() []command.Command {
	return []command.Command{
		command.New("add_alert", "Add an alert", command.Everyone, s.add),
		command.New("edit_alert", "Edit an alert", command.Plumbing, s.edit),
		command.New("list_alerts", "List the alerts", command.Everyone, s.list),
		command.New("remove_alert", "Delete an alert", command.Everyone, s.remove),
		command.New("pause_alert", "Pause an alert", command.Trader, s.setState(Paused, "Paused")),
		command.New("resume_alert", "Start an alert again", command.Trader, s.setState(Active, "Started")),
		command.New("clear_alerts", "Delete the alerts that have fired", command.Trader, s.clear),
		command.New("restore_alerts", "Restore alerts", command.Plumbing, s.restore),
	}
}

// apply starts and saves alerts, and removes others.
func (s *Service) apply(ctx context.Context, sc *scope.Scope, summary string, alerts []Alert, remove ...int64) (command.Result, error) {
	entries := make([]*entry, len(alerts))
	for i, alert := range alerts {
		var err error
		if entries[i], err = s.start(ctx, sc, alert); err != nil {
			return command.Result{}, err
		}
	}
	undo, err := s.replace(ctx, entries, remove)
	if err != nil {
		return command.Result{}, err
	}
	result := command.Result{Summary: summary, Inverse: new(command.With("restore_alerts", undo))}
	if len(entries) == 1 {
		result.Object = Alert{Number: entries[0].Number}.ID()
	}
	return result, nil
}

func (s *Service) add(ctx context.Context, sc *scope.Scope, args Args) (command.Result, error) {
	if args.Wakes() && sc.Agent != "" && ctx.Value(approvalKey{}) == nil {
		return command.Result{}, errors.New("an alert that wakes an agent needs the trader's approval; use the create_alert tool")
	}
	alert, err := s.build(ctx, sc, args)
	if err != nil {
		return command.Result{}, err
	}
	return s.apply(ctx, sc, "Set an alert: "+alert.Title(), []Alert{alert})
}

func (s *Service) edit(ctx context.Context, sc *scope.Scope, args EditArgs) (command.Result, error) {
	old, err := s.Find(ctx, args.ID)
	if err != nil {
		return command.Result{}, err
	}
	alert, err := s.build(ctx, sc, args.Args)
	if err != nil {
		return command.Result{}, err
	}
	if alert.Number = old.Number; alert.Drawing == old.Drawing {
		alert.Log = old.Log // the chart may be showing something else by now
	}
	if old.Wake.Instruction != "" {
		alert.Wake.Account = old.Wake.Account // moving a line must not hand its agent another account
	}
	return s.apply(ctx, sc, "Changed the alert: "+alert.Title(), []Alert{alert})
}

func (s *Service) setState(state State, verb string) func(context.Context, *scope.Scope, idArgs) (command.Result, error) {
	return func(ctx context.Context, sc *scope.Scope, args idArgs) (command.Result, error) {
		alert, err := s.Find(ctx, args.ID)
		if err != nil {
			return command.Result{}, err
		}
		alert.State, alert.Trouble = state, ""
		return s.apply(ctx, sc, verb+" the alert: "+alert.Title(), []Alert{alert})
	}
}

func (s *Service) remove(ctx context.Context, sc *scope.Scope, args idArgs) (command.Result, error) {
	alert, err := s.Find(ctx, args.ID)
	if err != nil {
		return command.Result{}, err
	}
	if sc.Agent != "" && alert.Author == "" {
		return command.Result{}, errors.New("the trader made that alert, and can delete it in the Alerts tab")
	}
	return s.apply(ctx, sc, "Deleted the alert: "+alert.Title(), nil, alert.Number)
}

func (s *Service) all(ctx context.Context) ([]Alert, error) {
	err := s.locked(ctx, func() error { return nil })
	return s.Snapshot().Alerts, err
}

func (s *Service) clear(ctx context.Context, sc *scope.Scope, _ struct{}) (command.Result, error) {
	alerts, err := s.all(ctx)
	var done []int64
	for _, alert := range alerts {
		if alert.State == Done {
			done = append(done, alert.Number)
		}
	}
	if err != nil || done == nil {
		return command.Result{Summary: "No alert has finished"}, err
	}
	return s.apply(ctx, sc, "Deleted the alerts that have fired", nil, done...)
}

func (s *Service) list(ctx context.Context, _ *scope.Scope, _ struct{}) (command.Result, error) {
	const most = 200
	alerts, err := s.all(ctx)
	if len(alerts) == 0 {
		return command.Result{Summary: "There are no alerts"}, err
	}
	var lines []string
	for _, alert := range alerts[:min(len(alerts), most)] {
		// As code, so that a rule or a label is never read as Markdown.
		lines = append(lines, fmt.Sprintf("- %s, %s: `%s`", alert.ID(), alert.State, strings.NewReplacer("`", "'", "\n", " ").Replace(alert.Title())))
	}
	return command.Result{Summary: fmt.Sprintf("Listed %d of %d alerts", len(lines), len(alerts)), Report: strings.Join(lines, "\n")}, err
}

func (s *Service) restore(ctx context.Context, sc *scope.Scope, args restoreArgs) (command.Result, error) {
	alerts := make([]Alert, len(args.Alerts))
	for i, encoded := range args.Alerts {
		if err := json.Unmarshal([]byte(encoded), &alerts[i]); err != nil {
			return command.Result{}, fmt.Errorf("that step cannot be undone: %w", err)
		}
	}
	return s.apply(ctx, sc, "Restored the alerts", alerts, args.Remove...)
}
