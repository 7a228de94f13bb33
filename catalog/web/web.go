// Package web holds the processors that serve and call HTTP.
package web

import (
	"strings"

	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{InvokeHTTP, ListenHTTP}

// markdown lets a raw string write code spans, with ´ for the backquote.
func markdown(text string) string { return strings.ReplaceAll(text, "´", "`") }
