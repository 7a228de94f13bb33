package component

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

var sizeUnits = map[string]float64{"b": 1, "kb": 1 << 10, "mb": 1 << 20, "gb": 1 << 30, "tb": 1 << 40}

var timeUnits = func() map[string]float64 {
	units := map[string]float64{}
	for names, length := range map[string]time.Duration{
		"ns nano nanos nanosecond nanoseconds":     time.Nanosecond,
		"ms milli millis millisecond milliseconds": time.Millisecond,
		"s sec secs second seconds":                time.Second,
		"m min mins minute minutes":                time.Minute,
		"h hr hrs hour hours":                      time.Hour,
		"d day days":                               24 * time.Hour,
		"w wk wks week weeks":                      7 * 24 * time.Hour,
	} {
		for name := range strings.FieldsSeq(names) {
			units[name] = float64(length)
		}
	}
	return units
}()

// ParseDataSize reads a number of bytes such as "1.5 GB". Units are powers of 1,024.
func ParseDataSize(text string) (int64, error) {
	size, ok := parseQuantity(text, sizeUnits)
	if !ok {
		return 0, fmt.Errorf(`%q is not a data size such as "10 MB" (units: B, KB, MB, GB, TB)`, text)
	}
	return size, nil
}

// ParseDuration reads a length of time such as "30 sec".
func ParseDuration(text string) (time.Duration, error) {
	nanos, ok := parseQuantity(text, timeUnits)
	if !ok {
		return 0, fmt.Errorf(`%q is not a duration such as "30 sec" (units: ns, ms, sec, min, hr, day, week)`, text)
	}
	return time.Duration(nanos), nil
}

// parseQuantity saturates, because flows write "forever" as a huge number of days.
func parseQuantity(text string, units map[string]float64) (int64, bool) {
	text = strings.TrimSpace(text)
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(text[:len(text)-len(unit)], 64)
	scale, known := units[strings.ToLower(strings.TrimSpace(unit))]
	if err != nil || !known {
		return 0, false
	}
	if number*scale >= math.MaxInt64 {
		return math.MaxInt64, true
	}
	return int64(math.Round(number * scale)), true
}
