// Package earlylog discards what libraries log while they are initialised.
// Under the C locale Fyne logs an error there, which every command would print.
//
// It is a module of its own for the sake of its import path. Of the packages
// whose imports are ready, Go initialises first the one whose path sorts first,
// and "earlylog" comes before "fyne.io" where "wick/…" does not. For the same
// reason it must import nothing that Fyne does not.
package earlylog

import (
	"io"
	"log"
)

// The command line then points the log elsewhere, through slog.SetDefault.
func init() { log.SetOutput(io.Discard) }
