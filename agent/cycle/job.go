package cycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"wick/agent"
	"wick/charts"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/trading"
	"wick/tools"
)

// scopeFor returns the scope of a run's orders.
func (s *Service) scopeFor(d Definition, run int64) *scope.Scope {
	sc := s.Scope()
	sc.Agent, sc.Account, sc.Chat, sc.Chart, sc.Symbol = d.Agent, d.Account, ChatOf(run), 0, ""
	return sc
}

func (r *run) newJob(ctx context.Context) (*agent.Job, error) {
	d := r.definition
	sc := r.scopeFor(d, r.receipt.Run)
	instrument, err := sc.Market.Resolve(ctx, cmp.Or(string(r.event.Symbol), d.Symbols[0]))
	if err != nil {
		return nil, err
	}
	if sc.Interval, err = scope.IntervalFor(instrument, string(d.Interval), d.Interval); err != nil {
		return nil, err
	}
	sc.Symbol, sc.Zone, r.receipt.Symbol = instrument.Symbol, d.Trigger.zone, instrument.Symbol

	mandate := d.mandate(r.receipt.Run)
	mandate.Symbols = r.resolved(ctx, sc)

	// The run gets a chart of its own with the trader's drawings, whatever the window shows meanwhile.
	assistant, workspace := *r.Assistant, charts.NewState(sc.Symbol, mandate.Symbols...)
	chart := workspace.Charts[0]
	chart.Interval = sc.Interval
	workspace.Charts[0], workspace.Drawings = chart, r.Assistant.Workspace.Snapshot().Drawings
	assistant.Workspace = charts.NewWorkspace(workspace, func() {})
	return &agent.Job{
		Assistant: &assistant, Scope: sc, Agent: d.Agent, Rounds: d.Rounds, Tools: d.Tools, Mandate: mandate,
		Withheld: r.withholds, Approve: r.approve, Terminal: r.attendant.Confirm != nil, OnCall: r.onCall,
		Allowance: r.allowance, OnExchange: r.onExchange, Tape: r.Tape,
	}, nil
}

// resolved returns the cycle's symbols that can be looked up, which are its watchlist and all that it may trade.
func (r *run) resolved(ctx context.Context, sc *scope.Scope) []market.Symbol {
	symbols := []market.Symbol{} // never nil, which would allow any
	for _, typed := range r.definition.Symbols {
		if instrument, err := sc.Market.Resolve(ctx, typed); err == nil && !slices.Contains(symbols, instrument.Symbol) {
			symbols = append(symbols, instrument.Symbol)
		}
	}
	return symbols
}

// withholds keeps a run off the trader's charts, and a rebalance from trading around its review.
func (r *run) withholds(tool tools.Tool) bool {
	return tool.Kind == tools.Chart || tool.Kind == tools.Write && r.definition.Rebalance != nil || r.Withheld != nil && r.Withheld(tool)
}

// approve covers what is not a card in the window.
func (r *run) approve(ctx context.Context, tool tools.Tool, arguments string) bool {
	return r.attendant.Confirm != nil && r.attendant.Confirm(ctx, tool.Question(arguments))
}

// allowance keeps back the cost of today's dearest call, in case the server bills for more than tokens.
func (r *run) allowance(context.Context) (decimal.Decimal, error) {
	if r.Halted() {
		return decimal.Zero, ErrHalted
	}
	spent, dearest, err := r.Journal.spent(r.definition.Name, r.definition.Midnight(r.now()))
	return r.definition.Budget.Sub(spent).Sub(dearest), err
}

func (r *run) onExchange(exchange agent.Exchange) {
	if exchange.Unsent || exchange.Capped {
		return
	}
	for _, cause := range exchange.Retried {
		r.note(Model, "asked again: "+cause, decimal.Zero)
	}
	text := fmt.Sprintf("%s: %d tokens in, %d out", exchange.Reply.Model, exchange.Cost.PromptTokens, exchange.Cost.CompletionTokens)
	if exchange.Error != "" {
		text = "no reply: " + exchange.Error
	}
	r.note(Model, text, exchange.Cost.USD)
	if r.definition.Approval && len(exchange.Reply.Calls) > 0 {
		r.save(false) // so that the trader can read what led to a card before answering it
	}
}

// repeats reports whether a call only led to an order that the run had already placed.
func (r *run) repeats(call agent.Call) bool {
	card := call.Card
	if card == nil || card.Result == nil || card.Verb != trading.Place && card.Verb != trading.Close {
		return false
	}
	repeated := slices.Contains(r.placed, card.Result.ID)
	r.placed = append(r.placed, card.Result.ID)
	return repeated
}

func (r *run) onCall(call agent.Call) {
	tool, _ := r.Assistant.Tools.Find(call.Name) // an unknown one has failed
	writes := tool.Kind == tools.Write
	switch {
	case writes && call.Failed:
		r.note(Refusal, call.Name+": "+call.Summary, decimal.Zero)
		r.tellUnasked(call)
	case call.Failed:
		r.note(Failure, call.Name+": "+call.Summary, decimal.Zero)
	case r.repeats(call):
		r.note(Call, call.Name+": the same order was asked for again, and not placed again", decimal.Zero)
	case writes && tool.UsesAccount:
		r.note(Order, call.Summary, decimal.Zero)
		r.tellUnasked(call)
	default:
		r.note(Call, call.Name+": "+call.Summary, decimal.Zero)
	}
	if writes {
		r.save(false) // an order must have its receipt, even if Wick is killed before the run ends
	}
}

// tellUnasked shows what came of an order that the trader saw no card for.
func (r *run) tellUnasked(call agent.Call) {
	if !r.definition.Approval {
		r.notify(Notice{Text: fmt.Sprintf("The cycle %s: %s", r.definition.Name, call.Summary), Failure: call.Failed})
	}
}
