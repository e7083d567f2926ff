// Package assets holds the files that are built into Wick.
package assets

import "embed"

// The Inter typeface, cut down to Latin, Greek and Cyrillic, with figures of equal width.
var (
	//go:embed fonts/Inter-Regular.otf
	FontRegular []byte
	//go:embed fonts/Inter-SemiBold.otf
	FontBold []byte
	//go:embed fonts/Inter-Italic.otf
	FontItalic []byte
	//go:embed fonts/Inter-SemiBoldItalic.otf
	FontBoldItalic []byte
)

// Icon is the application's icon, as a PNG.
//
//go:embed icon.png
var Icon []byte

// Cycles holds the example cycles.
//
//go:embed cycles/*.toml
var Cycles embed.FS

// Prompts holds the built-in prompt templates, one per agent.
//
//go:embed prompts/*.md
var Prompts embed.FS
