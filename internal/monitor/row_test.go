package monitor

import (
	"slices"
	"testing"
)

func FuzzRows(f *testing.F) {
	f.Add(appendRow(appendRow(nil, 7, []int64{0, -5, 1 << 60}), 8, []int64{1}))
	f.Add([]byte("12345678\xff\xff"))
	f.Fuzz(func(t *testing.T, rows []byte) {
		values, again := make([]int64, 5), make([]int64, 5)
		eachRow(rows, values, func(k key) {
			clear(again)
			eachRow(appendRow(nil, k, values), again, func(other key) {
				if other != k {
					t.Errorf("the key %d came back as %d", k, other)
				}
			})
			if !slices.Equal(values, again) {
				t.Errorf("%v came back as %v", values, again)
			}
		})
	})
}
