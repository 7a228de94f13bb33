package xml

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math/bits"
	"slices"

	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/record"
)

// layout is the properties that say how elements become records.
type layout struct {
	wrapped, attributes bool
	prefix, content     string
}

// node is an element or an attribute. Its members, attributes first, follow it in the outline.
type node struct {
	// name is that of its field.
	name, text string
	// end is the place after its last descendant, and next that of the next sibling of its name, or 0.
	end, next int32
	// repeat says that an earlier sibling has its name.
	attribute, repeat bool
}

// maxNodes bounds the memory of a record whose elements are tiny.
const maxNodes = 10_000_000

// outline reads one record at a time into a flat tree. Whether an element is a value, a record
// or one of an array is known only once its parent has ended, so tokens alone would not do.
type outline struct {
	layout
	scanner xmltext.Scanner
	// nodes has the record's own element first.
	nodes []node
	// count is the record's number, line where it starts, and limit the offset that it must end by.
	count, line, limit int64

	// slots is the hash table that finds siblings of one name.
	slots []int32
	// prefixed has the field names of attributes.
	prefixed map[string]string
}

func (o *outline) reset(in io.Reader, size int64, l layout) {
	o.scanner.Reset(in, size)
	clear(o.nodes)
	clear(o.prefixed)
	o.layout, o.nodes, o.count = l, o.nodes[:0], 0
}

// read moves to the next record, or returns io.EOF.
func (o *outline) read() error {
	for {
		t, err := o.scanner.Next()
		switch {
		case err != nil:
			return malformed(0, err)
		case t.Kind == xmltext.Start && (!o.wrapped || o.scanner.Depth() > 1):
			clear(o.nodes)
			o.nodes, o.count, o.line, o.limit = o.nodes[:0], o.count+1, o.scanner.Line(), o.scanner.Offset()+record.MaxRecordBytes
			return malformed(o.count, o.element(t))
		case (t.Kind == xmltext.Text || t.Kind == xmltext.CDATA) && !xmltext.IsSpace(t.Text):
			return &record.Malformed{Line: o.scanner.Line(), Err: fmt.Errorf("the text %.40q is in no record; %s", t.Text, ifSingle)}
		}
	}
}

const ifSingle = "if the root element is itself the record, set Expect Records as Array to false"

// malformed marks bad XML as such, and leaves a failure to read the content as it is.
func malformed(number int64, err error) error {
	if _, bad := errors.AsType[*xmltext.Error](err); bad {
		return &record.Malformed{Record: number, Err: err}
	}
	return err
}

// blame says that an error lies in the present record.
func (o *outline) blame(err error) error {
	return &record.Malformed{Record: o.count, Line: o.line, Err: err}
}

func (o *outline) element(start *xmltext.Token) error {
	if len(start.Attrs) == 0 {
		name := start.Name.Local
		if text, ok := o.scanner.Leaf(); ok {
			if xmltext.IsSpace(text) {
				text = ""
			}
			o.nodes = append(o.nodes, node{name: name, text: text, end: int32(len(o.nodes) + 1)})
			return nil
		}
	}
	return o.branch(start)
}

func (o *outline) branch(start *xmltext.Token) error {
	at := len(o.nodes)
	o.nodes = append(o.nodes, node{name: start.Name.Local})
	members := 0
	if o.attributes {
		for i := range start.Attrs {
			a := &start.Attrs[i]
			o.nodes = append(o.nodes, node{name: o.fieldName(a.Local), text: a.Value, end: int32(len(o.nodes) + 1), attribute: true})
		}
		members = len(start.Attrs)
	}
	var text content
	for {
		t, err := o.scanner.Next()
		switch {
		case err != nil:
			return err
		case len(o.nodes) > maxNodes || o.scanner.Offset() > o.limit:
			return o.blame(fmt.Errorf("it is past the limit of %d MB, or of %d elements and attributes; if it is a list of records, set Expect Records as Array to true",
				record.MaxRecordBytes>>20, maxNodes))
		case t.Kind == xmltext.Text || t.Kind == xmltext.CDATA:
			text.add(t.Text)
		case t.Kind == xmltext.Start:
			if err := o.element(t); err != nil {
				return err
			}
			members, text.adjoins = members+1, false
		case t.Kind == xmltext.End:
			o.nodes[at].text, o.nodes[at].end = text.String(), int32(len(o.nodes))
			if members > 1 {
				o.linkNamesakes(at, members)
			}
			return nil
		}
	}
}

func (o *outline) fieldName(attribute string) string {
	if o.prefix == "" {
		return attribute
	}
	name, known := o.prefixed[attribute]
	if !known {
		const mostKept = 1000
		if name = o.prefix + attribute; o.prefixed == nil {
			o.prefixed = map[string]string{}
		}
		if len(o.prefixed) < mostKept {
			o.prefixed[name[len(o.prefix):]] = name
		}
	}
	return name
}

var seed = maphash.MakeSeed()

func (o *outline) linkNamesakes(parent, members int) {
	size := 2 << bits.Len(uint(members))
	o.slots = slices.Grow(o.slots[:0], size)[:size]
	clear(o.slots)
	nodes, slots := o.nodes, o.slots
	for at := int32(parent + 1); at < nodes[parent].end; at = nodes[at].end {
		n := &nodes[at]
		slot := int(maphash.String(seed, n.name)) & (size - 1)
		for slots[slot] != 0 && nodes[slots[slot]].name != n.name {
			slot = (slot + 1) & (size - 1)
		}
		if last := slots[slot]; last != 0 {
			nodes[last].next, n.repeat = at, true
		}
		slots[slot] = at
	}
}

// isLeaf reports whether a node has nothing but its text.
func (o *outline) isLeaf(at int32) bool { return o.nodes[at].end == at+1 }

// members yields the first of each name among a node's attributes and child elements.
func (o *outline) members(parent int32) func(yield func(int32, *node) bool) {
	return func(yield func(int32, *node) bool) {
		for at, end := parent+1, o.nodes[parent].end; at < end; at = o.nodes[at].end {
			if n := &o.nodes[at]; !n.repeat && !yield(at, n) {
				return
			}
		}
	}
}

// namesakes returns how many nodes there are of a name, given the first.
func (o *outline) namesakes(first int32) int {
	count := 1
	for at := o.nodes[first].next; at != 0; at = o.nodes[at].next {
		count++
	}
	return count
}

// content gathers the text of an element. A piece that is only white space is indentation,
// unless it parts two other pieces with no element between them.
type content struct {
	first, gap string
	// joined is all of it, once there is a second piece.
	joined  []byte
	adjoins bool
}

func (c *content) add(piece string) {
	switch {
	case xmltext.IsSpace(piece):
		if c.adjoins {
			c.gap = piece
		}
		return
	case c.first == "":
		c.first = piece
	default:
		if c.joined == nil {
			c.joined = append(c.joined, c.first...)
		}
		if c.adjoins {
			c.joined = append(c.joined, c.gap...)
		}
		c.joined = append(c.joined, piece...)
	}
	c.gap, c.adjoins = "", true
}

func (c *content) String() string {
	if c.joined != nil {
		return string(c.joined)
	}
	return c.first
}
