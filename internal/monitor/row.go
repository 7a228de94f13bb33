package monitor

import (
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

	"runnel.example/runnel/internal/store/wire"
)

// key stands for a component's id in what is stored, where the id would be most of a row.
type key uint64

func keyOf(id string) key { return key(xxh3.HashString(id)) }

// appendRow adds up to 64 values under a key. Zeros take no room, and a row of them is left out.
func appendRow(rows []byte, k key, values []int64) []byte {
	var present uint64
	for i, value := range values {
		if value != 0 {
			present |= 1 << i
		}
	}
	if present == 0 {
		return rows
	}
	rows = binary.AppendUvarint(binary.LittleEndian.AppendUint64(rows, uint64(k)), present)
	for _, value := range values {
		if value != 0 {
			rows = wire.AppendInt(rows, value)
		}
	}
	return rows
}

// eachRow fills values with one row after another, and visits it. It stops at one that is malformed.
func eachRow(rows []byte, values []int64, visit func(key)) {
	const keySize = 8
	var d wire.Decoder
	for len(rows) > keySize {
		d.Reset(rows[keySize:])
		clear(values)
		for present := d.Uint(); present != 0; present &= present - 1 {
			// A later release may have stored more values.
			if i, value := bits.TrailingZeros64(present), d.Int(); i < len(values) {
				values[i] = value
			}
		}
		if d.Err() != nil {
			return
		}
		visit(key(binary.LittleEndian.Uint64(rows)))
		rows = rows[len(rows)-d.Len():]
	}
}
