package dialogs

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"fyne.io/fyne/v2"

	"wick/docs"
	"wick/views/kit"
	"wick/views/markdown"
	"wick/views/shell"
)

var manual = sync.OnceValue(docs.Sections)

// Manual lists the sections of the manual that hold every word of a query.
func Manual(sh *shell.Shell, query string) {
	picker := kit.ShowPicker(sh.Canvas(), "Manual", "Search the manual")
	var searched []string
	for _, section := range manual() {
		searched = append(searched, strings.ToLower(section.Page+" "+section.Title+" "+section.Text))
	}
	picker.Query.OnChanged = func(query string) {
		var byTitle, byText []kit.Option
		for i, section := range manual() {
			option := kit.Option{Title: section.Title, Aside: section.Page, Choose: func() {
				picker.Close()
				showSection(sh, query, i)
			}}
			if hasWords(strings.ToLower(section.Title), query) {
				byTitle = append(byTitle, option)
			} else if hasWords(searched[i], query) {
				byText = append(byText, option)
			}
		}
		found := slices.Concat(byTitle, byText)
		picker.Offer(found, map[bool]string{true: "No section has all of those words. Try fewer."}[len(found) == 0])
	}
	picker.Query.Put(query, len([]rune(query)))
	picker.Query.OnChanged(query)
}

func hasWords(lowerText, query string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool { return !strings.Contains(lowerText, word) })
}

// showSection shows the last of a trail of sections, whose first was found by the query.
func showSection(sh *shell.Shell, query string, trail ...int) {
	var sheet *kit.Sheet
	retrace := func(trail []int) {
		sheet.Close()
		showSection(sh, query, trail...)
	}
	turnTo := func(index int) { retrace(append(trail, index)) }
	index := trail[len(trail)-1]
	section := manual()[index]
	text := markdown.NewLinked(func(link string) bool { return section.Follow(link, manual()) >= 0 })
	text.OnCopy, text.OnLink = sh.Copy, func(link *url.URL) {
		if link.IsAbs() {
			OpenLink(sh, link)
		} else {
			turnTo(section.Follow(link.String(), manual()))
		}
	}
	scroll := kit.Scrolled(kit.Column(0, kit.Margins(0, 0, 12, 0, text)))
	text.Sight = func() (top, bottom float32) { return scroll.Offset.Y, scroll.Offset.Y + scroll.Size().Height }
	step := func(label string, to int) *kit.Button {
		button := kit.NewButton(kit.Filled, label, func() { turnTo(to) })
		button.SetEnabled(to >= 0 && to < len(manual()))
		return button
	}
	contents := kit.NewButton(kit.Filled, map[bool]string{true: "Contents", false: "Search results"}[query == ""], func() {
		sheet.Close()
		Manual(sh, query)
	})
	back := kit.NewButton(kit.Filled, "Back", func() { retrace(trail[:len(trail)-1]) })
	kit.Show(back, len(trail) > 1)
	title := strings.Join(slices.Compact([]string{section.Page, section.Title}), ": ")
	sheet = sh.Sheet(title, 780, 600, kit.Column(12, kit.Grow(scroll), kit.Row(8, contents, back, kit.Grow(), step("Previous", index-1), step("Next", index+1))))
	sheet.Light, sheet.OnKey = true, func(key fyne.KeyName) { kit.ScrollByKey(scroll, key) }
	text.SetText(section.Unwrapped())
	kit.Rescroll(scroll)
	if words := strings.Fields(query); len(trail) == 1 && len(words) > 0 && !hasWords(strings.ToLower(section.Title), query) {
		scroll.ScrollToOffset(fyne.NewPos(0, max(text.Find(words[0])-scroll.Size().Height/4, 0)))
	}
	sh.Canvas().Focus(contents)
}
