package markdown

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
)

// addParagraph wraps a block's spans, and leaves a checkpoint after those that are settled.
func (p *page) addParagraph(b block, size float32, room column) {
	from := p.checkpoint
	w := wrapper{size: size, width: room.width, pieces: from.pieces, used: from.used}
	w.add(b.spans[from.parts:b.settled])
	p.height = p.addLines(w.lines, size, room, p.height, fyne.TextAlignLeading)
	p.save(b)
	p.checkpoint.pieces, p.checkpoint.used, w.lines = slices.Clone(w.pieces), w.used, nil

	w.add(b.spans[b.settled:])
	w.endLine("")
	p.height = p.addLines(w.lines, size, room, p.height, fyne.TextAlignLeading)
}

// addLines draws lines from top down, and returns where they end.
func (p *page) addLines(lines []line, size float32, room column, top float32, alignment fyne.TextAlign) (bottom float32) {
	for _, line := range lines {
		left := room.left
		switch alignment {
		case fyne.TextAlignTrailing:
			left += max(room.width-widthOf(line.runs, size), 0)
		case fyne.TextAlignCenter:
			left += max(room.width-widthOf(line.runs, size), 0) / 2
		}
		p.addLine(line, size, left, top)
		top += lineHeight(size)
	}
	return top
}

// addLine draws one line with the backgrounds, strokes, links and marks of its styles.
func (p *page) addLine(line line, size, left, top float32) {
	const codeBleed = 1 // into the spaces around inline code
	for _, run := range line.runs {
		room := column{left, faceOf(run.style, size).width(run.text)}
		if run.code {
			start, end := max(left-codeBleed, 0), min(room.right()+codeBleed, p.width)
			p.addBox(column{start, end - start}, top+1, lineHeight(size)-2, p.look.surface, p.look.radius/2)
		}
		p.addRun(run, size, left, top, lineHeight(size))
		if run.struck {
			p.addBox(room, top+baseline(size)-round(size*0.33), 1, p.look.colourOf(run.style), 0)
		}
		if run.link != "" {
			p.addBox(room, top+baseline(size)+2, 1, p.look.underline(), 0)
			p.items = append(p.items, item{
				kind: linkItem, text: run.link, position: fyne.NewPos(left, top), size: fyne.NewSize(room.width, lineHeight(size)),
			})
		}
		if run.mark.number > 0 {
			p.addMark(run.mark, room, top, size)
		}
		left = room.right()
	}
	p.lead += line.end
}

// addRun draws bare text on the baseline of the line that starts at top.
func (p *page) addRun(run span, size, left, top, height float32) {
	if strings.TrimSpace(run.text) == "" {
		p.lead += run.text
		return
	}
	face := faceOf(run.style, size)
	extent, ascent := face.measure(run.text)
	p.items = append(p.items, item{
		kind: textItem, text: run.text, face: face, colour: p.look.colourOf(run.style),
		position: fyne.NewPos(left, top+baseline(size)-ceil(ascent)), size: extent,
		lead: p.lead, lineTop: top, lineHeight: height,
	})
	p.lead = ""
}

// baseline is where letters stand when ordinary text is centred in its line.
func baseline(size float32) float32 {
	extent, ascent := faceOf(style{}, size).measure(" ")
	return round((lineHeight(size)-extent.Height)/2 + ascent)
}
