package wire

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Count is a number as NiFi prints it: "1,234".
func Count(n int64) string { return grouped(strconv.FormatInt(n, 10)) }

func grouped(number string) string {
	for at := len(number) - 3; at > 0 && number[at-1] != '-'; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

// Size is a number of bytes as NiFi prints it: "1,024 bytes", "1.46 KB".
func Size(bytes int64) string {
	if bytes == 0 {
		return "0 bytes"
	}
	for i, name := range [...]string{" TB", " GB", " MB", " KB"} {
		if unit := int64(1) << (40 - 10*i); bytes > unit {
			whole, fraction, _ := strings.Cut(strconv.FormatFloat(float64(bytes)/float64(unit), 'f', 2, 64), ".")
			return grouped(whole) + strings.TrimRight("."+fraction, ".0") + name
		}
	}
	return Count(bytes) + " bytes"
}

// CountAndSize is some FlowFiles as NiFi prints them: "1,234 (5.5 MB)".
func CountAndSize(count, bytes int64) string {
	if count == 0 && bytes == 0 {
		return "0 (0 bytes)"
	}
	return Count(count) + " (" + Size(bytes) + ")"
}

// Elapsed is a duration as NiFi prints it: "00:05:17.140".
func Elapsed(d time.Duration) string {
	ms := d.Milliseconds()
	if ms == 0 {
		return "00:00:00.000"
	}
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}
