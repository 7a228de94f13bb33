package jsonpath

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"runnel.example/runnel/expression/jsontext"
)

// ErrNotArray is returned by [Path.Split] when the path leads to something else.
var ErrNotArray = errors.New("the path does not lead to an array")

const (
	// minWindow is how much of a stream is read at a time, unless an element is larger.
	minWindow = 64 << 10

	// lookahead is more than the parser ever needs to see past an offset to
	// be sure of an error there.
	lookahead = 16
)

// An Element is one result of [Path.Split], valid during the call that receives it.
type Element struct {
	Value
	Raw     []byte // the element as written in the input
	Offset  int64  // where Raw starts in the input
	Compact bool   // Raw is known to be exactly what AppendText gives
}

// Streamable reports whether [Path.Split] can evaluate the path: it must be
// made of single names, with at most a wildcard at the end.
func (p *Path) Streamable() bool {
	steps, _ := p.withoutWildcard()
	return !slices.ContainsFunc(steps, func(s step) bool { return len(s.names) != 1 })
}

func (p *Path) withoutWildcard() (steps []step, hadOne bool) {
	if last := len(p.steps) - 1; last >= 0 && p.steps[last].kind == byWildcard {
		return p.steps[:last], true
	}
	return p.steps, false
}

// Split reads a document from r and calls yield for each element of the array
// that [Path.Read] would give, holding about one element in memory at a time.
// d is working space and supplies the limits.
//
// The whole input is validated, so an error can come after elements have been
// yielded. It is a [*SyntaxError], [ErrNotFound], [ErrNotArray] or an error of
// r or yield.
func (p *Path) Split(r io.Reader, d *Document, yield func(Element) error) error {
	if !p.Streamable() {
		return fmt.Errorf("the path %s cannot be evaluated on a stream", p.text)
	}
	s := splitter{reader: r, doc: d, window: d.window[:0], yield: yield, outcome: ErrNotFound}
	s.steps, s.wildcard = p.withoutWildcard()
	defer d.reset("")
	if err := s.fill(); err != nil {
		return err
	}
	d.window = s.window // a larger one, for a huge element, is not kept
	if strings.HasPrefix(view(s.window), byteOrderMark) {
		s.pos, s.place.bytes = len(byteOrderMark), -int64(len(byteOrderMark))
	}
	if err := s.value(0, onPath); err != nil {
		return err
	}
	endLine := s.here().lines
	c, err := s.peek()
	switch {
	case err != nil:
		return err
	case s.pos < len(s.window):
		return s.here().syntaxError(trailingContent(c, s.here().lines > endLine))
	}
	return s.outcome
}

// A splitter walks the arrays and objects around the elements itself, and
// hands each element, name and scalar to the parser. Whatever the end of the
// window cuts short is parsed again once more has been read.
type splitter struct {
	reader io.Reader
	doc    *Document
	yield  func(Element) error

	steps    []step
	wildcard bool
	reached  int   // how many of the steps have been matched
	outcome  error // of the path, if the input turns out to be valid

	window []byte
	pos    int
	atEOF  bool
	offset int64 // of the window in the input
	place  place // likewise
}

// A role is what a value has to do with the path.
type role uint8

const (
	aside  role = iota // only to be validated
	onPath             // the steps so far lead to it
	wanted             // an element of the result
)

func (s *splitter) here() place { return s.place.after(view(s.window[:s.pos])) }

func (s *splitter) expected(what string) error {
	return s.here().syntaxError(jsontext.Unexpected(view(s.window[s.pos:]), what))
}

