package parquet

import (
	"errors"
	"io"
	"slices"

	"runnel.example/runnel/catalog/internal/avrovalue"
	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/record"
)

// column is a place in a column, whose values are converted a few hundred at a time.
type column struct {
	parquetfile.ColumnReader
	// entry is the place in Rep and Def, and next the one in values.
	entry, next int
	// values ends early, before one that does not convert for the reason in unfit.
	values []record.Value
	unfit  error
	// dictionary has the entries that have been converted so far.
	dictionary []record.Value
	scalar     scalar
}

// more reports whether the chunk has another entry.
func (c *column) more(decimals *avrovalue.Decimals) (bool, error) {
	if c.entry < len(c.Def) {
		return true, nil
	}
	if err := c.Next(); errors.Is(err, io.EOF) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	c.entry, c.next, c.unfit = 0, 0, nil
	if c.Indexed {
		c.lookUp(decimals)
	} else {
		c.convertAll(decimals)
	}
	return true, nil
}

func (c *column) convertAll(decimals *avrovalue.Decimals) {
	c.values = slices.Grow(c.values[:0], len(c.Numbers)+len(c.Texts))
	for i := range len(c.Numbers) + len(c.Texts) {
		v, err := c.convert(decimals, &c.Values, i)
		if c.unfit = err; err != nil {
			break
		}
		c.values = append(c.values, v)
	}
}

func (c *column) convert(decimals *avrovalue.Decimals, from *parquetfile.Values, i int) (record.Value, error) {
	if len(from.Texts) > 0 {
		return c.scalar.fromText(decimals, from.Texts[i])
	}
	return c.scalar.fromNumber(decimals, from.Numbers[i])
}

// lookUp converts each entry of the dictionary when it is first needed.
func (c *column) lookUp(decimals *avrovalue.Decimals) {
	if c.dictionary == nil {
		c.dictionary = make([]record.Value, len(c.Dictionary.Numbers)+len(c.Dictionary.Texts))
	}
	c.values = slices.Grow(c.values[:0], len(c.Numbers))
	for _, at := range c.Numbers {
		v := c.dictionary[at]
		if v.IsNull() {
			if v, c.unfit = c.convert(decimals, &c.Dictionary, int(at)); c.unfit != nil {
				return
			}
			c.dictionary[at] = v
		}
		c.values = append(c.values, v)
	}
}

func (c *column) release() {
	c.Release()
	clear(c.values[:cap(c.values)])
	c.dictionary, c.scalar = nil, scalar{}
}
