package jsonrecord

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/javanum"
	"runnel.example/runnel/record"
)

func (e *encoder) floating(x float64, k record.Kind) {
	start := len(e.Out)
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		e.String(javanum.FormatDouble(x))
		return
	case k == record.KindFloat:
		e.Out = javanum.AppendFloat(e.Out, float32(x))
	default:
		e.Out = javanum.AppendDouble(e.Out, x)
	}
	if size := math.Abs(x); size < 0.002 || size > 9e6 {
		e.dropExponent(start)
	}
}

// dropExponent spells out the number at the end of the output, unless it may stay as it is.
func (e *encoder) dropExponent(start int) {
	if e.scientific || !bytes.ContainsAny(e.Out[start:], "eE") {
		return
	}
	if plain, err := record.ParseDecimal(string(e.Out[start:])); err == nil {
		e.Out = append(e.Out[:start], plain.Text()...)
	}
}

// decimal gives an exponent only to one below a millionth, as Java does.
func (e *encoder) decimal(text string) {
	unsigned := strings.TrimPrefix(text, "-")
	if !e.scientific || !strings.HasPrefix(unsigned, "0.000000") || unsigned == "0.000000" {
		e.Out = append(e.Out, text...)
		return
	}
	fraction := unsigned[len("0."):]
	zeros := min(len(fraction)-len(strings.TrimLeft(fraction, "0")), len(fraction)-1)
	e.Out = append(append(e.Out, text[:len(text)-len(unsigned)]...), fraction[zeros])
	if rest := fraction[zeros+1:]; rest != "" {
		e.Out = append(append(e.Out, '.'), rest...)
	}
	e.Out = strconv.AppendInt(append(e.Out, 'E'), int64(-zeros-1), 10)
}
