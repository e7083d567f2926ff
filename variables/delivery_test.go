package variables_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wick/app/apptest"
	_ "wick/internal/seeded"
	"wick/variables"
)

func TestSmallChipsGoWholeAndLargeOnesAreSummarisedOrListed(t *testing.T) {
	size := func(tokens int) string { return strings.Repeat("a", 5*tokens) }
	var forms []variables.Form
	for _, delivery := range variables.Plan([]variables.Chip{{Content: size(95)}, {Content: size(500), Digest: size(20)}, {Content: size(30)}, {Content: size(30)}}, 100) {
		forms = append(forms, delivery.Form)
		apptest.Equal(t, "says what is left out", strings.Contains(delivery.Block(), "context_ResolveChatContext"), delivery.Form != variables.Whole)
	}
	apptest.Equal(t, "forms", fmt.Sprint(forms), "[listed summarised whole whole]")
}

func TestAPlanKeepsEveryChipInOrderWithinItsBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chips := rapid.SliceOf(rapid.Custom(func(t *rapid.T) variables.Chip {
			return variables.Chip{Content: rapid.StringN(1, 300, -1).Draw(t, "content"), Digest: rapid.StringN(0, 30, -1).Draw(t, "digest")}
		})).Draw(t, "chips")
		budget := rapid.IntRange(0, 300).Draw(t, "budget")
		plan, total := variables.Plan(chips, budget), 0
		for i, chip := range chips {
			if total += plan[i].Tokens(); plan[i].Content != chip.Content || total > budget {
				t.Fatalf("chip %d is %+v, at %d tokens", i, plan[i], total)
			}
		}
	})
}

type table struct {
	Text    string     `json:"text"`
	Rows    [][]string `json:"rows,omitempty"`
	Forming bool       `json:"last_row_still_forming,omitempty"`
}

func TestPartsFitAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := table{Text: rapid.StringN(0, 60, -1).Draw(t, "text"), Forming: true}
		original.Text += strings.Repeat("価<", rapid.SampledFrom([]int{0, 0, 200}).Draw(t, "dense"))
		for i := range rapid.IntRange(0, 200).Draw(t, "rows") {
			original.Rows = append(original.Rows, []string{fmt.Sprint(i), strings.Repeat("9", rapid.IntRange(0, 60).Draw(t, "width"))})
		}
		content, _ := json.Marshal(original)
		budget := rapid.IntRange(50, 1000).Draw(t, "budget")
		parts := (&variables.Chip{Content: string(content)}).Parts(budget)

		var joined table
		var pieces strings.Builder
		for i, encoded := range parts {
			var part table
			if err := json.Unmarshal([]byte(encoded), &part); err != nil || variables.Tokens(encoded) > budget || part.Forming && i < len(parts)-1 {
				t.Fatalf("part %d has %d tokens (%v): %s", i, variables.Tokens(encoded), err, encoded)
			}
			pieces.WriteString(part.Text)
			joined = table{part.Text, append(joined.Rows, part.Rows...), part.Forming}
		}
		if !reflect.DeepEqual(joined, original) && pieces.String() != string(content) {
			t.Fatalf("neither the rows nor the text of %q add up to the content", parts)
		}
	})
}
