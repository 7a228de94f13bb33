package grok

import (
	"strings"

	"runnel.example/runnel/catalog/internal/resource"
)

// Source is patterns or expressions, given as text, as the path of a file, or as a URL.
type Source = resource.Source

// SourceKind is the kind of a property that holds one.
var SourceKind = resource.Kind(func(value string) bool { return strings.Contains(value, "%{") || strings.Contains(value, "(?") })
