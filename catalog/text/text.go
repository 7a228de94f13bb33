// Package text has the processors that split, search, route, count and rewrite plain text.
package text

import (
	"errors"

	"runnel.example/runnel/component"
)

// All lists the family's types.
var All = []*component.Type{
	ConvertCharacterSet, CountText, ExtractText, ReplaceText, ReplaceTextWithMapping, RouteOnContent, RouteText, SplitText,
}

const byteOrderMark = "\ufeff"

// hasPrefixAt reports whether the content has some text at an offset. The engine
// fails the unit of work if the content cannot be read.
func hasPrefixAt(content component.Content, offset int64, prefix string) bool {
	found := make([]byte, len(prefix))
	n, _ := content.ReadAt(found, offset)
	return string(found[:n]) == prefix
}

var errUTF16 = errors.New("the content starts with the byte order mark of UTF-16, but is read as UTF-8; set its character set")

// startsUTF16 reports whether bytes that are taken for UTF-8 start with UTF-16's byte order mark.
func startsUTF16(start []byte) bool {
	return len(start) >= 2 && (string(start[:2]) == "\xff\xfe" || string(start[:2]) == "\xfe\xff")
}
