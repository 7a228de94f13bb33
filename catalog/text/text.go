// Package text has the processors that split, search and rewrite plain text.
package text

import "runnel.example/runnel/component"

// All lists the family's types.
var All = []*component.Type{ExtractText, ReplaceText, SplitText}

const byteOrderMark = "\ufeff"

// hasPrefixAt reports whether the content has some text at an offset. The engine
// fails the unit of work if the content cannot be read.
func hasPrefixAt(content component.Content, offset int64, prefix string) bool {
	found := make([]byte, len(prefix))
	n, _ := content.ReadAt(found, offset)
	return string(found[:n]) == prefix
}
