package parquetfile

import (
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

// plainDictionary is the first version's name for both a dictionary and the indexes into it.
const plainDictionary = format.PlainDictionary //nolint:staticcheck // files of that version have it

// dictionary has the distinct values of a chunk, until it grows too large or does not pay.
type dictionary struct {
	open bool
	// plain is only added to, since the keys of texts share its memory.
	plain   []byte
	numbers map[int64]int32
	texts   map[string]int32
	// count and size cover the entries that finished pages refer to.
	count, size int
}

func (d *dictionary) reset(open bool) {
	clear(d.numbers)
	clear(d.texts)
	*d = dictionary{open: open, plain: d.plain[:0], numbers: d.numbers, texts: d.texts}
}

// index gives the places of a page's values, or reports that the page must do without.
func (d *dictionary) index(c *ColumnWriter, places *[]int32, limit int64) bool {
	if !d.open || c.defined() == 0 {
		return false
	}
	if d.numbers == nil {
		d.numbers, d.texts = map[int64]int32{}, map[string]int32{}
	}
	out, count := (*places)[:0], int32(d.count)
	for i := 0; i < c.defined() && int64(len(d.plain)) <= limit; i++ {
		var place int32
		var known bool
		if c.column.HasBytes() {
			text := c.text(i)
			if place, known = d.texts[text]; !known {
				d.plain = c.appendPlain(d.plain, i, i+1)
				d.texts[shared(d.plain[len(d.plain)-len(text):])] = count
			}
		} else if place, known = d.numbers[c.numbers[i]]; !known {
			d.plain = c.appendPlain(d.plain, i, i+1)
			d.numbers[c.numbers[i]] = count
		}
		if !known {
			place, count = count, count+1
		}
		out = append(out, place)
	}
	*places = out
	// The first page shows whether values repeat enough.
	indexed, plain := len(d.plain)+len(out)*bits.Len32(uint32(count))/8, len(out)*int(c.entryBytes)+len(c.data)
	if d.open = int64(len(d.plain)) <= limit && (d.count > 0 || indexed < plain); d.open {
		d.count, d.size = int(count), len(d.plain)
	}
	return d.open
}
