package barfile

import (
	"encoding/binary"
	"io"
	"math"
	"math/bits"
	"slices"
)

const (
	// asBits stands in for the decimals of figures that no power of ten makes whole.
	asBits      = -1
	maxDecimals = 15
	wordSize    = 8
)

// columnHead starts a column of a block. Each later value is the one before,
// plus LeastStep, plus a number of Width bytes. Sums wrap at 64 bits.
type columnHead struct {
	Decimals         int8
	Width            uint8
	First, LeastStep int64
}

// appendColumn packs whole numbers, of which there is at least one.
func appendColumn(out []byte, numbers []int64, decimals int8) []byte {
	least, most := stepRange(numbers)
	width := (bits.Len64(uint64(most-least)) + 7) / 8
	out, _ = binary.Append(out, binary.LittleEndian, columnHead{decimals, uint8(width), numbers[0], least}) // Its size is fixed.
	end := len(out) + width*(len(numbers)-1)
	if width == 0 {
		return out
	}
	// A whole word is written for each, and the next one covers what was too much.
	at, previous := len(out), numbers[0]
	out = slices.Grow(out, end+wordSize-at)[:end+wordSize]
	for _, number := range numbers[1:] {
		binary.LittleEndian.PutUint64(out[at:at+wordSize:at+wordSize], uint64(number-previous-least))
		at, previous = at+width, number
	}
	return out[:end]
}

func stepRange(numbers []int64) (least, most int64) {
	if len(numbers) < 2 {
		return 0, 0
	}
	least, most = math.MaxInt64, math.MinInt64
	previous := numbers[0]
	for _, number := range numbers[1:] {
		// A new extreme is rare, so this is quicker than min and max every time.
		if step := number - previous; step < least || step > most {
			least, most = min(least, step), max(most, step)
		}
		previous = number
	}
	return least, most
}

// readColumn fills numbers. The buffer has a word for each.
func readColumn(r io.Reader, numbers []int64, buffer []byte) (decimals int8, err error) {
	var head columnHead
	if err := binary.Read(r, binary.LittleEndian, &head); err != nil {
		return 0, err
	}
	if head.Width > wordSize || head.Decimals < asBits || head.Decimals > maxDecimals {
		return 0, ErrDamaged
	}
	width := int(head.Width)
	if _, err := io.ReadFull(r, buffer[:width*(len(numbers)-1)]); err != nil {
		return 0, err
	}
	mask, number := uint64(1)<<(8*width)-1, head.First
	for i := range numbers {
		numbers[i] = number
		number += head.LeastStep + int64(binary.LittleEndian.Uint64(buffer[i*width:])&mask)
	}
	return head.Decimals, nil
}

// toWhole fills numbers with what fromWhole turns back into exactly these figures.
func toWhole(numbers []int64, figures []float64) (decimals int8) {
	for ; decimals <= maxDecimals; decimals++ {
		if scaleExactly(numbers, figures, math.Pow10(int(decimals))) {
			return decimals
		}
	}
	for i, figure := range figures {
		numbers[i] = int64(math.Float64bits(figure))
	}
	return asBits
}

func scaleExactly(numbers []int64, figures []float64, scale float64) bool {
	// Adding this rounds a float to a whole number and leaves that in the lowest bits, which is quicker than math.Round.
	const shift = 3 << 51
	numbers = numbers[:len(figures)]
	for i, figure := range figures {
		number := int64(math.Float64bits(figure*scale+shift) - math.Float64bits(shift))
		if math.Float64bits(float64(number)/scale) != math.Float64bits(figure) {
			return false
		}
		numbers[i] = number
	}
	return true
}

func fromWhole(figures []float64, numbers []int64, decimals int8) {
	if decimals == asBits {
		for i, number := range numbers {
			figures[i] = math.Float64frombits(uint64(number))
		}
		return
	}
	scale := math.Pow10(int(decimals))
	for i, number := range numbers {
		figures[i] = float64(number) / scale
	}
}
