package paint

import (
	"slices"
	"strconv"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/analysis/indicator"
)

// Palette holds a theme's chart colours.
type Palette struct {
	Background, Grid, Border, Text, Muted, Tag, Up, Down raster.Color
	// Named holds the shades of charts.ColorNames, in order.
	Named [9]raster.Color
}

func shades(hex ...uint32) (named [9]raster.Color) {
	for i := range named {
		named[i] = raster.RGB(hex[i])
	}
	return named
}

// The two themes.
var (
	Dark = Palette{
		Background: raster.RGB(0x0f131a), Grid: raster.RGB(0x191e28), Border: raster.RGB(0x262d3a),
		Text: raster.RGB(0xdde3ee), Muted: raster.RGB(0x8a94a6), Tag: raster.RGB(0x39435a),
		Up: raster.RGB(0x2bb596), Down: raster.RGB(0xef5f6b),
		Named: shades(0xf5b13d, 0x6cb0ff, 0xb388ff, 0xf27fb8, 0x4fd1e0, 0xff8a4c, 0x2bb596, 0xef5f6b, 0x8a94a6),
	}
	Light = Palette{
		Background: raster.RGB(0xffffff), Grid: raster.RGB(0xf0f2f6), Border: raster.RGB(0xdadfe8),
		Text: raster.RGB(0x1b2230), Muted: raster.RGB(0x626d80), Tag: raster.RGB(0x39435a),
		Up: raster.RGB(0x0c9276), Down: raster.RGB(0xdc3848),
		Named: shades(0xc47a00, 0x1f6fdb, 0x7d4ae0, 0xcf3585, 0x0a8fa3, 0xe2600f, 0x0c9276, 0xdc3848, 0x626d80),
	}
)

// With returns the palette with the trader's own colours.
func (p Palette) With(colors charts.Colors) Palette {
	if colors.Background != "" {
		background := p.Resolve(colors.Background, p.Background)
		// Text and lines follow the background, so that they stay readable on it.
		if p = Dark; background.Light() {
			p = Light
		}
		p.Background, p.Grid, p.Border = background, background.Mix(p.Text, 14), background.Mix(p.Text, 36)
	}
	p.Up, p.Down = p.Resolve(colors.Up, p.Up), p.Resolve(colors.Down, p.Down)
	return p
}

// Resolve returns a colour's shade, or fallback for the default.
func (p *Palette) Resolve(color charts.Color, fallback raster.Color) raster.Color {
	if color == "" {
		return fallback
	}
	if i := slices.Index(charts.ColorNames, color); i >= 0 {
		return p.Named[i]
	}
	hex, _ := strconv.ParseUint(string(color[1:]), 16, 32) // checked when it was set
	return raster.RGB(uint32(hex))
}

// Accent is the colour of drawings and selections.
func (p *Palette) Accent() raster.Color { return p.Named[1] }

// Highlight is the colour that marks a chip's place.
func (p *Palette) Highlight() raster.Color { return p.Named[0] }

// Output returns the colour of one of an indicator's outputs.
func (p *Palette) Output(added *charts.Indicator, output int) raster.Color {
	color := p.Named[added.Hue%charts.IndicatorHues]
	if outputs := added.Spec.Definition().Outputs; output < len(outputs) {
		switch tone := outputs[output].Tone; tone {
		case indicator.Up, indicator.Signed:
			color = p.Up
		case indicator.Down:
			color = p.Down
		case indicator.Muted:
			color = p.Muted
		default:
			color = p.Named[(added.Hue+int(tone))%charts.IndicatorHues]
		}
	}
	if output < len(added.Colors) {
		return p.Resolve(added.Colors[output], color)
	}
	return color
}

func (p *Palette) bySign(change float64) raster.Color {
	if change < 0 {
		return p.Down
	}
	return p.Up
}

func inkOn(background raster.Color) raster.Color {
	if background.Light() {
		return Dark.Background
	}
	return Light.Background
}
