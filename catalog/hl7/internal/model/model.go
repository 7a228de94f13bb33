// Package model has what the versions of HL7 2 define: the order of segments in each kind of
// message, and the names and types of fields and components.
//
// Generate.java writes the tables in versions/ from HAPI's classes. A line is one of:
//
//	E EVENT STRUCTURE       a message type and event, such as ADT_A04, that borrows a structure
//	M STRUCTURE ITEM...     a segment, or a group in brackets, after ! (once), ? (optional), + (repeats) or * (both)
//	S SEGMENT NAME:TYPE...  its fields, with * after one that repeats
//	T TYPE NAME:TYPE...     the components of a type
package model

import (
	"cmp"
	"compress/gzip"
	"embed"
	"io"
	"strings"
	"sync"
)

//go:embed versions
var tables embed.FS

// Version is one version's definitions.
type Version struct {
	// Segments has the fields of each segment, and Types the components of each type that has some.
	Segments, Types map[string][]Field

	events     map[string]string
	structures map[string]func() *Structure
}

// Field is a field or a component. Its name may be empty.
type Field struct {
	Name, Type string
	Repeats    bool
}

// Structure is a place for a segment, or a group of such places.
type Structure struct {
	Segment           string
	Children          []*Structure
	Required, Repeats bool
}

var loaded sync.Map

// Of returns a version, which is read on first use. One without a table defines nothing.
func Of(version string) *Version {
	if v, ok := loaded.Load(version); ok {
		return v.(*Version)
	}
	v := &Version{Segments: map[string][]Field{}, Types: map[string][]Field{}, events: map[string]string{}, structures: map[string]func() *Structure{}}
	for line := range strings.Lines(table(version)) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line[2:]), " ")
		switch line[0] {
		case 'E':
			v.events[name] = rest
		case 'M':
			v.structures[name] = sync.OnceValue(func() *Structure {
				root := new(Structure)
				root.read(strings.Fields(rest))
				return root
			})
		case 'S':
			v.Segments[name] = fields(rest)
		case 'T':
			v.Types[name] = fields(rest)
		}
	}
	loaded.Store(strings.Clone(version), v)
	return v
}

func table(version string) string {
	file, err := tables.Open("versions/" + version + ".txt.gz")
	if err != nil {
		return ""
	}
	defer file.Close()
	var text strings.Builder
	unzipped, err := gzip.NewReader(file)
	if err == nil {
		_, err = io.Copy(&text, unzipped)
	}
	if err != nil {
		panic("the embedded table of HL7 " + version + " is damaged: " + err.Error())
	}
	return text.String()
}

func fields(text string) (all []Field) {
	for item := range strings.FieldsSeq(text) {
		var f Field
		item, f.Repeats = strings.CutSuffix(item, "*")
		f.Name, f.Type, _ = strings.Cut(item, ":")
		all = append(all, f)
	}
	return all
}

// read takes a group's items, and returns those after its end.
func (s *Structure) read(items []string) []string {
	for len(items) > 0 {
		item := items[0]
		if items = items[1:]; item == ")" {
			break
		}
		child := &Structure{Required: item[0] == '!' || item[0] == '+', Repeats: item[0] == '+' || item[0] == '*'}
		if item[1] == '(' {
			items = child.read(items)
		} else {
			child.Segment = item[1:]
		}
		s.Children = append(s.Children, child)
	}
	return items
}

// Structure returns that of a name such as ADT_A01, or an empty one. named says that the
// message gave the name itself, and not just its type and event.
func (v *Version) Structure(name string, named bool) *Structure {
	if !named {
		name = cmp.Or(v.events[name], name)
	}
	if structure := v.structures[name]; structure != nil {
		return structure()
	}
	return new(Structure)
}
