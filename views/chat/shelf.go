package chat

import (
	"fyne.io/fyne/v2"

	"wick/views/kit"
)

// shelf is the layout of one turn. It keeps the turn's room while that is hidden, because Fyne
// measures and paints every visible object for each frame, however far it is scrolled out of sight.
type shelf struct{ size fyne.Size }

func (s *shelf) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if turn := objects[0]; turn.Visible() {
		s.size = turn.MinSize()
	}
	return s.size
}

func (s *shelf) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	turn := objects[0]
	if size.Width != turn.Size().Width {
		turn.Show() // its text wraps anew, which changes its room
	}
	turn.Resize(size)
}

// shelve hides the turns that are far from view, and brings back those that are near. The last always stays, since it still changes.
func (t *transcript) shelve() {
	const margin = 40
	top, height, returned := t.scroll.Offset.Y, t.scroll.Size().Height, false
	for i, turn := range t.turns {
		y := turn.shelf.Position().Y
		near := y < top+height+margin && y+turn.shelf.Size().Height > top-margin || i == len(t.turns)-1 || height == 0
		returned = kit.Show(turn.content, near) && near || returned
	}
	if returned {
		kit.Rescroll(t.scroll)
	}
}

// sightOf returns the stretch of a reply's text that the transcript shows.
func (v *turnView) sightOf(round *roundView) (top, bottom float32) {
	t := v.panel.transcript
	top = t.scroll.Offset.Y
	for _, within := range [...]fyne.CanvasObject{t.column, v.shelf, v.content, v.replies, round.padded, round.text} {
		top -= within.Position().Y
	}
	const overhang = 8 // of letters and outlines
	return top - overhang, top + t.scroll.Size().Height + overhang
}
