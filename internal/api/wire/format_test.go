package wire

import (
	"testing"
	"time"
)

func TestFiguresArePrintedAsNiFiDoes(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0), "0"}, {Count(999), "999"}, {Count(-123), "-123"}, {Count(-1234567), "-1,234,567"},
		{Size(-1), "-1 bytes"}, {Size(1024), "1,024 bytes"}, {Size(1025), "1 KB"}, {Size(1500), "1.46 KB"}, {Size(10 << 10), "10 KB"},
		{Size(1075), "1.05 KB"}, {Size(1 << 20), "1,024 KB"}, {Size(383385600), "365.62 MB"}, {Size(2000 << 40), "2,000 TB"},
		{CountAndSize(1234, 11<<19), "1,234 (5.5 MB)"}, {CountAndSize(0, 0), "0 (0 bytes)"},
		{Elapsed(0), "00:00:00.000"}, {Elapsed(100*time.Hour + 5*time.Minute + 17140*time.Millisecond), "100:05:17.140"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