// fill drops what has been consumed and reads until the window is full. It
// doubles a window that is over half in use, so parsing again stays linear.
func (s *splitter) fill() error {
	s.place, s.offset = s.here(), s.offset+int64(s.pos)
	rest := s.window[s.pos:]
	if len(rest) >= MaxSize {
		return s.place.syntaxError(fmt.Sprintf("the value that starts here is larger than %d bytes", MaxSize))
	}
	if size := min(max(2*len(rest), minWindow), MaxSize); size > cap(s.window) {
		s.window = make([]byte, 0, size)
	}
	s.window, s.pos = append(s.window[:0], rest...), 0
	for !s.atEOF && len(s.window) < cap(s.window) {
		n, err := s.reader.Read(s.window[len(s.window):cap(s.window)])
		s.window = s.window[:len(s.window)+n]
		// Only io.EOF itself is a clean end; a wrapped one is a failure.
		if s.atEOF = err == io.EOF; err != nil && !s.atEOF {
			return err
		}
	}
	return nil
}

// peek moves past white space and returns the next byte, or 0 at the end.
func (s *splitter) peek() (byte, error) {
	for {
		if s.pos = jsontext.SkipSpace(view(s.window), s.pos); s.pos < len(s.window) {
			return s.window[s.pos], nil
		}
		if s.atEOF {
			return 0, nil
		}
		if err := s.fill(); err != nil {
			return 0, err
		}
	}
}

// parse makes the next value the document, and returns its bytes.
func (s *splitter) parse(depth int) ([]byte, error) {
	for {
		rest := s.window[s.pos:]
		p := s.doc.parser(view(rest))
		end := p.value(0, depth)
		s.doc.nodes = p.nodes
		switch {
		case !s.atEOF && max(end, p.failedAt)+lookahead > len(rest):
			if err := s.fill(); err != nil {
				return nil, err
			}
		case end == failed:
			return nil, s.here().after(p.text[:p.failedAt]).syntaxError(p.reason)
		default:
			s.pos += end
			return rest[:end:end], nil
		}
	}
}

func (s *splitter) value(depth int, as role) error {
	c, err := s.peek()
	if err != nil {
		return err
	}
	children := aside
	switch {
	case as == onPath && depth < len(s.steps):
		children = onPath
	case as == onPath && (s.wildcard || c == '['):
		children, s.outcome = wanted, nil
	case as == onPath:
		s.outcome = ErrNotArray
	}
	switch {
	case as != wanted && c == '[':
		return s.container(depth, Array, children)
	case as != wanted && c == '{':
		return s.container(depth, Object, children)
	}
	raw, err := s.parse(depth)
	if err != nil || as != wanted {
		return err
	}
	v := s.doc.Root()
	return s.yield(Element{
		Value: v, Raw: raw, Offset: s.offset + int64(s.pos-len(raw)),
		Compact: v.Kind() != String && v.node().flags&compact != 0,
	})
}

func (s *splitter) container(depth int, kind Kind, children role) error {
	if depth >= MaxDepth {
		return s.here().syntaxError(tooDeep)
	}
	_, closer := brackets(kind)
	s.pos++
	for first := true; ; first = false {
		c, err := s.peek()
		switch {
		case err != nil:
			return err
		case c == closer:
			s.pos++
			return nil
		case !first && c != ',':
			return s.expected("',' or '" + string(closer) + "'")
		case !first:
			s.pos++
		}
		as := children
		if kind == Object {
			as, err = s.name(depth, children)
		} else if as == onPath {
			as = aside
		}
		if err == nil {
			err = s.value(depth+1, as)
		}
		if err != nil {
			return err
		}
	}
}

// name reads a member's name and colon, and returns the role of its value.
func (s *splitter) name(depth int, as role) (role, error) {
	if err := s.require('"', "a name in double quotes"); err != nil {
		return as, err
	}
	if _, err := s.parse(depth); err != nil {
		return as, err
	}
	if as == onPath {
		switch name := s.steps[depth].names[0]; {
		case !s.doc.Root().spells(name):
			as = aside
		case s.reached > depth:
			return as, s.here().syntaxError(fmt.Sprintf("the name %q appears twice, so it is unclear which to split", name))
		default:
			s.reached++
		}
	}
	if err := s.require(':', "':'"); err != nil {
		return as, err
	}
	s.pos++
	return as, nil
}

// require checks that want is the next byte after white space.
func (s *splitter) require(want byte, what string) error {
	c, err := s.peek()
	if err == nil && c != want {
		return s.expected(what)
	}
	return err
}
