package docs

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestOnlyParagraphsAreUnwrapped(t *testing.T) {
	const rest = "\n| a |\n|---|\n| b |\n\n```sh\none\ntwo\n```\n"
	if got, want := (Section{Text: "One\ntwo.\n\n- three\n  four\n- five\n" + rest}).Unwrapped(), "One two.\n\n- three four\n- five\n"+rest; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryPageForTradersIsInTheManualWhole(t *testing.T) {
	forDevelopers := []string{"architecture.md", "extending.md", "go-api.md", "performance.md"}
	var manual strings.Builder
	for _, section := range Sections() {
		manual.WriteString(section.Page + " " + section.Title + " " + section.Unwrapped() + " ")
	}
	shown := strings.Join(strings.Fields(manual.String()), " ")
	names, _ := fs.Glob(files, "*.md")
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return slices.Contains(forDevelopers, name) }) {
		page, _ := files.ReadFile(name)
		for line := range strings.Lines(string(page)) {
			if !strings.HasPrefix(line, "#") && !strings.Contains(shown, strings.Join(strings.Fields(line), " ")) {
				t.Errorf("%s: the manual lacks %q", name, line)
			}
		}
	}
}

func TestEveryLinkBetweenPagesOfTheManualLeadsToASection(t *testing.T) {
	sections, links := Sections(), regexp.MustCompile(`\]\((((`+strings.Join(pages, "|")+`)\.md|#)[^)]*)\)`)
	followed := 0
	for _, section := range sections {
		for _, link := range links.FindAllStringSubmatch(section.Text, -1) {
			if followed++; section.Follow(link[1], sections) < 0 {
				t.Errorf("%s: %s leads nowhere", section.File, link[1])
			}
		}
	}
	if followed == 0 || sections[0].Follow("performance.md", sections) >= 0 {
		t.Errorf("%d links were followed, or one to a page that is left out", followed)
	}
}
