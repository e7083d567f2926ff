// Package typeface is the fonts of the window.
package typeface

import (
	"strings"

	"fyne.io/fyne/v2"
	"golang.org/x/image/font/gofont/gomono"

	"wick/assets"
)

var proportional = map[fyne.TextStyle]fyne.Resource{
	{}:                         fyne.NewStaticResource("Inter-Regular.otf", assets.FontRegular),
	{Bold: true}:               fyne.NewStaticResource("Inter-SemiBold.otf", assets.FontBold),
	{Italic: true}:             fyne.NewStaticResource("Inter-Italic.otf", assets.FontItalic),
	{Bold: true, Italic: true}: fyne.NewStaticResource("Inter-SemiBoldItalic.otf", assets.FontBoldItalic),
}

// Fyne cuts the underscore off its own fixed-width font at small sizes.
var monospace = fyne.NewStaticResource("GoMono.ttf", gomono.TTF)

// Of returns the font of a style.
func Of(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return monospace
	}
	return proportional[fyne.TextStyle{Bold: style.Bold, Italic: style.Italic}]
}

// Source returns the FontSource for a text: its font if that has every letter, or nil for the theme's, which falls back on others.
// Fyne parses those others anew for each style, which holds the window for a frame or two and keeps 7 MB.
func Source(text string, style fyne.TextStyle) fyne.Resource {
	if style == (fyne.TextStyle{}) || strings.ContainsFunc(text, func(letter rune) bool { return !inEveryFont(letter) }) {
		return nil // Fyne's own widgets have loaded the regular style anyway
	}
	return Of(style)
}

func inEveryFont(letter rune) bool {
	return ' ' <= letter && letter <= '~' || '¡' <= letter && letter <= 'ÿ' && letter != '\u00ad' || strings.ContainsRune("–—−‘’“”…•€→≈≤≥", letter)
}

// Measure returns the size of a text drawn with its Source, and how far down its baseline lies.
func Measure(text string, size float32, style fyne.TextStyle) (extent fyne.Size, baseline float32) {
	return fyne.CurrentApp().Driver().RenderedTextSize(text, size, style, Source(text, style))
}
