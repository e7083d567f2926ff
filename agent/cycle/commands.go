package cycle

import (
	"context"

	"wick/internal/command"
	"wick/internal/scope"
)

// NameArgs name a cycle.
type NameArgs struct {
	Name string `json:"name" jsonschema:"the cycle's"`
}

// AnswerArgs answer a rebalance. The run makes sure that it is the one that was previewed.
type AnswerArgs struct {
	NameArgs
	Run int64 `json:"run" jsonschema:"the number of the run that proposed it"`
}

// Commands returns what the trader can do to cycles. Agents can run none of them.
func (s *Service) Commands() []command.Command {
	return []command.Command{
		cycleCommand(s, "pause_cycle", "Pause a cycle", "Paused the cycle", func(_ context.Context, args NameArgs) error {
			return s.Pause(args.Name, "by you")
		}),
		cycleCommand(s, "resume_cycle", "Resume a cycle", "Resumed the cycle", func(_ context.Context, args NameArgs) error {
			return s.Resume(args.Name)
		}),
		cycleCommand(s, "approve_rebalance", "Approve a rebalance", "Approved the rebalance; the cycle's log has its orders", func(ctx context.Context, args AnswerArgs) error {
			return s.Approve(ctx, args.Name, args.Run)
		}),
		cycleCommand(s, "reject_rebalance", "Reject a rebalance", "Rejected the rebalance", func(_ context.Context, args AnswerArgs) error {
			return s.Reject(args.Name, args.Run)
		}),
	}
}

func cycleCommand[A any](s *Service, id, label, done string, run func(context.Context, A) error) command.Command {
	return command.New(id, label, command.Trader, func(ctx context.Context, _ *scope.Scope, args A) (command.Result, error) {
		s.Reload(ctx)
		return command.Result{Summary: done}, run(ctx, args)
	})
}
