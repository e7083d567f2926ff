package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"wick/internal/owner"
	"wick/internal/trading"
	"wick/tools"
)

// ToolCall is a call from outside a chat. Arguments are JSON.
type ToolCall struct {
	Name, Arguments string
	// Client names the MCP client that calls, or is "" for the trader. A client is held to an agent's limits, and can approve nothing.
	Client string
}

var callTool = NewRequest("tool", func(ctx context.Context, d *Desk, caller owner.Caller, call ToolCall) (string, error) {
	tool, err := d.findTool(ctx, call)
	if err != nil {
		return "", err
	}
	env := d.ToolEnv()
	if env.Agent = call.Client; call.Client == "" {
		env.Approve, env.Terminal = approverOf(caller), true
	} else if d.attended {
		env.Approve = func(ctx context.Context, tool tools.Tool, arguments string) bool {
			caller.Say(waitingInWindow)
			return d.awaitApproval(ctx, &Approval{Client: call.Client, Tool: tool, Arguments: arguments})
		}
	} else if d.Tools.Permission(tool) == tools.Ask {
		return "", fmt.Errorf("%s needs the trader's approval in Wick's window, which is not open, so it did not run; ask the trader to open Wick", tool.Name)
	}
	env.OnCard = func(card trading.Card) {
		if card.State == trading.Pending && d.attended && (call.Client != "" || card.Real) {
			caller.Say(waitingInWindow)
		}
	}
	outcome := d.Tools.Call(ctx, env, tool.Name, call.Arguments)
	return outcome.JSON, outcome.Err
})

const waitingInWindow = "Waiting for approval in Wick's window…"

// ToolEnv returns what a call by the trader runs against, with nobody yet to approve it.
func (d *Desk) ToolEnv() *tools.Env {
	return &tools.Env{Scope: d.Scope(), Workspace: d.Workspace, Commands: d.Commands, Trading: d.Trading}
}

// findTool starts no outside tool for the sake of a built-in one.
func (d *Desk) findTool(ctx context.Context, call ToolCall) (tools.Tool, error) {
	tool, err := d.Tools.Find(call.Name)
	if err != nil || tool.Source != "" {
		d.Tools.Ready(ctx, call.Name)
		tool, err = d.Tools.Find(call.Name)
	}
	if err == nil && call.Client != "" && !served(tool) {
		err = fmt.Errorf("%s is not served over MCP; list the tools to see those that are", tool.Name)
	}
	return tool, err
}

// served reports whether an MCP client gets a tool. It has no chat for the context tools to read, and can reach other servers by itself.
func served(tool tools.Tool) bool {
	return (tool.Source == "" || tool.Python) && !slices.Contains([]string{tools.ListContextName, tools.ResolveContextName}, tool.Name)
}

func noTaker(err error) bool {
	return errors.Is(err, owner.ErrAbsent) || errors.Is(err, errOwnerOnline)
}

// CallTool has the owner run a tool, and returns its JSON. With no owner it runs on d,
// which must only have been opened, and which takes the folder only if the tool needs that.
func (d *Desk) CallTool(ctx context.Context, caller owner.Caller, call ToolCall) (string, error) {
	result, err := callTool.hand(ctx, d, caller, call)
	if !noTaker(err) {
		return result, err
	}
	d.workAlone(call.Client == "")
	tool, err := d.findTool(ctx, call)
	switch {
	case err != nil:
	case tool.Kind != tools.Read:
		return callTool.Do(ctx, d, caller, call)
	case tool.UsesAccount:
		err = d.ReadAccounts(ctx)
	default:
		err = d.Visit(ctx)
	}
	if err != nil {
		return "", err
	}
	defer d.drain(ctx)
	return callTool.run(ctx, d, caller, call)
}

// workAlone prepares to run tools without the owner. Only the trader's own leave tracebacks, so only they need the log.
// An MCP client gets no server's tools, so none is started for it; one of them could be "wick mcp" itself.
func (d *Desk) workAlone(withServers bool) {
	if !withServers {
		settings := *d.Settings()
		settings.Servers = nil
		d.settings.Store(&settings)
	}
	if _, err := os.Stat(d.ToolsFolder()); err == nil || len(d.Settings().Servers) > 0 {
		d.startLog()
	}
}

// ToolList is every tool, and why others are missing.
type ToolList struct {
	Tools    []ListedTool
	Problems []string
}

// ListedTool describes a tool to another process.
type ListedTool struct {
	Name, Description, Usage string
	Kind                     tools.Kind
	Schema                   json.RawMessage
	// Served means that an MCP client is offered it.
	Served bool
}

var listTools = NewRequest("tools", func(ctx context.Context, d *Desk, _ owner.Caller, withServers bool) (list ToolList, err error) {
	if d.Outside.Ready(ctx); withServers {
		d.Outside.Settle(ctx)
	}
	for _, tool := range d.Tools.All() {
		schema, err := json.Marshal(tool.Schema.JSON())
		if err != nil {
			return list, err
		}
		list.Tools = append(list.Tools, ListedTool{tool.Name, tool.Description, tool.Schema.Usage(), tool.Kind, schema, served(tool) && d.Tools.Permission(tool) != tools.Off})
	}
	list.Problems = d.Outside.Problems()
	return list, ctx.Err()
})

// ListTools returns the owner's tools, or with no owner those of d. Without withServers, those of MCP servers may be missing.
func (d *Desk) ListTools(ctx context.Context, withServers bool) (ToolList, error) {
	list, err := listTools.hand(ctx, d, owner.Caller{}, withServers)
	if !noTaker(err) {
		return list, err
	}
	d.workAlone(withServers)
	return listTools.run(ctx, d, owner.Caller{}, withServers)
}
