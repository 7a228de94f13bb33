package parquet

import (
	"fmt"
	"math"
	"strconv"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/expression"
)

// The attributes with which NiFi's CalculateParquetOffsets and CalculateParquetRowGroupOffsets share out a file.
const (
	offsetAttribute     = "record.offset"
	rangeStartAttribute = "parquet.file.range.startOffset"
	rangeEndAttribute   = "parquet.file.range.endOffset"
)

// window is the part of a file that a FlowFile stands for: some records of the row groups in a range of bytes.
type window struct{ start, end, offset, count int64 }

func windowOf(attributes expression.Attributes) (w window, err error) {
	number := func(name string, unset int64) int64 {
		text, isSet := attributes.Lookup(name)
		if !isSet {
			return unset
		}
		n, bad := strconv.ParseInt(text, 10, 64)
		if bad != nil || n < 0 {
			err = fmt.Errorf("the attribute %s must be a whole number that is not negative, and is %.100q", name, text)
		}
		return n
	}
	w = window{number(rangeStartAttribute, 0), number(rangeEndAttribute, math.MaxInt64), number(offsetAttribute, 0), math.MaxInt64}
	// Every writer sets record.count, so alone it is no limit.
	if _, isSet := attributes.Lookup(offsetAttribute); isSet {
		w.count = number(recordio.RecordCount, math.MaxInt64)
	}
	return w, err
}

// widenWindow makes the attributes that a FlowFile has cover all of a new file.
// Left as they were, they would hide its records from the next reader.
func widenWindow(attributes expression.Attributes, to map[string]string) map[string]string {
	for _, whole := range [...][2]string{{offsetAttribute, "0"}, {rangeStartAttribute, "0"}, {rangeEndAttribute, "9223372036854775807"}} {
		if _, isSet := attributes.Lookup(whole[0]); isSet {
			if to == nil {
				to = map[string]string{}
			}
			to[whole[0]] = whole[1]
		}
	}
	return to
}
