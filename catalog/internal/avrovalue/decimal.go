package avrovalue

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// maxQuickDigits fit in an int64. Most decimals do, and then need no big numbers.
const maxQuickDigits = 18

// Decimals makes decimals of unscaled numbers, most of them with no allocation of their own.
type Decimals struct {
	// digits is their text. It is only added to, or replaced.
	digits strings.Builder
}

// FromInt returns unscaled / 10^scale.
func (d *Decimals) FromInt(unscaled int64, scale int) record.Value {
	var room [48]byte
	text := appendDecimalText(room[:0], unscaled, scale)
	if d.digits.Cap()-d.digits.Len() < len(text) {
		d.digits.Reset()
		d.digits.Grow(4 << 10)
	}
	d.digits.Write(text)
	return record.Textual(record.KindDecimal, d.digits.String()[d.digits.Len()-len(text):])
}

// FromBytes is a quicker [avroschema.Node.FromBytes].
func (d *Decimals) FromBytes(n *avroschema.Node, data string) (record.Value, error) {
	if n.Type.Kind != record.KindDecimal || data == "" || n.Type.Scale > maxQuickDigits {
		return n.FromBytes(data)
	}
	unscaled := int64(int8(data[0]))
	for i := 1; i < len(data); i++ {
		if unscaled<<8>>8 != unscaled {
			return n.FromBytes(data)
		}
		unscaled = unscaled<<8 | int64(data[i])
	}
	return d.FromInt(unscaled, n.Type.Scale), nil
}

// Bytes is a quicker [avroschema.Node.ToBytes], whose result is valid until the next call.
func (f *Fitter) Bytes(n *avroschema.Node, v record.Value) (string, error) {
	if v.Kind() == record.KindDecimal {
		if unscaled, ok := quickUnscaled(v.Text(), n.Type); ok {
			size := n.Size
			if n.Kind == avroschema.Bytes {
				size = signedSize(unscaled)
			}
			f.decimal = appendBigEndian(f.decimal[:0], unscaled, size)
			return unsafe.String(unsafe.SliceData(f.decimal), size), nil
		}
	}
	return n.ToBytes(v)
}

// appendDecimalText appends unscaled / 10^scale in plain digits.
func appendDecimalText(dst []byte, unscaled int64, scale int) []byte {
	magnitude := uint64(unscaled)
	if unscaled < 0 {
		dst, magnitude = append(dst, '-'), -magnitude
	}
	start := len(dst)
	if dst = strconv.AppendUint(dst, magnitude, 10); scale == 0 {
		return dst
	}
	for len(dst)-start <= scale {
		dst = slices.Insert(dst, start, '0')
	}
	return slices.Insert(dst, len(dst)-scale, '.')
}

// quickUnscaled returns a decimal times 10^scale, if that is short and plainly suits the type.
func quickUnscaled(text string, t *record.Type) (unscaled int64, ok bool) {
	digits, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(digits, "0"), ".")
	if len(fraction) > t.Scale || len(whole)+t.Scale > min(t.Precision, maxQuickDigits) {
		return 0, false
	}
	for _, digit := range []byte(whole) {
		unscaled = unscaled*10 + int64(digit-'0')
	}
	for i := range t.Scale {
		if unscaled *= 10; i < len(fraction) {
			unscaled += int64(fraction[i] - '0')
		}
	}
	if negative {
		unscaled = -unscaled
	}
	return unscaled, true
}

// signedSize is the number of bytes that x takes in two's complement.
func signedSize(x int64) int { return bits.Len64(uint64(x^x>>63))/8 + 1 }

func appendBigEndian(dst []byte, x int64, size int) []byte {
	for i := size - 1; i >= 0; i-- {
		dst = append(dst, byte(x>>(8*i)))
	}
	return dst
}
