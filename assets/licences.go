package assets

import (
	_ "embed"
	"strings"
)

// "make licences" writes it.
//
//go:embed licences.txt
var licences string

// Licence is the text of the licence of a library or font that is built into Wick.
type Licence struct{ Of, Text string }

// Licences lists them, by name.
func Licences() (all []Licence) {
	for _, section := range strings.Split("\n"+licences, "\n======== ")[1:] {
		name, text, _ := strings.Cut(section, "\n")
		all = append(all, Licence{name, strings.Trim(text, "\n")})
	}
	return all
}
