package pricefile

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	extensions = regexp.MustCompile(`(?i)(\.(csv|tsv|txt|tab|dat|prn|asc|gz|zip))+$`)
	unsafeRun  = regexp.MustCompile(`[^\pL\pM\pN_.]+`)
	// deviceName matches what Windows refuses as a file's name, whatever follows the dot.
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// nameOf makes a name from a path: one word, and a legal file name on every system.
func nameOf(path string) string {
	const longest = 56
	name := extensions.ReplaceAllString(norm.NFC.String(filepath.Base(path)), "")
	letters := []rune(strings.Trim(unsafeRun.ReplaceAllString(name, "-"), "-."))
	name = strings.TrimRight(string(letters[:min(len(letters), longest)]), "-.")
	return cmp.Or(deviceName.ReplaceAllString(name, "${1}_$2"), "prices")
}
