// Package web holds the processors that serve and call HTTP.
package web

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{InvokeHTTP, ListenHTTP}

// maxBody bounds what a peer may send in one message, after decompression.
const maxBody = 100 << 30

// markdown lets a raw string write code spans, with ´ for the backquote.
func markdown(text string) string { return strings.ReplaceAll(text, "´", "`") }

// headerText makes an attribute's text of a header's bytes. HTTP allows
// ISO-8859-1 there, and most peers send UTF-8.
func headerText(value string) string {
	if !utf8.ValidString(value) {
		value, _ = charmap.ISO8859_1.NewDecoder().String(value) // every byte is a character
	}
	return value
}

func fieldBytes(header http.Header) (size int) {
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value) + len(": \r\n")
		}
	}
	return size
}
