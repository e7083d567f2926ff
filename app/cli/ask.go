package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"wick/agent"
	"wick/agent/trace"
	"wick/app"
	"wick/internal/market/pricefile"
	"wick/internal/owner"
)

func (p *Program) askCommand() *cobra.Command {
	var question app.Question
	var files pricefile.Options
	var asJSON bool
	cmd := &cobra.Command{
		Use: "ask MESSAGE", Short: "Ask the assistant and print its answer", Args: arguments(1, 1),
		Example: "  wick ask 'Where is support? #technicalIndicators' --chart demo:ALPHA\n  wick ask /analyze",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			var turn *agent.Turn
			err := p.withDesk(func(desk *app.Desk) (err error) {
				question.Text = args[0]
				if err = p.importChart(ctx, desk, &question.Chart.Symbol, files); err == nil {
					turn, err = app.Ask.Do(ctx, desk, p.caller(false), question)
				}
				return err
			})
			if turn == nil {
				return err
			}
			return errors.Join(p.printTurn(turn, asJSON), err)
		},
	}
	cmd.Flags().StringVar(&question.Chart.Symbol, "chart", "", "a symbol or price file to put on the saved chart first")
	cmd.Flags().StringVar(&question.Chart.Interval, "interval", "", intervalHelp)
	cmd.Flags().StringVar(&question.Agent, "agent", "", "the agent to ask (default "+agent.DefaultAgent+")")
	cmd.Flags().BoolVar(&question.Cheap, "cheap", false, "one turn without tools, on the cheap model first")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the answer, model, tool calls, cost and figures as one JSON object")
	addFileFlags(cmd, &files)
	return cmd
}

// importChart turns a source that is a price file into its symbol. The file is read here, since the owner is never handed a path.
func (p *Program) importChart(ctx context.Context, desk *app.Desk, source *string, files pricefile.Options) error {
	if !app.IsFile(*source) {
		return nil
	}
	instrument, report, err := desk.ResolveSources(ctx, []string{*source}, files)
	if err == nil {
		*source = string(instrument.Symbol)
		p.say(report)
	}
	return err
}

// caller asks on the terminal. Without one it denies, unless the call was approved beforehand.
func (p *Program) caller(approved bool) owner.Caller {
	return owner.Caller{Say: p.say, Confirm: func(ctx context.Context, question string) bool {
		if _, attended := p.terminal(); approved || !attended {
			return approved
		}
		p.say(question + " [y/N]")
		answer, _ := interruptible(ctx, func() (string, error) { return bufio.NewReader(p.In).ReadString('\n') }) // no answer is a no
		return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
	}}
}

// interruptible waits for input that cannot itself be cancelled.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

type askResult struct {
	Answer        string       `json:"answer"`
	Model         string       `json:"model"`
	ToolCalls     []callResult `json:"tool_calls"`
	CostUSD       json.Number  `json:"cost_usd"`
	CostEstimated bool         `json:"cost_estimated,omitempty"`
	Figures       []figure     `json:"figures"`
}

type callResult struct {
	Name      string          `json:"name"`
	Arguments any             `json:"arguments"`
	Result    json.RawMessage `json:"result"`
}

type figure struct {
	Text   string       `json:"text"`
	Traced bool         `json:"traced"`
	Status trace.Status `json:"status"`
	Field  string       `json:"field,omitempty"`
}

func (p *Program) printTurn(turn *agent.Turn, asJSON bool) error {
	switch turn.State {
	case agent.Stopped:
		return context.Canceled
	case agent.Failed:
		var done []string
		for _, call := range turn.Calls() {
			if call.Change != nil {
				done = append(done, call.Summary)
			}
		}
		if len(done) > 0 {
			return fmt.Errorf("%s (done before that: %s)", turn.Error, strings.Join(done, "; "))
		}
		return errors.New(turn.Error)
	}
	result := askResult{turn.Answer(), turn.Model, []callResult{}, json.Number(turn.Cost.USD.String()), turn.Cost.Estimated, []figure{}}
	for _, call := range turn.Calls() {
		var arguments any = call.Arguments
		if json.Valid([]byte(call.Arguments)) {
			arguments = json.RawMessage(call.Arguments)
		}
		result.ToolCalls = append(result.ToolCalls, callResult{call.Name, arguments, json.RawMessage(call.Result)})
		if turn.Agent == "" {
			result.Answer = cmp.Or(result.Answer, call.Summary)
		} else if call.Failed {
			p.say(call.Name + " failed: " + call.Summary)
		} else {
			p.say(call.Summary)
		}
	}
	for _, found := range turn.Figures() {
		result.Figures = append(result.Figures, figure{found.Text, found.Status == trace.Traced || found.Status == trace.Derived, found.Status, found.Field})
		if found.Status == trace.NotFound && !asJSON {
			p.say(found.Text + " was not found in the data.")
		}
	}
	for _, note := range turn.Notes {
		p.say(note)
	}
	if !asJSON {
		return p.print(result.Answer)
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return p.print(string(encoded))
}
