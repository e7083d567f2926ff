package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"wick/agent"
	"wick/app"
	"wick/tools"
)

func (p *Program) toolCommand() *cobra.Command {
	var approved bool
	cmd := &cobra.Command{
		Use: "tool [NAME [JSON]]", Short: "List the tools, or call one and print its JSON result", Args: arguments(0, 2),
		Example: `  wick tool get_ticker '{"symbol": "demo:ALPHA"}'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			builtin := tools.Dispatcher{Tools: tools.Builtin()}
			if len(args) == 0 {
				return p.listTools(builtin.Tools)
			}
			tool, err := builtin.Find(args[0])
			if err != nil {
				return err
			}
			var result string
			// The result is printed after the desk has closed, when any change is safely on disk.
			err = p.withDesk(func(desk *app.Desk) error {
				switch { // tools that read also work while the window is open
				case tool.Kind != tools.Read:
					err = desk.Own(cmd.Context(), agent.SessionOptions{})
				case tool.UsesAccount:
					err = desk.ReadAccounts(cmd.Context())
				default:
					err = desk.Visit(cmd.Context())
				}
				if err != nil {
					return err
				}
				env := &tools.Env{Scope: desk.Scope(), Workspace: desk.Workspace, Commands: desk.Commands, Trading: desk.Trading, Approve: p.approver(approved)}
				outcome := desk.Tools.Call(cmd.Context(), env, tool.Name, strings.Join(args[1:], ""))
				result = outcome.JSON
				return outcome.Err
			})
			if err != nil {
				return err
			}
			return p.print(result)
		},
	}
	cmd.Flags().BoolVar(&approved, "yes", false, "approve this one call; it lifts no limit and never covers real money")
	return cmd
}

func (p *Program) listTools(all []tools.Tool) error {
	table := tabwriter.NewWriter(p.Out, 0, 0, 2, ' ', 0)
	for _, tool := range all {
		// Flush reports a failure to write.
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n\t\t{%s}\n", tool.Name, tool.Kind, tool.Description, tool.Schema.Usage())
	}
	return table.Flush()
}
