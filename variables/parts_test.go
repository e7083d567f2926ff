package variables_test

import (
	"fmt"
	"strings"
	"testing"

	"wick/app/apptest"
	"wick/variables"
)

func TestAShortenedListKeepsTheEndThatMatters(t *testing.T) {
	list := `["first","second"` + strings.Repeat(`,"middle"`, 500) + `,"last but one","last"]`
	for shape, want := range map[string][]string{
		`{"columns":["time"],"rows":%s}`: {`"last but one","last"]`, `"rows_left_out_before_these":4`},
		`{"rows":%s}`:                    {`["first","second"`, `"rows_left_out_after_these":4`},
		`{"notes":["kept"],"trades":%s}`: {`["first","second"`, `"trades_left_out_after_these":4`, `"notes":["kept"]`},
	} {
		short := variables.Shorten(fmt.Sprintf(shape, list), 100)
		apptest.Contains(t, short, want...)
		apptest.Equal(t, shape+" fits", variables.Tokens(short) <= 100, true)
	}
	for _, content := range []string{`{"text":"no list"}`, list, `{"rows":["` + strings.Repeat("long ", 500) + `"]}`} {
		apptest.Equal(t, "what cannot be shortened", variables.Shorten(content, 100), "")
	}
}
