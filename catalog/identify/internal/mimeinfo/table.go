// Package mimeinfo tells media types from content and file names, by a built-in table
// and by custom ones in the XML that NiFi takes, which is Apache Tika's.
package mimeinfo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/expression/javaregex"
)

// usualPriority is that of a signature which states none.
const usualPriority = 50

// Table is a set of media types, and how to know each. It is safe for concurrent use.
type Table struct {
	magics     []magic // the best first
	roots      map[xmltext.Name]string
	names      map[string]string
	endings    map[string]string
	globs      []glob
	parents    map[string]string
	aliases    map[string]string
	extensions map[string]string

	longestEnding int
}

type magic struct {
	*match
	mediaType string
	priority  int
}

type glob struct {
	pattern   *javaregex.Regexp
	mediaType string
}

// Preset returns the built-in table, which is read on first use.
var Preset = sync.OnceValues(func() (*Table, error) { return Load("", true) })

// Load reads a table, which may be empty, and then the built-in one if asked.
// Where two types claim a file name, the first has it.
func Load(custom string, withPreset bool) (*Table, error) {
	t := &Table{
		roots: map[xmltext.Name]string{}, names: map[string]string{}, endings: map[string]string{},
		parents: map[string]string{}, aliases: map[string]string{}, extensions: map[string]string{},
	}
	if custom != "" {
		if err := t.read(strings.NewReader(custom)); err != nil {
			return nil, err
		}
	}
	if withPreset {
		if err := t.readBuiltin(); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(t.magics, func(a, b magic) int {
		return cmp.Or(b.priority-a.priority, b.weight-a.weight, strings.Compare(b.mediaType, a.mediaType))
	})
	slices.SortStableFunc(t.globs, func(a, b glob) int { return len(b.pattern.String()) - len(a.pattern.String()) })
	return t, nil
}

func (t *Table) read(in io.Reader) error {
	document, err := xmltext.Parse(in, 0)
	if err != nil {
		return err
	}
	if document.Root().Name.Local != "mime-info" {
		return errors.New("the root element is not mime-info")
	}
	for element := range document.Root().Elements("mime-type") {
		name := normal(attr(element, "type"))
		if kind, subtype, _ := strings.Cut(base(name), "/"); kind == "" || subtype == "" || strings.ContainsAny(kind+subtype, " /") {
			return fmt.Errorf("%q is not a media type", name)
		}
		for _, child := range element.Children {
			if err := t.add(name, child); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func (t *Table) add(mediaType string, element *xmltext.Node) (err error) {
	if element.Kind != xmltext.Start {
		return nil
	}
	switch element.Name.Local {
	case "alias":
		keepFirst(t.aliases, normal(attr(element, "type")), mediaType)
	case "sub-class-of":
		t.parents[mediaType] = normal(attr(element, "type"))
	case "root-XML":
		root := xmltext.Name{Space: attr(element, "namespaceURI"), Local: attr(element, "localName")}
		t.roots[root] = min(cmp.Or(t.roots[root], mediaType), mediaType)
	case "glob":
		return t.addGlob(mediaType, attr(element, "pattern"), attr(element, "isregex") == "true")
	case "magic":
		m := magic{mediaType: mediaType}
		if m.priority, err = strconv.Atoi(cmp.Or(attr(element, "priority"), strconv.Itoa(usualPriority))); err != nil {
			return fmt.Errorf("the priority %q is not a number", attr(element, "priority"))
		}
		for child := range element.Elements("match") {
			if m.match, err = newMatch(child); err != nil {
				return err
			}
			t.magics = append(t.magics, m)
		}
	}
	return nil
}

func (t *Table) addGlob(mediaType, pattern string, isRegex bool) error {
	const wildcards = "*?["
	switch {
	case pattern == "":
		return errors.New("a glob has no pattern")
	case isRegex:
	case !strings.ContainsAny(pattern, wildcards):
		keepFirst(t.names, pattern, mediaType)
		return nil
	case pattern[0] == '*' && !strings.ContainsAny(pattern[1:], wildcards):
		ending := strings.Clone(pattern[1:])
		keepFirst(t.endings, ending, mediaType)
		keepFirst(t.extensions, mediaType, ending)
		t.longestEnding = max(t.longestEnding, len(ending))
		return nil
	default:
		pattern = strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[`, "[", `\]`, "]").Replace(regexp.QuoteMeta(pattern))
	}
	compiled, err := javaregex.Compile(pattern, 0)
	t.globs = append(t.globs, glob{compiled, mediaType})
	return err
}

func attr(element *xmltext.Node, name string) string {
	value, _ := element.Attr(name)
	return value
}

func keepFirst[K comparable](m map[K]string, key K, value string) {
	if _, taken := m[key]; !taken {
		m[key] = value
	}
}

func normal(mediaType string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(mediaType)), "; ", ";")
}

// base is a media type without its parameters.
func base(mediaType string) string {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return mediaType
}
