package kit

import "fyne.io/fyne/v2"

// columns lays out every row of a table alike. Each column gets its share, and more if a figure in it would be cut short.
type columns struct {
	headings []Heading
	// least is the widest text so far in each column, up to a bound for those that may be cut.
	least []float32
	rows  []*fyne.Container
}

func (c *columns) makeRoom(column int, text *Text) {
	const mostForWords = 120
	width := text.widthOf(text.text) + 1
	if !c.headings[column].Numeric {
		width = min(width, mostForWords)
	}
	if width > c.least[column] {
		c.least[column] = width
		for _, row := range c.rows {
			c.Layout(row.Objects, row.Size())
		}
	}
}

func (*columns) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, objects[0].MinSize().Height)
}

func (c *columns) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const gap = 10
	var shares, needed, wished, left float32
	room := max(size.Width-gap*float32(len(objects)-1), 1)
	for i, heading := range c.headings {
		shares, needed = shares+heading.Share, needed+c.least[i]
	}
	wish := func(i int) float32 { return max((size.Width+gap)*c.headings[i].Share/shares-gap-c.least[i], 0) }
	// Where room is short, long words give way before a figure does. The first column says what a row is.
	const leastForWords = 44
	spare := func(i int) float32 {
		if c.headings[i].Numeric || i == 0 {
			return 0
		}
		return max(c.least[i]-leastForWords, 0)
	}
	var spared float32
	for i := range objects {
		wished, spared = wished+wish(i), spared+spare(i)
	}
	cut := min(max(needed-room, 0), spared)
	for i, object := range objects {
		width := (c.least[i] - spare(i)*cut/max(spared, 1)) * room / max(room, needed-cut)
		if needed < room && wished > 0 {
			width += wish(i) * (room - needed) / wished
		}
		Place(object, float32(int(left)), 0, max(1, float32(int(width+0.5))), size.Height)
		left += width + gap
	}
}
