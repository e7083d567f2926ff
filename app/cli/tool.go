package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"wick/app"
	"wick/internal/excerpt"
)

func (p *Program) toolCommand() *cobra.Command {
	var approved bool
	cmd := &cobra.Command{
		Use: "tool [NAME [JSON]]", Short: "List the tools, or call one and print its JSON result", Args: arguments(0, 2),
		Example: `  wick tool get_ticker '{"symbol": "demo:ALPHA"}'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return p.withDesk(func(desk *app.Desk) error { return p.listTools(cmd.Context(), desk) })
			}
			var result string
			// The result is printed after the desk has closed, when any change is safely on disk.
			err := p.withDesk(func(desk *app.Desk) (err error) {
				result, err = desk.CallTool(cmd.Context(), p.caller(approved), app.ToolCall{Name: args[0], Arguments: strings.Join(args[1:], "")})
				return err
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

func (p *Program) listTools(ctx context.Context, desk *app.Desk) error {
	list, err := desk.ListTools(ctx, true)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(p.Out, 0, 0, 2, ' ', 0)
	for _, tool := range list.Tools {
		// Flush reports a failure to write.
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n\t\t{%s}\n", tool.Name, tool.Kind, excerpt.Printable(strings.Join(strings.Fields(tool.Description), " ")), excerpt.Printable(tool.Usage))
	}
	err = table.Flush()
	for _, problem := range list.Problems {
		p.say(problem)
	}
	return err
}
