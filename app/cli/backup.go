package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"wick/app"
	"wick/internal/store"
)

func (p *Program) backupCommands() []*cobra.Command {
	withFolder := func(use, short string, run func(cmd *cobra.Command, folder, file string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: arguments(1, 1), RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := app.DefaultFolder()
			if err != nil {
				return err
			}
			return run(cmd, cmp.Or(p.options.Folder, folder), args[0])
		}}
	}
	return []*cobra.Command{
		withFolder("backup FILE.zip", "Save the data folder, without keys, in one file", func(cmd *cobra.Command, folder, path string) error {
			if _, err := os.Stat(path); err == nil {
				return fmt.Errorf("%s already exists; give a new name", path)
			}
			err := store.WriteWith(path, func(file *os.File) error { return store.Backup(cmd.Context(), folder, file) })
			if err == nil {
				p.say("Saved " + path + ".")
			}
			return err
		}),
		withFolder("restore FILE.zip", "Put a backup in the data folder, keeping what was there", func(cmd *cobra.Command, folder, path string) error {
			earlier, err := store.Restore(cmd.Context(), folder, path)
			if err == nil {
				p.say("Restored " + path + ".")
			}
			if earlier != "" {
				p.say("What was there before is in " + earlier + ".")
			}
			return err
		}),
	}
}
