package charset

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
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

// CommonSeparator returns the comma or semicolon that every entry has after its start, as
// when a spreadsheet has saved them, and a name for it. Both are empty if there is none.
func CommonSeparator(entries iter.Seq[string]) (separator, name string) {
	var commas, semicolons, all int
	for entry := range entries {
		if all++; strings.IndexByte(entry, ',') > 0 {
			commas++
		}
		if strings.IndexByte(entry, ';') > 0 {
			semicolons++
		}
		if commas < all && semicolons < all {
			return "", ""
		}
	}
	switch all {
	case 0:
		return "", ""
	case semicolons: // first, since such files have decimal commas
		return ";", "a semicolon"
	}
	return ",", "a comma"
}

// OddBlank names what [IsOddBlank] finds.
const OddBlank = "a no-break or other special space"

// IsOddBlank reports whether a character looks like a space and is none, as in text pasted from a page.
func IsOddBlank(r rune) bool { return r >= utf8.RuneSelf && unicode.IsSpace(r) }
