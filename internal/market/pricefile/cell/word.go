package cell

import (
	"encoding/binary"
	"math/bits"
)

// Padding is the capacity that a text needs past its end for a Shape to read all of its rows.
const Padding = 256 + 32

// window is the text from the start of a row. Places in it are bytes, which need no bounds check.
type window [Padding]byte

// word returns eight bytes, the first lowest.
func (w *window) word(at uint8) uint64 { return binary.LittleEndian.Uint64(w[at:]) }

// everyByte spreads a byte over a word.
const everyByte = 0x0101010101010101

// digits is word with each digit turned into its value.
func (w *window) digits(at uint8) uint64 { return w.word(at) ^ '0'*everyByte }

// nonDigits sets the top bit of each byte that is no digit. It may be wrong after a byte that is not ASCII.
func nonDigits(digits uint64) uint64 {
	return (digits + (0x80-10)*everyByte | digits) & (0x80 * everyByte)
}

// firstMarked counts the bytes before the first that nonDigits marked.
func firstMarked(marks uint64) uint8 { return uint8(bits.TrailingZeros64(marks) / 8) }

// eightDigits returns the number that a word of digits spells, by joining neighbours three times.
func eightDigits(digits uint64) uint64 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return digits * (10000<<32 + 1) >> 32
}

// firstBytes masks so many bytes of a word.
var firstBytes = func() (masks [256]uint64) {
	for n := range masks {
		masks[n] = 1<<(8*n) - 1
	}
	return masks
}()

// literal is a text of at most eight bytes, which is compared in one step.
type literal struct{ word, mask uint64 }

// literalOf takes the first eight bytes of text.
func literalOf(text []byte) literal {
	var padded [8]byte
	size := copy(padded[:], text)
	return literal{binary.LittleEndian.Uint64(padded[:]), firstBytes[size]}
}

// differs is zero where the window holds the literal.
func (l literal) differs(w *window, at uint8) uint64 { return (w.word(at) ^ l.word) & l.mask }
