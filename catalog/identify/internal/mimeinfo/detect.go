package mimeinfo

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/xmltext"
)

// SampleSize is how much of the content's start is looked at.
const SampleSize = 64 << 10

const (
	unknown   = "application/octet-stream"
	plainText = "text/plain"
	xml       = "application/xml"
	html      = "text/html"

	// maxAncestors ends the search in a table whose types descend from each other.
	maxAncestors = 32
)

// Detect returns the media type of content that starts with data. The content decides; a
// file name, if there is one, only chooses among its matches or narrows one.
func (t *Table) Detect(data []byte, filename string) string {
	candidates := t.byContent(data)
	if named := t.byName(filename[strings.LastIndexAny(filename, `/\`)+1:]); named != "" {
		for ancestor, n := named, 0; ancestor != "" && n < maxAncestors; ancestor, n = t.parent(ancestor), n+1 {
			if slices.Contains(candidates, ancestor) {
				return base(named)
			}
		}
	}
	return base(candidates[0])
}

// Extension returns the usual ending of a type's file names, with its dot, or "".
func (t *Table) Extension(mediaType string) string {
	return t.extensions[cmp.Or(t.aliases[mediaType], mediaType)]
}

func (t *Table) parent(mediaType string) string {
	switch parent := t.parents[mediaType]; {
	case parent != "":
		return cmp.Or(t.aliases[parent], parent)
	case base(mediaType) != mediaType:
		return base(mediaType)
	case strings.HasSuffix(mediaType, "+xml"):
		return xml
	case strings.HasSuffix(mediaType, "+zip"):
		return "application/zip"
	case strings.HasPrefix(mediaType, "text/") && mediaType != plainText:
		return plainText
	case mediaType != unknown:
		return unknown
	}
	return ""
}

func (t *Table) byName(filename string) string {
	if filename == "" {
		return ""
	}
	for _, name := range slices.Compact([]string{filename, strings.ToLower(filename)}) {
		if found := t.names[name]; found != "" {
			return found
		}
		for at := max(len(name)-t.longestEnding, 0); at <= len(name); at++ {
			if found := t.endings[name[at:]]; found != "" {
				return found
			}
		}
		for _, g := range t.globs {
			if matches, _ := g.pattern.Matches(name); matches {
				return g.mediaType
			}
		}
	}
	return ""
}

// byContent returns at least one type: those whose magic matches at the highest priority.
func (t *Table) byContent(data []byte) (found []string) {
	s, priority := &sample{data: data}, 0
	for _, m := range t.magics {
		if m.priority < priority {
			break
		}
		if m.holds(s) {
			found, priority = append(found, m.mediaType), m.priority
		}
	}
	for i, mediaType := range found {
		if mediaType == xml || mediaType == html {
			found[i] = t.markup(mediaType, s)
		}
	}
	switch {
	case found != nil:
		return found
	case count(data).isText():
		return []string{plainText}
	}
	return []string{unknown}
}

// markup tells XML and HTML documents apart by their root element.
func (t *Table) markup(mediaType string, s *sample) string {
	var scanner xmltext.Scanner
	scanner.Reset(bytes.NewReader(s.data), int64(len(s.data)))
	for token, err := scanner.Next(); err == nil; token, err = scanner.Next() {
		if token.Kind == xmltext.Start {
			return cmp.Or(t.roots[xmltext.Name{Space: token.Name.Space, Local: token.Name.Local}], mediaType)
		}
	}
	if mediaType == html || slices.ContainsFunc(t.magics, func(m magic) bool { return m.mediaType == html && m.holds(s) }) {
		return html
	}
	return plainText
}
