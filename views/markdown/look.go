package markdown

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"wick/views/look/typeface"
)

// look is all that the view takes from the theme. It is comparable, so that a change can be noticed.
type look struct {
	textSize, radius                   float32
	text, muted, link, border, surface color.NRGBA
	warning, selection                 color.NRGBA
	fonts                              [4]string
}

func lookOf(view *View) look {
	current, variant := view.Theme(), fyne.CurrentApp().Settings().ThemeVariant()
	colour := func(name fyne.ThemeColorName) color.NRGBA {
		return color.NRGBAModel.Convert(current.Color(name, variant)).(color.NRGBA)
	}
	look := look{
		textSize:  current.Size(theme.SizeNameText),
		radius:    current.Size(theme.SizeNameInputRadius),
		text:      colour(theme.ColorNameForeground),
		muted:     colour(theme.ColorNamePlaceHolder),
		link:      colour(theme.ColorNameHyperlink),
		border:    colour(theme.ColorNameSeparator),
		warning:   colour(theme.ColorNameWarning),
		selection: colour(theme.ColorNameSelection),
		surface:   colour(theme.ColorNameInputBackground),
	}
	for i, style := range []fyne.TextStyle{{}, {Bold: true}, {Italic: true}, {Monospace: true}} {
		if font := current.Font(style); font != nil {
			look.fonts[i] = font.Name()
		}
	}
	return look
}

// em is a length in multiples of the text size, in whole units so that edges stay sharp.
func (l look) em(multiple float32) float32 { return round(l.textSize * multiple) }

func (l look) headingSize(level int) float32 {
	switch level {
	case 1:
		return l.em(1.3)
	case 2:
		return l.em(1.15)
	}
	return l.textSize
}

func (l look) smallSize() float32 { return l.em(0.92) }

func (l look) colourOf(style style) color.NRGBA {
	switch {
	case style.link != "", style.mark.number > 0 && style.mark.Style != Missing:
		return l.link
	case style.muted:
		return l.muted
	}
	return l.text
}

func (l look) underline() color.NRGBA {
	l.link.A /= 2
	return l.link
}

// face is a font at one size.
type face struct {
	size  float32
	style fyne.TextStyle
}

func faceOf(style style, size float32) face {
	if style.code {
		// Fixed-width letters look larger than their neighbours.
		return face{round(size * 0.92), fyne.TextStyle{Monospace: true}}
	}
	return face{size, fyne.TextStyle{Bold: style.bold, Italic: style.italic}}
}

func (f face) measure(text string) (size fyne.Size, baseline float32) {
	return typeface.Measure(text, f.size, f.style)
}

func (f face) width(text string) float32 {
	size, _ := f.measure(text)
	return size.Width
}

func lineHeight(size float32) float32 { return round(size * 1.5) }

func round(length float32) float32 { return float32(math.Round(float64(length))) }
func ceil(length float32) float32  { return float32(math.Ceil(float64(length))) }
