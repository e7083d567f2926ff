package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"wick/app"
	"wick/internal/excerpt"
	"wick/internal/owner"
	"wick/tools"
)

const mcpInstructions = "Wick is the trader's chart and trading desk. An omitted symbol is the one on the chart. Drawings appear in Wick's window. " +
	"An order is only proposed: it waits for the trader's approval in that window, which must be open. Prices of demo: symbols are simulated."

func (p *Program) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve the tools over MCP on standard input and output", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, attended := p.terminal(); attended {
				p.say("Waiting for an MCP client on standard input. Add \"wick mcp\" as a command in your client; Ctrl+C ends this.")
			}
			p.options.Brief = true
			server := mcp.NewServer(&mcp.Implementation{Name: "wick", Title: "Wick", Version: p.Version}, &mcp.ServerOptions{
				Instructions: mcpInstructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
			})
			server.AddReceivingMiddleware(p.serveTools(cmd.Context()))
			err := server.Run(cmd.Context(), &mcp.IOTransport{Reader: io.NopCloser(p.In), Writer: unclosed{p.Out}})
			if err == nil || errors.Is(err, io.EOF) {
				return nil
			}
			return fmt.Errorf("the MCP connection broke (%w); start wick mcp from an MCP client", err)
		},
	}
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// serveTools answers the two tool methods itself, since the tools and their
// permissions can change at any time. Each opens the desk only for its own length.
func (p *Program) serveTools(life context.Context) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(life, cancel)()
			switch request := request.(type) {
			case *mcp.ListToolsRequest:
				return p.listOverMCP(ctx)
			case *mcp.CallToolRequest:
				return p.callOverMCP(ctx, request), nil
			}
			return next(ctx, method, request)
		}
	}
}

func (p *Program) listOverMCP(ctx context.Context) (mcp.Result, error) {
	result := &mcp.ListToolsResult{Tools: []*mcp.Tool{}}
	result.CacheScope = "private"
	return result, p.withDesk(func(desk *app.Desk) error {
		list, err := desk.ListTools(ctx, false)
		for _, tool := range slices.DeleteFunc(list.Tools, func(tool app.ListedTool) bool { return !tool.Served }) {
			result.Tools = append(result.Tools, &mcp.Tool{
				Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema,
				Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.Kind == tools.Read, DestructiveHint: new(tool.Kind == tools.Write)},
			})
		}
		return err
	})
}

func (p *Program) callOverMCP(ctx context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
	call := app.ToolCall{Name: request.Params.Name, Arguments: string(request.Params.Arguments), Client: "MCP client"}
	if about := request.ClientInfo(); about != nil {
		call.Client = cmp.Or(excerpt.Line(about.Name, 30), "a client") + " (MCP)"
	}
	steps := 0.0
	caller := owner.Caller{Say: func(message string) {
		if token := request.Params.GetProgressToken(); token != nil {
			steps++
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: message}) // the result matters, not this
		}
	}}
	var result string
	err := p.withDesk(func(desk *app.Desk) (err error) {
		result, err = desk.CallTool(ctx, caller, call)
		return err
	})
	if err != nil {
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: err.Error()}}}
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result}}, StructuredContent: json.RawMessage(result)}
}
