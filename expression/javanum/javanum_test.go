package javanum

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestFormatDouble(t *testing.T) {
	for want, f := range map[string]float64{
		"0.0": 0, "-0.0": math.Copysign(0, -1), "100.0": 100, "-2.5": -2.5, "0.001": 0.001, "9.99E-4": 0.000999,
		"9999999.0": 9999999, "1.0E7": 1e7, "1.2345E100": 1.2345e100, "1.0E23": 1e23,
		"4.9E-324": math.SmallestNonzeroFloat64, "1.7976931348623157E308": math.MaxFloat64,
		"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1),
	} {
		if got := FormatDouble(f); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFormatDoubleLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		f := math.Float64frombits(random.Uint64())
		if back, err := strconv.ParseFloat(FormatDouble(f), 64); err != nil || back != f && !math.IsNaN(f) {
			t.Fatalf("%v came back as %v, %v", f, back, err)
		}
	}
}

func TestLongAndRound(t *testing.T) {
	for _, c := range []struct {
		f           float64
		long, round int64
	}{
		{2.5, 2, 3}, {-2.5, -2, -2}, {-2.6, -2, -3}, {0.49999999999999994, 0, 0}, {math.NaN(), 0, 0},
		{1e30, math.MaxInt64, math.MaxInt64}, {math.Inf(-1), math.MinInt64, math.MinInt64},
	} {
		if long, round := Long(c.f), Round(c.f); long != c.long || round != c.round {
			t.Errorf("%v: Long = %d and Round = %d, want %d and %d", c.f, long, round, c.long, c.round)
		}
	}
}
