package cache

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"

	"wick/internal/market"
)

const (
	// blockBars balances few rows to read against the cost of rewriting the newest block.
	blockBars = 4096
	barBytes  = 6 * 8
	// unlinked is the previous of a block that begins a run.
	unlinked = math.MinInt64
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// block describes a row of bars. Its data is six columns and a checksum, since SQLite does not notice damage inside a blob.
type block struct {
	id, first, last int64
	// previous is the start of the bar before first. Two blocks are one run if that is the other's last.
	previous int64
	count    int
	asOf     int64
}

// blocks lists the blocks of a series that hold bars within two inclusive times, oldest first.
func blocks(tx *sql.Tx, key string, from, to int64) (found []block, _ error) {
	rows, err := tx.Query(`SELECT rowid, first, last, previous, count, as_of FROM blocks
		WHERE key = ? AND first <= ? AND last >= ? ORDER BY first`, key, to, from)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var b block
		if err := rows.Scan(&b.id, &b.first, &b.last, &b.previous, &b.count, &b.asOf); err != nil || b.count < 1 || b.count > blockBars {
			return nil, errors.Join(errDamaged, err)
		}
		found = append(found, b)
	}
	return found, rows.Err()
}

// appendTo adds the block's bars to bars.
func (b block) appendTo(tx *sql.Tx, bars *market.Bars) error {
	rows, err := tx.Query("SELECT data FROM blocks WHERE rowid = ?", b.id)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	var data sql.RawBytes // This saves a copy.
	if !rows.Next() || rows.Scan(&data) != nil {
		return cmp.Or(rows.Err(), errDamaged)
	}
	size := b.count * barBytes
	if len(data) != size+crc32.Size || crc32.Checksum(data[:size], castagnoli) != binary.LittleEndian.Uint32(data[size:]) {
		return errDamaged
	}
	bars.Grow(b.count)
	for i := range b.count {
		bars.Time = append(bars.Time, int64(binary.LittleEndian.Uint64(data[8*i:])))
	}
	if times := bars.Time[bars.Len()-b.count:]; times[0] != b.first || times[b.count-1] != b.last {
		return errDamaged
	}
	for _, column := range figures(bars) {
		data = data[8*b.count:]
		values := *column
		for i := range b.count {
			values = append(values, math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:])))
		}
		*column = values
	}
	return nil
}

func insertBlock(tx *sql.Tx, key string, bars market.Bars, previous, asOf int64) error {
	data := make([]byte, 0, bars.Len()*barBytes+crc32.Size)
	for _, t := range bars.Time {
		data = binary.LittleEndian.AppendUint64(data, uint64(t))
	}
	for _, column := range figures(&bars) {
		for _, value := range *column {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
		}
	}
	data = binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
	_, err := tx.Exec("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?)",
		key, bars.Time[0], bars.Time[bars.Len()-1], previous, bars.Len(), asOf, data)
	return err
}

func figures(bars *market.Bars) [5]*[]float64 {
	return [...]*[]float64{&bars.Open, &bars.High, &bars.Low, &bars.Close, &bars.Volume}
}
