// Package prose helps to write a component's reference page in Go source.
package prose

import "strings"

// Markdown joins paragraphs. So that a raw string can hold code spans, ´ stands for the backquote.
func Markdown(paragraphs ...string) string {
	return strings.ReplaceAll(strings.Join(paragraphs, "\n\n"), "´", "`")
}
