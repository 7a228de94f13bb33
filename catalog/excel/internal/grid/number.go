package grid

import (
	"fmt"
	"math"
	"strings"
	"time"

	"runnel.example/runnel/record"
)

// Format is what a cell's number format makes of its number.
type Format uint8

// The formats.
const (
	Plain Format = iota
	// Moment is a date, a time of day, or both.
	Moment
	// Elapsed is a length of time, such as [h]:mm.
	Elapsed
)

// MaxStyles is far above the 65,490 that Excel allows.
const MaxStyles = 1 << 20

// Styles says what the numbers of a workbook mean.
type Styles struct {
	// From1904 is for a workbook whose day 0 is 1904-01-01.
	From1904 bool

	custom  map[int]Format
	ids     []int
	formats []Format
}

// Define notes the code of a number format.
func (s *Styles) Define(id int, code string) error {
	if s.custom == nil {
		s.custom = map[int]Format{}
	}
	s.custom[id] = formatOf(code)
	return s.check()
}

// Add notes the number format of the next style.
func (s *Styles) Add(formatID int) error {
	s.ids = append(s.ids, formatID)
	return s.check()
}

func (s *Styles) check() error {
	if max(len(s.ids), len(s.custom)) > MaxStyles {
		return fmt.Errorf("the workbook has more than the limit of %d styles", MaxStyles)
	}
	return nil
}

// Resolve must follow the last Define and Add.
func (s *Styles) Resolve() {
	s.formats = make([]Format, len(s.ids))
	for i, id := range s.ids {
		format, found := s.custom[id]
		if !found {
			format = builtIn(id)
		}
		s.formats[i] = format
	}
}

// builtIn covers the formats of East Asian and Thai editions too.
func builtIn(id int) Format {
	switch {
	case id == 46 || id == 79:
		return Elapsed
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 45 <= id && id <= 47, 50 <= id && id <= 58, 71 <= id && id <= 81:
		return Moment
	}
	return Plain
}

// formatOf looks at the first section of a code, which is that for positive numbers.
func formatOf(code string) Format {
	format := Plain
	for code = strings.ToLower(code); code != "" && code[0] != ';'; {
		c, rest := code[0], code[1:]
		switch c {
		case '"':
			_, rest, _ = strings.Cut(rest, `"`)
		case '\\', '_', '*':
			rest = rest[min(1, len(rest)):]
		case '[':
			var within string
			if within, rest, _ = strings.Cut(rest, "]"); within != "" && strings.Trim(within, "hms") == "" {
				format = Elapsed
			}
		case 'y', 'm', 'd', 'h', 's':
			format = max(format, Moment)
		case '.', ',':
			if format != Plain { // the fraction of a second
				rest = strings.TrimLeft(rest, "0")
			}
		case '0', '#', '?':
			return Plain
		}
		code = rest
	}
	return format
}

// IsPlain reports whether a style leaves a number a number.
func (s *Styles) IsPlain(style int) bool { return style >= len(s.formats) || s.formats[style] == Plain }

const (
	millisPerDay = 24 * 60 * 60 * 1000
	// LastDay is the number of 9999-12-31, where Excel's calendar ends.
	LastDay = 2_958_465
	// leapDay1900 is a day that Excel counts and that never was.
	leapDay1900 = 60
	// The numbers of 1970-01-01.
	epochFrom1900, epochFrom1904 = 25_569, 24_107
)

// Value returns the number of a cell that has a style. One that is no day of the calendar stays a number.
func (s *Styles) Value(x float64, style int) record.Value {
	if !s.IsPlain(style) && x >= 0 && x < LastDay+1 {
		// A double holds a present day's time to about a microsecond, and Excel shows milliseconds.
		if v, ok := s.moment(int64(math.Round(x*millisPerDay)), s.formats[style]); ok {
			return v
		}
	}
	// Above this, a double has digits that nobody typed.
	if x == math.Trunc(x) && math.Abs(x) <= 1<<53 {
		return record.Long(int64(x))
	}
	return record.Double(x)
}

func (s *Styles) moment(millis int64, format Format) (record.Value, bool) {
	days, clock := millis/millisPerDay, millis%millisPerDay
	switch {
	case days == 0:
		return record.Time(time.Duration(clock) * time.Millisecond), true
	case format == Elapsed:
		text := fmt.Sprintf("%d:%02d:%02d.%03d", millis/3_600_000, millis/60_000%60, millis/1000%60, millis%1000)
		return record.String(strings.TrimSuffix(text, ".000")), true
	case s.From1904:
		days -= epochFrom1904
	case days == leapDay1900:
		return record.Value{}, false
	case days < leapDay1900:
		days -= epochFrom1900 - 1
	default:
		days -= epochFrom1900
	}
	if clock == 0 {
		return record.Date(days), true
	}
	return record.LocalTimestamp(time.UnixMilli(days*millisPerDay + clock).UTC()), true
}
