package charset

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// ListEntries returns the lines of a UTF-8 file that are not blank, without their
// endings or a byte order mark.
func ListEntries(data []byte) (iter.Seq[string], error) {
	text := strings.TrimPrefix(string(data), byteOrderMark)
	number := 0
	for line := range strings.Lines(text) {
		// UTF-16 without a mark is valid UTF-8, but for its zeros.
		if number++; !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
		}
	}
	return func(yield func(string) bool) {
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
			if strings.TrimSpace(line) != "" && !yield(line) {
				return
			}
		}
	}, nil
}
