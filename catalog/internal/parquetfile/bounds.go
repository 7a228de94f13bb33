package parquetfile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"
)

// maxBoundBytes keeps long values out of the footer.
const maxBoundBytes = 1024

// bounds are the least and the greatest value of a chunk, by which a query engine skips it.
type bounds struct {
	known, unknowable bool
	ints              [2]int64
	floats            [2]float64
	texts             [2]string
}

// widen takes in a page.
func (b *bounds) widen(c *ColumnWriter) {
	switch t := c.column.Type; {
	case c.defined() == 0 || b.unknowable:
		return
	case t == format.Int96:
		b.unknowable = true
	case c.column.HasBytes():
		b.widenTexts(c)
	case t == format.Float || t == format.Double:
		if !b.known {
			b.floats = [2]float64{math.Inf(1), math.Inf(-1)}
		}
		for _, bits := range c.numbers {
			x := math.Float64frombits(uint64(bits))
			if t == format.Float {
				x = float64(math.Float32frombits(uint32(bits)))
			}
			b.floats[0], b.floats[1] = min(b.floats[0], x), max(b.floats[1], x)
		}
		b.unknowable = math.IsNaN(b.floats[0])
	case b.known:
		b.ints = [2]int64{min(b.ints[0], slices.Min(c.numbers)), max(b.ints[1], slices.Max(c.numbers))}
	default:
		b.ints = [2]int64{slices.Min(c.numbers), slices.Max(c.numbers)}
	}
	b.known = true
}

func (b *bounds) widenTexts(c *ColumnWriter) {
	compare := strings.Compare
	if _, ok := c.column.Logical.(*format.DecimalType); ok {
		compare = compareSigned
	}
	least, greatest := b.texts[0], b.texts[1]
	if !b.known {
		least, greatest = c.text(0), c.text(0)
	}
	for i := range c.defined() {
		if text := c.text(i); compare(text, least) < 0 {
			least = text
		} else if compare(text, greatest) > 0 {
			greatest = text
		}
	}
	if b.unknowable = max(len(least), len(greatest)) > maxBoundBytes; !b.unknowable {
		b.texts = [2]string{strings.Clone(least), strings.Clone(greatest)}
	}
}

// compareSigned compares numbers in two's complement that are of one length, or each as short as can be.
func compareSigned(a, b string) int {
	negative := a[0] >= 0x80
	switch {
	case negative != (b[0] >= 0x80):
		return cmp.Compare(int8(a[0]), int8(b[0]))
	case negative:
		return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b))
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

func (b *bounds) store(column *Node, s *format.Statistics) {
	if !b.known || b.unknowable {
		return
	}
	for i, bound := range []*[]byte{&s.MinValue, &s.MaxValue} {
		x, float := b.ints[i], b.floats[i]
		if float == 0 { // the format wants -0 as the least, and +0 as the greatest
			float = math.Copysign(0, float64(i)-0.5)
		}
		switch {
		case column.HasBytes():
			*bound = append([]byte{}, b.texts[i]...)
			continue
		case column.Type == format.Float:
			x = int64(math.Float32bits(float32(float)))
		case column.Type == format.Double:
			x = int64(math.Float64bits(float))
		}
		*bound = appendNumbers(nil, column.width(), x)
	}
}
