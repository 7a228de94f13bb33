package avroschema

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/record"
)

// logicalTypes has the type that each needs, and its meaning. As in NiFi, a local timestamp is read as a plain number.
var logicalTypes = map[string]struct {
	on  Kind
	typ *record.Type
}{
	"date":                   {Int, record.KindDate.Type()},
	"time-millis":            {Int, record.KindTime.Type()},
	"time-micros":            {Long, &record.Type{Kind: record.KindTime, Unit: time.Microsecond}},
	"timestamp-millis":       {Long, record.KindTimestamp.Type()},
	"timestamp-micros":       {Long, &record.Type{Kind: record.KindTimestamp, Unit: time.Microsecond}},
	"timestamp-nanos":        {Long, &record.Type{Kind: record.KindTimestamp, Unit: time.Nanosecond}},
	"local-timestamp-millis": {Long, record.KindLong.Type()},
	"local-timestamp-micros": {Long, record.KindLong.Type()},
	"local-timestamp-nanos":  {Long, record.KindLong.Type()},
	"uuid":                   {String, record.KindUUID.Type()},
}

func (n *Node) applyLogicalType(o object) {
	name, _ := o.text("logicalType")
	precision, _ := o.integer("precision")
	scale, _ := o.integer("scale")
	switch known, ok := logicalTypes[name]; {
	case ok && (known.on == n.Kind || name == "uuid" && n.Kind == Fixed && n.Size == len(uuid.UUID{})):
		n.Logical, n.Type = name, known.typ
	case name != "decimal" || precision < 1 || scale < 0 || scale > min(precision, record.MaxDigits):
	case n.Kind == Bytes, n.Kind == Fixed && float64(precision) <= float64(8*n.Size-1)*math.Log10(2):
		n.Logical, n.Type = name, record.DecimalOf(precision, scale)
	}
}

// unit is the step of a time or a timestamp, told by the end of the logical type's name.
func (n *Node) unit() int64 {
	switch {
	case strings.HasSuffix(n.Logical, "nanos"):
		return int64(time.Nanosecond)
	case strings.HasSuffix(n.Logical, "micros"):
		return int64(time.Microsecond)
	}
	return int64(time.Millisecond)
}

var errRange = errors.New("it is out of range")

// FromLong returns the value that an int or a long stands for.
func (n *Node) FromLong(x int64) (record.Value, error) {
	switch k := n.Type.Kind; {
	case n.Kind == Int && x != int64(int32(x)):
		return record.Value{}, fmt.Errorf("%d is too large for an int", x)
	case k == record.KindTimestamp:
		unit := n.unit()
		perSecond := int64(time.Second) / unit
		return record.Timestamp(time.Unix(x/perSecond, x%perSecond*unit)), nil
	case k == record.KindDate:
		return record.Date(x), nil
	case k != record.KindTime:
		return record.Integer(k, x), nil
	case x < 0 || x > int64(24*time.Hour)/n.unit():
		return record.Value{}, fmt.Errorf("%d is not a time of day", x)
	}
	return record.Time(time.Duration(x * n.unit())), nil
}

// ToLong is the reverse of FromLong. It drops what is finer than the type's unit.
func (n *Node) ToLong(v record.Value) (int64, error) {
	x := v.Int()
	switch v.Kind() {
	case record.KindTime:
		x /= n.unit()
	case record.KindTimestamp:
		t := v.Time(time.Local)
		if n.Type.Kind == record.KindLong { // a local timestamp counts on the wall clock
			if !v.IsLocal() {
				v = record.LocalTimestamp(t)
			}
			t = v.Time(time.UTC)
		}
		unit := n.unit()
		perSecond := int64(time.Second) / unit
		// The product may wrap around and the sum come back, as for the least long.
		x = t.Unix()*perSecond + int64(t.Nanosecond())/unit
		if time.Unix(x/perSecond, x%perSecond*unit).Unix() != t.Unix() {
			return 0, errRange
		}
	}
	if n.Kind == Int && x != int64(int32(x)) {
		return 0, errRange
	}
	return x, nil
}

// maxDecimalBytes holds record.MaxDigits.
const maxDecimalBytes = record.MaxDigits * 416 / 1000

// FromBytes returns the value that bytes or a fixed type stand for.
func (n *Node) FromBytes(data string) (record.Value, error) {
	switch {
	case n.Type.Kind == record.KindUUID:
		return record.Textual(record.KindUUID, uuid.UUID([]byte(data)).String()), nil
	case n.Type.Kind != record.KindDecimal:
		return record.Textual(record.KindBytes, data), nil
	case len(data) > maxDecimalBytes:
		return record.Value{}, fmt.Errorf("the decimal has more than %d digits", record.MaxDigits)
	}
	unscaled := new(big.Int).SetBytes([]byte(data))
	if data != "" && data[0] >= 0x80 {
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return record.DecimalFrom(unscaled, n.Type.Scale), nil
}

// ToBytes is the reverse of FromBytes. It fails for a value that does not fit whole.
func (n *Node) ToBytes(v record.Value) (string, error) {
	data := v.Text()
	switch n.Type.Kind {
	case record.KindUUID:
		id, err := uuid.Parse(data)
		return string(id[:]), err
	case record.KindDecimal:
		return n.decimalBytes(v)
	}
	if n.Kind == Fixed && len(data) != n.Size {
		return "", fmt.Errorf("it has %d bytes, and the type %s has %d", len(data), n.Name, n.Size)
	}
	return data, nil
}

func (n *Node) decimalBytes(v record.Value) (string, error) {
	whole, _, _ := strings.Cut(strings.TrimLeft(v.Text(), "-0"), ".")
	if len(whole) > n.Type.Precision-n.Type.Scale {
		return "", fmt.Errorf("%.100s is too large for %s", v.Text(), n.Type)
	}
	unscaled, err := v.Unscaled(n.Type.Scale)
	if err != nil {
		return "", err
	}
	negative := unscaled.Sign() < 0
	if negative { // in two's complement it is the inverse of this
		unscaled.Not(unscaled)
	}
	data := unscaled.FillBytes(make([]byte, max(n.Size, unscaled.BitLen()/8+1)))
	for i := 0; negative && i < len(data); i++ {
		data[i] = ^data[i]
	}
	return string(data), nil
}
