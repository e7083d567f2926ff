// Package look is Wick's theme and icon set.
package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"wick/charts/paint"
	"wick/charts/raster"
	"wick/views/look/typeface"
)

// Tone names a colour of the theme.
type Tone = fyne.ThemeColorName

// The tones that Wick's own widgets use.
const (
	None     Tone = ""
	Text          = theme.ColorNameForeground
	Muted         = theme.ColorNamePlaceHolder
	Faint         = theme.ColorNameDisabled
	Accent        = theme.ColorNamePrimary
	OnAccent      = theme.ColorNameForegroundOnPrimary
	Good          = theme.ColorNameSuccess
	Bad           = theme.ColorNameError
	Link          = theme.ColorNameHyperlink
	Panel         = theme.ColorNameBackground
	Raised        = theme.ColorNameButton
	Sunken        = theme.ColorNameInputBackground
	Floating      = theme.ColorNameOverlayBackground
	Border        = theme.ColorNameSeparator
	Outline       = theme.ColorNameInputBorder
	Hover         = theme.ColorNameHover
	// AccentFill is the accent as a background, Scrim dims what lies behind a sheet, and Warm and Alarm are the backgrounds of notices.
	AccentFill Tone = "accentFill"
	Scrim      Tone = "scrim"
	Warm       Tone = "warm"
	Alarm      Tone = "alarm"
)

// Text sizes.
const (
	Small   float32 = 11.5
	Regular float32 = 13
	Large   float32 = 15
)

func rgba(hex uint32, alpha uint8) color.Color {
	shade := raster.RGB(hex).NRGBA()
	shade.A = alpha
	return shade
}

func rgb(hex uint32) color.Color { return rgba(hex, 0xff) }

// legible returns an ink that is as good as opaque. Fyne draws a menu's shortcuts with the low byte
// of 95% of the ink's 16-bit alpha, which for a fully opaque one leaves them nearly invisible.
func legible(ink raster.Color) color.Color {
	r, g, b, _ := ink.NRGBA().RGBA()
	return color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: 0xff80}
}

func both(of func(paint.Palette) raster.Color) [2]color.Color {
	return [2]color.Color{of(paint.Dark).NRGBA(), of(paint.Light).NRGBA()}
}

// tones holds each colour for the dark theme, then the light.
var tones = map[Tone][2]color.Color{
	None:       {color.Transparent, color.Transparent},
	Text:       {legible(paint.Dark.Text), legible(paint.Light.Text)},
	Muted:      both(func(p paint.Palette) raster.Color { return p.Muted }),
	Border:     both(func(p paint.Palette) raster.Color { return p.Border }),
	Sunken:     both(func(p paint.Palette) raster.Color { return p.Background }),
	Good:       both(func(p paint.Palette) raster.Color { return p.Up }),
	Bad:        both(func(p paint.Palette) raster.Color { return p.Down }),
	Link:       both(func(p paint.Palette) raster.Color { return p.Accent() }),
	Accent:     {rgb(0xf5b13d), rgb(0xa86600)},
	AccentFill: {rgb(0xf5b13d), rgb(0xf5b13d)},
	OnAccent:   {rgb(0x151a23), rgb(0x151a23)},
	Faint:      {rgb(0x6c778b), rgb(0x939cad)},
	Panel:      {rgb(0x151a23), rgb(0xf6f7fa)},
	Raised:     {rgb(0x232a39), rgb(0xe6eaf1)},
	Floating:   {rgb(0x1b212d), rgb(0xfcfcfe)},
	Outline:    {rgb(0x4a5672), rgb(0xa9b2c3)},
	Hover:      {rgba(0xaabbdd, 0x1c), rgba(0x223355, 0x14)},
	Scrim:      {rgba(0x05070b, 0xa0), rgba(0x1b2230, 0x50)},
	Warm:       {rgb(0x2c2618), rgb(0xfdf3dc)},
	Alarm:      {rgb(0x2f1d24), rgb(0xfde9eb)},

	theme.ColorNameWarning:             {rgb(0xf5b13d), rgb(0xa86600)},
	theme.ColorNameMenuBackground:      {rgb(0x232a39), rgb(0xeceff5)},
	theme.ColorNameHeaderBackground:    {rgb(0x151a23), rgb(0xf6f7fa)},
	theme.ColorNameDisabledButton:      {rgb(0x1b212d), rgb(0xeef0f5)},
	theme.ColorNameFocus:               {rgba(0x6cb0ff, 0x30), rgba(0x1f6fdb, 0x24)},
	theme.ColorNameSelection:           {rgba(0x6cb0ff, 0x48), rgba(0x1f6fdb, 0x38)},
	theme.ColorNameScrollBar:           {rgba(0x8a94a6, 0x70), rgba(0x626d80, 0x70)},
	theme.ColorNameScrollBarBackground: {color.Transparent, color.Transparent},
	theme.ColorNameShadow:              {rgba(0x000000, 0x38), rgba(0x1b2230, 0x30)},
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText: Regular, theme.SizeNameCaptionText: Small, theme.SizeNameSubHeadingText: Large, theme.SizeNameHeadingText: 18,
	theme.SizeNamePadding: 3, theme.SizeNameInnerPadding: 7, theme.SizeNameInlineIcon: 17,
	theme.SizeNameInputRadius: 6, theme.SizeNameSelectionRadius: 4, theme.SizeNameScrollBar: 9, theme.SizeNameScrollBarSmall: 3,
}

// Theme is "dark", "light" or "system".
type Theme string

// Color implements fyne.Theme.
func (t Theme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	switch t {
	case "dark":
		variant = theme.VariantDark
	case "light":
		variant = theme.VariantLight
	}
	if pair, ours := tones[name]; ours && variant == theme.VariantLight {
		return pair[1]
	} else if ours {
		return pair[0]
	}
	return theme.DefaultTheme().Color(name, variant)
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Symbol {
		return theme.DefaultTheme().Font(style)
	}
	return typeface.Of(style)
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ours := sizes[name]; ours {
		return size
	}
	return theme.DefaultTheme().Size(name)
}

// Color returns a tone in the current theme.
func Color(tone Tone) color.Color {
	settings := fyne.CurrentApp().Settings() // theme.Color would follow a widget's own theme, which may call this
	return settings.Theme().Color(tone, settings.ThemeVariant())
}

// Palette returns the chart colours of the current theme.
func Palette() paint.Palette {
	if Color(Sunken) == tones[Sunken][1] {
		return paint.Light
	}
	return paint.Dark
}
