package component

import (
	"math"
	"testing"
	"time"
)

func TestQuantities(t *testing.T) {
	for text, want := range map[string]int64{"0 B": 0, "1.5kb": 1536, " 2 GB ": 2 << 30, "1": -1, "-1 MB": -1, "1,5 MB": -1, "1 MiB": -1} {
		if got, err := ParseDataSize(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q is %d, %v", text, got, err)
		}
	}
	for text, want := range map[string]time.Duration{
		"0 sec": 0, "100ms": 100 * time.Millisecond, "1.5 Hours": 90 * time.Minute, "999999999 days": math.MaxInt64, "5": -1, "sec": -1,
	} {
		if got, err := ParseDuration(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
}
