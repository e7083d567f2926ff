package markdown

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// selection is the text that the user has picked. It outlasts the focus, so that a message can be written about it.
type selection struct {
	stretch
	text     string
	dragging bool
	anchor   int // where the drag began

	keys    *selectionKeys
	boxes   []fyne.CanvasObject // kept for reuse
	objects []fyne.CanvasObject // the view's, with the boxes and keys among them; nil if there is no text
}

// SelectedText returns the selection as plain text.
func (v *View) SelectedText() string { return v.selection.text }

// ClearSelection selects nothing. It does not call OnSelect, so that a handler can clear other views.
func (v *View) ClearSelection() { v.selectStretch(stretch{}) }

// Dragged selects text. It is for Fyne to call.
func (v *View) Dragged(event *fyne.DragEvent) {
	s := &v.selection
	if !s.dragging {
		s.dragging, s.anchor = true, v.page.offsetAt(event.Position.Subtract(event.Dragged))
	}
	offset := v.page.offsetAt(event.Position)
	v.selectStretch(stretch{min(s.anchor, offset), max(s.anchor, offset)})
}

// DragEnd is for Fyne to call.
func (v *View) DragEnd() {
	v.selection.dragging = false
	v.announceSelection()
}

// DoubleTapped selects a word. It is for Fyne to call.
func (v *View) DoubleTapped(event *fyne.PointEvent) {
	v.selectStretch(wordAt(v.page.plainText(), v.page.offsetAt(event.Position)))
	v.announceSelection()
}

// Tapped ends a selection. It is for Fyne to call.
func (v *View) Tapped(*fyne.PointEvent) { v.dropSelection() }

// TappedSecondary offers to copy the selection, or else all the markdown. It is for Fyne to call.
func (v *View) TappedSecondary(event *fyne.PointEvent) {
	if v.selection.text == "" {
		v.offerCopy("Copy all", v.Text(), event)
		return
	}
	v.offerCopy("Copy", v.selection.text, event)
}

// Cursor is for Fyne to call.
func (v *View) Cursor() desktop.Cursor { return desktop.TextCursor }

func (v *View) offerCopy(label, text string, event *fyne.PointEvent) {
	menu := fyne.NewMenu("", fyne.NewMenuItem(label, func() { v.copy(text) }))
	widget.ShowPopUpMenuAtPosition(menu, v.screen(), event.AbsolutePosition)
}

func (v *View) screen() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(v) }

func (v *View) dropSelection() {
	if v.selection.text != "" {
		v.ClearSelection()
		v.announceSelection()
	}
}

func (v *View) announceSelection() {
	if screen := v.screen(); screen != nil && v.selection.text != "" {
		screen.Focus(v.selection.keys)
	}
	if v.OnSelect != nil {
		v.OnSelect(v.selection.text)
	}
}

// keepSelection follows a new layout, and drops a selection whose text has moved or gone.
func (v *View) keepSelection() {
	if s := v.selection; s.text != "" {
		if text := v.page.plainText(); s.end <= len(text) && text[s.start:s.end] == s.text {
			v.selectStretch(s.stretch)
		} else {
			v.dropSelection()
		}
	}
}

func (v *View) selectStretch(picked stretch) {
	s := &v.selection
	if picked.start == picked.end && s.text == "" {
		return
	}
	defer canvas.Refresh(v)
	text := v.page.plainText()
	picked = stretch{min(picked.start, len(text)), min(picked.end, len(text))} // the text can shrink during a drag
	if s.stretch, s.text, s.objects = picked, text[picked.start:picked.end], nil; s.text == "" {
		if screen := v.screen(); screen != nil && screen.Focused() == s.keys {
			screen.Unfocus()
		}
		return
	}
	if s.keys == nil {
		s.keys = &selectionKeys{view: v}
		s.keys.ExtendBaseWidget(s.keys)
	}
	// Each box goes right behind its text, and so in front of a code block's background.
	placed, used := 0, 0
	for index, box := range v.page.highlights(picked) {
		if used == len(s.boxes) {
			s.boxes = append(s.boxes, nil)
		}
		s.boxes[used] = v.objectFor(box, s.boxes[used])
		s.objects = append(append(s.objects, v.objects[placed:index]...), s.boxes[used])
		placed, used = index, used+1
	}
	s.objects = append(append(s.objects, v.objects[placed:]...), s.keys)
}

// selectionKeys holds the focus for a selection. If the view did, Tab would stop at every message.
type selectionKeys struct {
	unseen
	view *View
}

func (k *selectionKeys) FocusGained()   {}
func (k *selectionKeys) FocusLost()     {}
func (k *selectionKeys) TypedRune(rune) {}

func (k *selectionKeys) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		k.view.dropSelection()
	}
}

func (k *selectionKeys) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		k.view.copy(k.view.selection.text)
	case *fyne.ShortcutSelectAll:
		k.view.selectStretch(stretch{0, len(k.view.page.plainText())})
		k.view.announceSelection()
	default:
		// Fyne gives the window no shortcut that it has offered to the focus.
		if window, ok := k.view.screen().(fyne.Shortcutable); ok {
			window.TypedShortcut(shortcut)
		}
	}
}
