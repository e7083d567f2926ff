package tomlcomment_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"pgregory.net/rapid"

	_ "wick/internal/seeded"
	"wick/internal/tomlcomment"
)

func TestCommentsStayWithTheirKeys(t *testing.T) {
	const original = `# My settings

# easier on the eyes
Theme = "dark" # or light
model.rounds = 9 # was 4
# no longer here
gone = 1 # either
names = [
  "a#1", # first
  "b",
]
note = '''
# a heading
Use #chart.''' # long
[tools] # careful
"my.py:x" = "off"
# the end
`
	const rewritten = "names = [\"b\"]\nnote = '''\nNew\n'''\ntheme = \"light\"\n\n[model]\n  rounds = 9\n[tools]\n"
	const want = "# My settings\n\n# no longer here\n# either\n# first\nnames = [\"b\"]\nnote = '''\nNew\n'''  # long\n# easier on the eyes\ntheme = \"light\"  # or light\n" +
		"\n[model]\n  rounds = 9  # was 4\n[tools]  # careful\n# the end\n"
	got := tomlcomment.Carry(original, rewritten)
	if again := tomlcomment.Carry(got, rewritten); got != want || again != want {
		t.Errorf("got\n%s\nand then\n%s", got, again)
	}
}

func TestEveryCommentIsKeptOnceAndChangesNoValue(t *testing.T) {
	values := rapid.SampledFrom([]string{`1`, `"a # b"`, `'#'`, "'''\n# x\n[t]\nb = 2 #\n'''", "\"\"\"a\\\n  #b\"\"\"", "[\n1, @\n2]", "{x = '#'}"})
	rapid.Check(t, func(t *rapid.T) {
		file := func() (text string) {
			for _, table := range []string{"", "[t] @\n", "[t.'u#'] @\n"} {
				text += table
				for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", `"c#"`}), rapid.ID).Draw(t, "keys") {
					text += "@\n" + key + " = " + values.Draw(t, "value") + " @\n"
				}
			}
			return text
		}
		original, rewritten := file(), strings.ReplaceAll(file(), "@", "")
		var comments []string
		for i := 0; strings.Contains(original, "@"); i++ {
			comment := ""
			if rapid.Bool().Draw(t, "commented") {
				comment = fmt.Sprintf(`# it's "%d" ] #`, i)
				comments = append(comments, comment)
			}
			original = strings.Replace(original, "@", comment, 1)
		}
		carried := tomlcomment.Carry(original, rewritten)
		var got, want map[string]any
		_, err := toml.Decode(carried, &got)
		if _, wantErr := toml.Decode(rewritten, &want); err != nil || wantErr != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v, %v:\n%s", err, wantErr, carried)
		}
		for _, comment := range comments {
			if strings.Count(carried, comment) != 1 {
				t.Fatalf("%s is not once in\n%s", comment, carried)
			}
		}
	})
}

func TestAMistakeIsNotCutOut(t *testing.T) {
	if got := tomlcomment.Carry("# mine\na = 1", "a = 2\nb = oops\nc = 3"); got != "# mine\na = 2\nb = oops\nc = 3\n" {
		t.Error(got)
	}
}
