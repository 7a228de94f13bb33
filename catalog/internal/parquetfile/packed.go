package parquetfile

import "encoding/binary"

var errShort = Damaged("a page has fewer values than it claims")

// bitsAt returns a number that is packed lowest bit first. Bits past the end are zero.
func bitsAt(data []byte, at, width uint) uint64 {
	data, at = data[at>>3:], at&7
	if len(data) < 9 {
		var padded [9]byte
		copy(padded[:], data)
		data = padded[:]
	}
	return (binary.LittleEndian.Uint64(data)>>at | uint64(data[8])<<(64-at)) & (1<<width - 1)
}

func cutUvarint(data *[]byte) (uint64, bool) {
	x, n := binary.Uvarint(*data)
	*data = (*data)[max(n, 0):]
	return x, n > 0
}

func cutVarint(data *[]byte) (int64, bool) {
	x, ok := cutUvarint(data)
	return int64(x>>1) ^ -int64(x&1), ok
}

// runs reads the hybrid of repeated and bit-packed numbers, which holds levels, indexes and booleans.
type runs struct {
	data  []byte
	width uint
	// left is how many the current run still has: in packed from the bit at, or else all of one value.
	left   int
	packed []byte
	at     uint
	value  uint64
}

func (r *runs) nextRun() bool {
	header, ok := cutUvarint(&r.data)
	count := int(min(header>>1, 1<<27))
	if header&1 == 0 {
		size := int(r.width+7) / 8
		if !ok || size > len(r.data) {
			return false
		}
		r.left, r.packed = int(min(header>>1, 1<<31-1)), nil
		r.value, r.data = bitsAt(r.data[:size], 0, 32), r.data[size:]
		return true
	}
	if r.left, r.packed, r.value = count*8, nil, 0; r.width > 0 {
		size := int(min(int64(count)*int64(r.width), int64(len(r.data)))) // some writers do not pad the last run
		r.left, r.packed, r.at, r.data = size*8/int(r.width), r.data, 0, r.data[size:]
	}
	return ok
}

// readRuns fills out, and fails for a number that is not below the limit.
func readRuns[T byte | int64](r *runs, out []T, limit int) error {
	var largest uint64
	for len(out) > 0 {
		if r.left == 0 && !r.nextRun() {
			return errShort
		}
		part := out[:min(len(out), r.left)]
		out, r.left = out[len(part):], r.left-len(part)
		if r.packed == nil {
			for i := range part {
				part[i] = T(r.value)
			}
			largest = max(largest, r.value)
		} else {
			for i := range part {
				x := bitsAt(r.packed, r.at, r.width)
				part[i], largest, r.at = T(x), max(largest, x), r.at+r.width
			}
		}
		if largest >= uint64(limit) {
			return Damaged("a page has a level or an index that is out of range")
		}
	}
	return nil
}

// deltas reads DELTA_BINARY_PACKED: blocks of differences, each cut into miniblocks of one width.
type deltas struct {
	data               []byte
	perMini, perBlock  int
	left, leftInMini   int
	started            bool
	last, smallestStep int64
	// widths are those of the miniblocks that the block still has.
	widths, mini []byte
	at, width    uint
}

func (d *deltas) reset(data []byte) error {
	blockSize, _ := cutUvarint(&data)
	minis, _ := cutUvarint(&data)
	count, _ := cutUvarint(&data)
	first, ok := cutVarint(&data)
	if !ok || minis == 0 || blockSize < minis || blockSize > 1<<24 || blockSize%(8*minis) != 0 || count >= 1<<31 {
		return Damaged("a page of deltas has a bad header")
	}
	*d = deltas{data: data, perMini: int(blockSize / minis), perBlock: int(minis), left: int(count), last: first}
	return nil
}

func (d *deltas) nextMini() bool {
	if len(d.widths) == 0 {
		var ok bool
		if d.smallestStep, ok = cutVarint(&d.data); !ok || len(d.data) < d.perBlock {
			return false
		}
		d.widths, d.data = d.data[:d.perBlock], d.data[d.perBlock:]
	}
	d.width, d.widths = uint(d.widths[0]), d.widths[1:]
	d.mini, d.at, d.leftInMini = d.data, 0, min(d.perMini, d.left)
	d.data = d.data[min(d.perMini/8*int(d.width), len(d.data)):]
	return d.width <= 64 && (d.leftInMini*int(d.width)+7)/8 <= len(d.mini)
}

func (d *deltas) read(out []int64) error {
	if len(out) > d.left {
		return errShort
	}
	for i := range out {
		if d.started {
			if d.leftInMini == 0 && !d.nextMini() {
				return errShort
			}
			d.last += d.smallestStep + int64(bitsAt(d.mini, d.at, d.width))
			d.at, d.leftInMini = d.at+d.width, d.leftInMini-1
		}
		out[i], d.started, d.left = d.last, true, d.left-1
	}
	return nil
}

// resetBefore is reset for deltas that other data follows, and returns that.
func (d *deltas) resetBefore(data []byte) ([]byte, error) {
	if err := d.reset(data); err != nil {
		return nil, err
	}
	ahead := *d
	for ahead.left--; ahead.left > 0; ahead.left -= ahead.leftInMini {
		if !ahead.nextMini() {
			return nil, errShort
		}
	}
	return ahead.data, nil
}
