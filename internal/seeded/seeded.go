// Package seeded makes property tests repeatable. A package that has any imports it from one of its test files.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // It declares the flag.
)

// A seed on the command line still wins, since it is parsed later.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
