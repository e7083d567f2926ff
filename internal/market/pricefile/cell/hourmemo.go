package cell

// longestStamp is the most bytes that an hourMemo holds.
const longestStamp = 32

// hourMemo remembers the last stamp that was parsed in full. In a long file the next ones
// differ from it only in their minutes and seconds, whatever the format, and take a tenth of the time.
type hourMemo struct {
	text []byte
	// fixed is text without the digits of the minutes and seconds.
	fixed [longestStamp / 8]literal
	stamp Stamp
	// minuteAt and secondAt are the places of those digits in text. Without seconds both are the minutes'.
	minuteAt, secondAt uint8
}

func (m *hourMemo) remember(text []byte, stamp Stamp, p *pieces) {
	if p.minuteAt == 0 || p.hour == 24 || p.zone != nil || len(text) > longestStamp {
		return
	}
	m.text, m.stamp = append(m.text[:0], text...), stamp
	m.minuteAt, m.secondAt = uint8(len(text)-p.minuteAt), uint8(len(text)-p.secondAt)
	if p.secondAt == 0 {
		m.secondAt = m.minuteAt
	}
	for i := range m.fixed {
		m.fixed[i] = literalOf(text[min(8*i, len(text)):])
	}
	for _, at := range [...]uint8{m.minuteAt, m.minuteAt + 1, m.secondAt, m.secondAt + 1} {
		m.fixed[at/8].mask &^= 0xff << (at % 8 * 8)
	}
	millis, _ := m.pastHour(text[m.minuteAt], text[m.minuteAt+1], text[m.secondAt], text[m.secondAt+1])
	m.stamp.Millis -= millis
}

func (m *hourMemo) read(text []byte) (stamp Stamp, ok bool) {
	ok = len(text) == len(m.text) && cap(text) >= Padding && m.match((*window)(text[:Padding]), 0, &stamp)
	return stamp, ok
}

// match reports whether a stamp in the same hour starts at a place, and reads it.
func (m *hourMemo) match(w *window, at uint8, stamp *Stamp) bool {
	differs := m.fixed[0].differs(w, at) | m.fixed[1].differs(w, at+8) | m.fixed[2].differs(w, at+16) | m.fixed[3].differs(w, at+24)
	minute, second := at+m.minuteAt, at+m.secondAt
	millis, ok := m.pastHour(w[minute], w[minute+1], w[second], w[second+1])
	stamp.Millis, stamp.Form = m.stamp.Millis+millis, m.stamp.Form
	return ok && differs == 0 && len(m.text) > 0
}

func (m *hourMemo) pastHour(tenMinutes, minutes, tenSeconds, seconds byte) (millis int64, ok bool) {
	millis = (int64(tenMinutes&15)*10 + int64(minutes&15)) * 60_000
	if m.secondAt != m.minuteAt {
		millis += (int64(tenSeconds&15)*10 + int64(seconds&15)) * 1000
	}
	return millis, tenMinutes-'0' < 6 && isDigit(minutes) && tenSeconds-'0' < 6 && isDigit(seconds)
}
