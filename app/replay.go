package app

import (
	"context"
	"errors"
	"fmt"

	"wick/agent/cycle"
	"wick/agent/replay"
	"wick/internal/owner"
)

// ForReplay returns what a replay borrows from the desk.
func (d *Desk) ForReplay() replay.Live {
	return replay.Live{Assistant: d.Assistant, Scope: d.Scope(), Alerts: d.Alerts}
}

// Replays returns the saved replays of cycles.
func (d *Desk) Replays() replay.Archive { return replay.Archive{DB: d.store.DB()} }

// PrepareTrial readies a cycle's replay, and words its likely cost. Free means that there is nothing to agree to. Close the trial when done.
func (d *Desk) PrepareTrial(ctx context.Context, name string, setup replay.Setup) (trial *replay.Trial, cost string, free bool, err error) {
	definition, err := cycle.Find(d.CycleFolder().All(), name)
	if err != nil {
		return nil, "", false, err
	}
	if d.Trading.Snapshot().Halted {
		return nil, "", false, cycle.ErrHalted
	}
	perRun, err := d.Cycles.Journal.UsualCost(definition.Name)
	if err == nil {
		trial, err = replay.Prepare(ctx, d.ForReplay(), definition, setup)
	}
	if err != nil {
		return nil, "", false, err
	}
	estimate := trial.Estimate(perRun)
	return trial, trial.Describe(estimate), estimate.Free || estimate.Wakes == 0, nil
}

// PlayTrial runs a trial on the model, and saves its recording.
func (d *Desk) PlayTrial(ctx context.Context, trial *replay.Trial, progress func(played, total int)) (*replay.Recording, error) {
	// Without a model, say so before anything is recorded.
	if _, err := d.Assistant.Models.KeyFor(ctx, d.Settings().Model); err != nil {
		return nil, err
	}
	recording, err := trial.Play(ctx, nil, progress)
	if err != nil {
		return nil, err
	}
	return recording, d.Replays().Save(ctx, recording)
}

// Trial asks for a cycle's replay, or with Recorded for a saved one to be played again with no model.
type Trial struct {
	Cycle    string
	Setup    replay.Setup
	Recorded int64
}

// Scorecard is a replay, with the saved ones of the same bars.
type Scorecard struct {
	replay.Summary
	Lines []replay.Score `json:"scorecard"`
	Log   []cycle.Entry  `json:"log"`
	// Numbers are those of the replays among Lines, which come first.
	Numbers []int64 `json:"-"`
}

// ScorecardOf compares a recording with its like, with holding and with its plain rule.
func (d *Desk) ScorecardOf(ctx context.Context, recording *replay.Recording) (*Scorecard, error) {
	card := &Scorecard{Summary: recording.Summary, Log: recording.Log()}
	alike, err := d.Replays().Alike(ctx, recording.Setup)
	for _, other := range alike {
		card.Lines, card.Numbers = append(card.Lines, other.Line()), append(card.Numbers, other.Number)
	}
	card.Lines = append(card.Lines, recording.Benchmarks...)
	return card, err
}

// ReplayCycle replays a cycle, once the caller has agreed to its likely cost.
var ReplayCycle = NewRequest("cycle replay", func(ctx context.Context, d *Desk, caller owner.Caller, asked Trial) (*Scorecard, error) {
	if asked.Recorded != 0 {
		return d.replayAgain(ctx, asked)
	}
	trial, cost, free, err := d.PrepareTrial(ctx, asked.Cycle, asked.Setup)
	if err != nil {
		return nil, err
	}
	defer trial.Close()
	if caller.Say(cost); !free && !caller.Confirm(ctx, "Run it?") {
		return nil, errors.New("nothing was run; add --yes to accept that cost")
	}
	told := 0
	recording, err := d.PlayTrial(ctx, trial, func(played, total int) {
		if fifths := 5 * played / total; fifths > told {
			told = fifths
			caller.Say(fmt.Sprintf("Bar %d of %d", played, total))
		}
	})
	if err != nil {
		return nil, err
	}
	return d.ScorecardOf(ctx, recording)
})

func (d *Desk) replayAgain(ctx context.Context, asked Trial) (*Scorecard, error) {
	recording, err := d.Replays().Load(ctx, asked.Recorded)
	if err != nil {
		return nil, err
	}
	if _, err := cycle.Find([]cycle.Definition{{Name: recording.Cycle}}, asked.Cycle); err != nil {
		return nil, fmt.Errorf("replay %d is of the cycle %s; name that one", asked.Recorded, recording.Cycle)
	}
	if err := replay.Again(ctx, d.ForReplay(), recording); err != nil {
		return nil, err
	}
	return d.ScorecardOf(ctx, recording)
}
