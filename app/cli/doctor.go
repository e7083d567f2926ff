package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wick/app"
)

func (p *Program) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the data folder, keyring, models, providers, Python and required secrets", Args: arguments(0, 0),
		Long: "Checks what Wick depends on, and says how to mend what is wrong. It prints no key and spends nothing.\n" +
			"It fails if a line says FAIL; Wick can work without what a warn or skip line names.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			var failed []string
			var printing error
			err := app.Examine(cmd.Context(), p.options, func(found app.Finding) {
				if found.Verdict == app.Failed && !slices.Contains(failed, found.Subject) {
					failed = append(failed, found.Subject)
				}
				printing = p.print(fmt.Sprintf("%-4s  %-12s  %s", found.Verdict, found.Subject, strings.Join(strings.Fields(found.Text), " ")))
			})
			if err == nil && len(failed) > 0 {
				err = fmt.Errorf("these checks failed: %s", strings.Join(failed, ", "))
			}
			return errors.Join(err, printing)
		},
	}
}
