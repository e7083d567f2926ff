package cell

import "bytes"

// hourMemo remembers the last stamp that was parsed in full. In a long file the next ones
// differ from it only in their minutes and seconds, whatever the format, and take a tenth of the time.
type hourMemo struct {
	text  []byte
	stamp Stamp
	// minuteAt and secondAt are the places of those digits in text. Without seconds both are the minutes'.
	minuteAt, secondAt int
}

func (m *hourMemo) remember(text []byte, stamp Stamp, p *pieces) {
	if p.minuteAt == 0 || p.hour == 24 || p.zone != nil {
		return
	}
	m.text, m.stamp = append(m.text[:0], text...), stamp
	m.minuteAt, m.secondAt = len(text)-p.minuteAt, len(text)-p.secondAt
	if p.secondAt == 0 {
		m.secondAt = m.minuteAt
	}
	millis, _ := m.pastHour(text)
	m.stamp.clock -= millis
}

func (m *hourMemo) read(text []byte) (Stamp, bool) {
	if len(text) != len(m.text) || len(text) == 0 {
		return Stamp{}, false
	}
	end := m.secondAt + 2
	same := bytes.Equal(text[:m.minuteAt], m.text[:m.minuteAt]) && bytes.Equal(text[end:], m.text[end:]) &&
		(m.secondAt != m.minuteAt+3 || text[m.minuteAt+2] == m.text[m.minuteAt+2])
	millis, ok := m.pastHour(text)
	stamp := m.stamp
	stamp.clock += millis
	return stamp, ok && same
}

func (m *hourMemo) pastHour(text []byte) (millis int64, ok bool) {
	minutes, minutesOK := sixtieths(text[m.minuteAt:])
	seconds, secondsOK := sixtieths(text[m.secondAt:])
	if m.secondAt == m.minuteAt {
		seconds = 0
	}
	return (minutes*60 + seconds) * 1000, minutesOK && secondsOK
}

func sixtieths(text []byte) (int64, bool) {
	tens, ones := text[0]-'0', text[1]-'0'
	return int64(tens)*10 + int64(ones), tens < 6 && ones < 10
}
