package markdown

import (
	"strings"

	"fyne.io/fyne/v2"
)

// addText wraps spans into room, and returns where they end.
func (p *page) addText(spans []span, size float32, room column, top float32, alignment fyne.TextAlign) (bottom float32) {
	for _, line := range wrap(spans, size, room.width) {
		left := room.left
		switch alignment {
		case fyne.TextAlignTrailing:
			left += max(room.width-widthOf(line, size), 0)
		case fyne.TextAlignCenter:
			left += max(room.width-widthOf(line, size), 0) / 2
		}
		p.addLine(line, size, left, top)
		top += lineHeight(size)
	}
	return top
}

// addLine draws one line with the backgrounds, strokes and links of its styles.
func (p *page) addLine(line line, size, left, top float32) {
	const codeBleed = 2 // into the spaces around inline code
	for _, run := range line {
		room := column{left, faceOf(run.style, size).width(run.text)}
		if run.code {
			start, end := max(left-codeBleed, 0), min(room.right()+codeBleed, p.width)
			p.addBox(column{start, end - start}, top+1, lineHeight(size)-2, p.look.surface, p.look.radius/2)
		}
		p.addRun(run, size, left, top)
		if run.struck {
			p.addBox(room, top+baseline(size)-round(size*0.33), 1, p.look.colourOf(run.style), 0)
		}
		if run.link != "" {
			underline := p.look.link
			underline.A /= 2
			p.addBox(room, top+baseline(size)+2, 1, underline, 0)
			p.items = append(p.items, item{
				kind: linkItem, text: run.link, position: fyne.NewPos(left, top), size: fyne.NewSize(room.width, lineHeight(size)),
			})
		}
		left = room.right()
	}
}

// addRun draws bare text on the baseline of the line that starts at top.
func (p *page) addRun(run span, size, left, top float32) {
	if strings.TrimSpace(run.text) == "" {
		return
	}
	face := faceOf(run.style, size)
	extent, ascent := face.measure(run.text)
	p.items = append(p.items, item{
		kind: textItem, text: run.text, face: face, colour: p.look.colourOf(run.style),
		position: fyne.NewPos(left, top+baseline(size)-ceil(ascent)), size: extent,
	})
}

// baseline is where letters stand when ordinary text is centred in its line.
func baseline(size float32) float32 {
	extent, ascent := faceOf(style{}, size).measure(" ")
	return round((lineHeight(size)-extent.Height)/2 + ascent)
}
