package yahoo

import (
	"encoding/binary"
	"math"
)

// The protobuf wire types, and the fields of Yahoo's pricing message that matter here.
const (
	varint, fixed64, delimited, fixed32 = 0, 1, 2, 5

	symbolField  = 1<<3 | delimited
	priceField   = 2<<3 | fixed32
	timeField    = 3<<3 | varint
	sessionField = 7<<3 | varint
	hintField    = 27<<3 | varint

	regularSession = 1
)

type pricing struct {
	symbol  string
	price   float64
	at      int64
	session uint64
	hint    int
}

// readPricing decodes a streamed message. Five fields do not justify a protobuf library.
func readPricing(message []byte) (pricing, bool) {
	p := pricing{hint: 4}
	for len(message) > 0 {
		tag, n := binary.Uvarint(message)
		if n <= 0 {
			return p, false
		}
		var value []byte
		if value, message = nextValue(tag&7, message[n:]); value == nil {
			return p, false
		}
		// binary.Varint undoes protobuf's zigzag coding.
		signed, _ := binary.Varint(value)
		switch tag {
		case symbolField:
			p.symbol = string(value)
		case priceField:
			p.price = float64(math.Float32frombits(binary.LittleEndian.Uint32(value)))
		case timeField:
			p.at = signed
		case sessionField:
			p.session, _ = binary.Uvarint(value)
		case hintField:
			p.hint = int(signed)
		}
	}
	return p, p.symbol != "" && p.at > 0 && p.price != 0 && !math.IsNaN(p.price) && !math.IsInf(p.price, 0)
}

// nextValue splits off one field's value, which is nil if the message is cut short.
func nextValue(wireType uint64, message []byte) (value, rest []byte) {
	number, n := binary.Uvarint(message)
	var length uint64
	switch {
	case wireType == fixed32:
		length = 4
	case wireType == fixed64:
		length = 8
	case wireType == varint && n > 0:
		length = uint64(n)
	case wireType == delimited && n > 0:
		length, message = number, message[n:]
	default:
		return nil, nil
	}
	if length > uint64(len(message)) {
		return nil, nil
	}
	return message[:length], message[length:]
}
