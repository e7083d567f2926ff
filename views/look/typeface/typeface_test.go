package typeface

import (
	"testing"

	"fyne.io/fyne/v2"
	"golang.org/x/image/font/sfnt"
)

func TestAFontStandsAloneOnlyForLettersThatItHas(t *testing.T) {
	for _, style := range []fyne.TextStyle{{Bold: true}, {Italic: true}, {Bold: true, Italic: true}, {Monospace: true}} {
		font, err := sfnt.Parse(Of(style).Content())
		if err != nil {
			t.Fatal(err)
		}
		for letter := range rune(0x20000) {
			if Source("a"+string(letter), style) == nil {
				continue
			}
			if glyph, err := font.GlyphIndex(nil, letter); glyph == 0 || err != nil {
				t.Errorf("%s lacks %q", Of(style).Name(), letter)
			}
		}
		if Source("RSI ≥ 70 — “overbought”, −2.5%", style) != Of(style) {
			t.Errorf("ordinary text in %s loads the fallback fonts", Of(style).Name())
		}
	}
}
