package charts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Color is "#rrggbb", one of ColorNames, or "" for the default. A name has a shade for each theme.
type Color string

// ColorNames lists the named colours. Indicators take the first six in turn.
var ColorNames = []Color{"amber", "blue", "purple", "pink", "teal", "orange", "green", "red", "gray"}

// IndicatorHues is how many of ColorNames indicators cycle through.
const IndicatorHues = 6

var (
	hexColor     = regexp.MustCompile(`^#[0-9a-f]{6}$`)
	colorAliases = map[Color]Color{"yellow": "amber", "gold": "amber", "grey": "gray", "cyan": "teal", "violet": "purple", "default": ""}
)

// ParseColor checks a typed colour.
func ParseColor(text string) (Color, error) {
	color := Color(strings.ToLower(strings.TrimSpace(text)))
	if name, isAlias := colorAliases[color]; isAlias {
		return name, nil
	}
	if color == "" || slices.Contains(ColorNames, color) || hexColor.MatchString(string(color)) {
		return color, nil
	}
	return "", fmt.Errorf("%.40q is not a colour; use #rrggbb or one of %v", text, ColorNames)
}

// Colors are the trader's choices for all charts.
type Colors struct {
	Up         Color `json:"up,omitempty"`
	Down       Color `json:"down,omitempty"`
	Background Color `json:"background,omitempty"`
}

// ColorBlind tells rises from falls by blue and orange.
var ColorBlind = Colors{Up: "blue", Down: "orange"}
