package infer

import (
	"math"
	"strconv"
	"strings"

	"runnel.example/runnel/record"
)

// TypeOf returns the type of a piece of text, or nil if it is empty.
func TypeOf(text string, f record.Formats) *record.Type {
	var n Node
	n.AddText(text, f)
	return n.known()
}

// AddText notes a value of a format in which all is text, such as CSV or XML. Empty text says nothing.
func (n *Node) AddText(text string, f record.Formats) {
	switch {
	case text == "":
	case (text[0]-'0' <= 9 || text[0] == '-' || text[0] == '.') && n.numbers.add(text):
	case len(text) == 4 && strings.EqualFold(text, "true"), len(text) == 5 && strings.EqualFold(text, "false"):
		n.AddKind(record.KindBoolean)
	default:
		n.AddString(text, f)
	}
}

// AddString notes what its format calls a string, which may still be a timestamp, a date or a time.
func (n *Node) AddString(text string, f record.Formats) {
	if f.Timestamp != nil || f.Date != nil || f.Time != nil {
		if v, ok := f.Recognize(text); ok {
			n.Add(record.TypeOf(v))
			return
		}
	}
	n.AddKind(record.KindString)
}

// The significant digits that always survive a float and a double.
const floatDigits, doubleDigits = 6, 15

// numbers sums up the numbers that were spelled in plain digits.
type numbers struct {
	// integer holds the whole ones. It is missing if there were none.
	integer record.Kind
	// whole and scale are the most digits before and after the point.
	whole, scale int
	// pastFloat and pastDouble say that such a type would change one of them.
	pastFloat, pastDouble bool
	// code says that one only looks like a number, as 00731 does. The others are then codes too.
	code bool
	// comma says that one has a comma, after which 1.200 may as well be twelve hundred.
	comma bool
}

// add reports whether the text is spelled like a number.
func (s *numbers) add(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	point := -1
	for i := range len(digits) {
		if c := digits[i]; c == '.' && point < 0 {
			point = i
		} else if c-'0' > 9 {
			s.comma = s.comma || c == ',' && i > 0 && strings.Trim(digits[i:], "0123456789.,") == ""
			return false
		}
	}
	if point == len(digits)-1 {
		return false
	}
	whole, scale := len(digits), 0
	if point >= 0 {
		whole, scale = point, len(digits)-point-1
	}
	if whole > 1 && digits[0] == '0' || len(digits) > record.MaxDigits {
		s.code = true
		return true
	}
	s.whole, s.scale = max(s.whole, whole), max(s.scale, scale)
	if point < 0 {
		s.addInteger(text, whole)
	} else if !s.pastFloat && (text[0] == '-' || text[0] <= '0' && strings.Trim(digits, "0.") == "") {
		s.pastFloat = true // NiFi keeps float for what is above zero
	}
	s.pastFloat = s.pastFloat || whole+scale > floatDigits && !survives(digits, 32)
	s.pastDouble = s.pastDouble || whole+scale > doubleDigits && !survives(digits, 64)
	return true
}

func (s *numbers) addInteger(text string, digits int) {
	kind := record.KindInt
	if digits > 9 {
		if n, err := strconv.ParseInt(text, 10, 64); err != nil {
			s.code = true
		} else if n < math.MinInt32 || n > math.MaxInt32 {
			kind = record.KindLong
		}
	}
	s.integer = max(s.integer, kind)
}

// survives reports whether a floating-point number of so many bits prints as the same value.
func survives(digits string, bits int) bool {
	x, err := strconv.ParseFloat(digits, bits)
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	var room [48]byte
	printed := strconv.AppendFloat(room[:0], x, 'f', -1, bits)
	return err == nil && strings.TrimPrefix(string(printed), "0") == strings.TrimPrefix(digits, "0")
}

func (s *numbers) known() *record.Type {
	switch {
	case s.code, s.comma && s.scale > 0:
		return record.KindString.Type()
	case s.scale == 0 && s.integer == record.KindMissing:
		return nil
	case s.scale == 0:
		return s.integer.Type()
	case s.pastDouble:
		return record.DecimalOf(s.whole+s.scale, s.scale)
	case s.pastFloat:
		return record.KindDouble.Type()
	}
	return record.KindFloat.Type()
}
