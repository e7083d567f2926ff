package markdown

import "cmp"

// addCode draws a code block, and leaves a checkpoint after its settled lines.
func (p *page) addCode(b block, room column) {
	padding, from := p.look.em(0.65), p.checkpoint
	inside := room.inset(padding)
	if from.parts == 0 {
		from.frame = p.openFrame(room)
		header := p.addCopyButton(room, p.height)
		language := wrap([]span{{b.language, style{muted: true}}}, p.look.em(0.85), inside.width-header)
		p.addLine(language[0], p.look.em(0.85), inside.left, p.height+p.look.em(0.3))
		p.height, p.lead = p.height+header, cmp.Or(p.lead, "\n")
	}
	p.addCodeLines(b.lines[from.parts:b.settled], inside)
	p.save(b)
	p.checkpoint.frame = from.frame
	p.addCodeLines(b.lines[b.settled:], inside)
	p.height += padding
	p.closeFrame(from.frame)
}

func (p *page) addCodeLines(lines []string, room column) {
	height := lineHeight(p.look.smallSize())
	for _, text := range lines {
		for _, line := range wrap([]span{{text, style{code: true}}}, p.look.textSize, room.width) {
			for _, run := range line.runs {
				p.addRun(run, p.look.textSize, room.left, p.height, height)
			}
			p.height, p.lead = p.height+height, p.lead+line.end
		}
		p.lead += "\n"
	}
}
