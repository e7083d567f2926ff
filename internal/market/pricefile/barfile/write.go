package barfile

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"

	"wick/internal/market"
	"wick/internal/market/pricefile/relay"
)

// Write stores content in the newest version of the layout.
func Write(ctx context.Context, w io.Writer, content Content) error {
	description, err := json.Marshal(content.Description)
	if err != nil {
		return err
	}
	head, err := binary.Append(nil, binary.LittleEndian, header{magic, version, uint32(len(description)), uint64(content.Bars.Len())})
	if err != nil {
		return err
	}
	sum := crc32.New(castagnoli)
	summed := io.MultiWriter(w, sum)
	if _, err := summed.Write(append(head, description...)); err != nil {
		return err
	}
	next := 0
	err = relay.Run(func(p *packer) (bool, error) {
		if next == content.Bars.Len() {
			return false, nil
		}
		p.bars = blockAt(&content.Bars, next)
		next += p.bars.Len()
		return true, ctx.Err()
	}, (*packer).pack, func(p *packer) error {
		_, err := summed.Write(p.packed)
		return err
	})
	if err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

// packer turns a block of bars into bytes.
type packer struct {
	bars    market.Bars
	numbers [blockBars]int64
	packed  []byte
}

func (p *packer) pack() {
	p.packed = appendColumn(p.packed[:0], p.bars.Time, 0)
	numbers := p.numbers[:p.bars.Len()]
	for _, column := range figures(&p.bars) {
		decimals := toWhole(numbers, column)
		p.packed = appendColumn(p.packed, numbers, decimals)
	}
}
