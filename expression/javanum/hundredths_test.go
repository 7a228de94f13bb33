package javanum

import (
	"strconv"
	"strings"
	"testing"
)

func TestHundredthsHaveTheShortestDigits(t *testing.T) {
	for n := -1000; n < 1e9; n += 1 + n/5000 {
		for _, bits := range []int{32, 64} {
			f := float64(n) / 100
			if bits == 32 {
				f = float64(float32(f))
			}
			got, want := string(appendNumber(nil, f, bits)), strconv.FormatFloat(f, 'f', -1, bits)
			if strings.TrimSuffix(got, ".0") != want {
				t.Fatalf("%d bits: got %s, want %s", bits, got, want)
			}
		}
	}
}
