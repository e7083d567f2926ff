package spelling

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"currentPrice", "search_symbols", "bar", "today"}
	for typed, want := range map[string]string{
		"search-Symbols": "search_symbols", "curentprice": "currentPrice", "price": "currentPrice", "baar": "bar", "todya": "today", "weather": "", "x": "", "": "",
	} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestUnknownSuggestsOneNameOrListsAll(t *testing.T) {
	for typed, want := range map[string]string{"drak": `unknown theme "drak"; did you mean dark?`, "sepia": `unknown theme "sepia"; use one of: dark, light`} {
		if got := Unknown("theme", typed, []string{"dark", "light"}).Error(); got != want {
			t.Errorf("got %s", got)
		}
	}
}
