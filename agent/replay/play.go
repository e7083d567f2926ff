package replay

import (
	"context"
	"errors"

	"github.com/shopspring/decimal"

	"wick/agent"
	"wick/agent/cycle"
	"wick/internal/trading"
)

// scratchDefinition returns the cycle as it runs here: on the scratch account, with its orders approved.
func (t *Trial) scratchDefinition() cycle.Definition {
	d := t.Definition
	d.Err, d.Account, d.Approval, d.Notify, d.Symbols = nil, trading.DefaultAccount, false, false, nil
	for _, symbol := range t.shownSymbols() {
		d.Symbols = append(d.Symbols, string(symbol))
	}
	if t.blind != nil {
		t.blind.alsoKnownAs(t.Definition.Symbols)
		d.Instruction = t.blind.text(d.Instruction)
	}
	return d
}

// Play runs the cycle to the end. With a tape, that answers in place of the model. Progress may be nil.
func (t *Trial) Play(ctx context.Context, tape *agent.Tape, progress func(played, total int)) (*Recording, error) {
	halted := func() bool { return tape == nil && t.live.Assistant.Trading.Snapshot().Halted }
	d, journal := t.scratchDefinition(), cycle.Journal{DB: t.scratch.DB()}
	cycles := cycle.New(cycle.Options{
		Journal: journal, Assistant: t.Assistant, Scope: t.Scope, Halted: halted, Withheld: t.Withholds, Tape: tape,
		Definitions: func() []cycle.Definition { return []cycle.Definition{d} },
	})
	defer cycles.Close()
	defer context.AfterFunc(ctx, cycles.Stop)()
	cycles.Reload(ctx)
	recording := &Recording{Source: d.Source, costs: map[int]decimal.Decimal{}}
	var runs []int64
	for recording.Note == "" {
		stepped, err := t.Step(ctx)
		if err != nil {
			return nil, err
		}
		if !stepped {
			break
		}
		cycles.Settle(ctx)
		cycles.Wait()
		for _, event := range t.events[t.at] {
			receipt, err := cycles.Run(ctx, d.Name, event, cycle.Attendant{})
			if err = errors.Join(err, ctx.Err(), failureOf(tape)); err != nil {
				return nil, err
			}
			runs = append(runs, receipt.Run)
			recording.take(receipt, t.at, cycles.Snapshot().Cycles[0].Paused)
		}
		if halted() {
			return nil, cycle.ErrHalted
		}
		if progress != nil {
			progress(t.Progress())
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	// Read at the end, when they hold the fills that came later.
	for _, run := range runs {
		receipt, err := journal.Receipt(run)
		if err != nil {
			return nil, err
		}
		recording.Receipts = append(recording.Receipts, receipt)
	}
	return recording, t.finish(ctx, recording)
}

func failureOf(tape *agent.Tape) error {
	if tape == nil {
		return nil
	}
	return tape.Err
}
