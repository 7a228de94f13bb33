// Package xmltext is the one way in for XML: a streaming tokenizer that checks that a
// document is well-formed by XML 1.0 and its namespaces, and a tree built from its tokens.
//
// It opens no file and no address. Of a DOCTYPE it uses only the internal entities that hold
// plain text: it validates nothing, and adds no default attributes.
package xmltext

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// The limits on a document.
const (
	// MaxDepth is how deep elements may nest.
	MaxDepth = 1000
	// MaxTokenBytes is the size of one tag, comment or run of text.
	MaxTokenBytes = 256 << 20
	// MaxAttrs is how many attributes one element may have.
	MaxAttrs = 10_000
	// Declared entities may expand to FreeExpansion bytes, and ExpansionRatio times what has been read.
	FreeExpansion  = 1 << 20
	ExpansionRatio = 10
	// MaxEntityDepth is how deep entities may refer to each other.
	MaxEntityDepth = 20
)

// Kind is what a token or a node is.
type Kind uint8

// The kinds. An empty-element tag is a Start and an End. No token is a Document.
const (
	Document Kind = iota
	Start
	End
	Text
	CDATA
	Comment
	Instruction
)

// Name is that of an element or an attribute. Space is the URI that its prefix stands for.
type Name struct{ Space, Prefix, Local string }

// Attr is an attribute that declares no namespace.
type Attr struct {
	Name
	Value string
}

// Namespace is a declaration. That of the default namespace has no prefix.
type Namespace struct{ Prefix, Space string }

// Token is one piece of a document. Only the members that its kind has are meaningful.
type Token struct {
	Kind Kind
	// Name is a Start's. An Instruction has its target in Local.
	Name Name
	// Text is that of all but Start and End, with references replaced and \n for each line break.
	Text string
	// Attrs and Namespaces are a Start's, in the order written.
	Attrs      []Attr
	Namespaces []Namespace
}

// Error is a document that is ill-formed or past a limit.
type Error struct {
	// Line and Column count from 1, the column in characters.
	Line, Column int64
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// Scanner reads the tokens of a document. Reset makes it ready, and lets it be used again.
type Scanner struct {
	input
	token Token
	err   error

	open []element
	// empty says that the End of an empty-element tag is due.
	empty                 bool
	seenRoot, seenDoctype bool
	scope                 scope
	entities              entities
}

type element struct {
	// name is as it was written, and bindings how many the scope had before it.
	name     string
	bindings int
}

// errShort says that the chunk ends within the token, which is then read again from a longer one.
var errShort = errors.New("the chunk ends here")

// Reset starts on a document. Its size, or 0 if that is not known, spares a small one a large
// buffer. A nil reader lets go of the last document.
func (s *Scanner) Reset(in io.Reader, size int64) {
	clear(s.open[:cap(s.open)])
	clear(s.token.Attrs[:cap(s.token.Attrs)])
	*s = Scanner{input: input{in: in, size: size}, open: s.open[:0], token: Token{Attrs: s.token.Attrs[:0]}}
}

// Depth returns how many elements are open.
func (s *Scanner) Depth() int { return len(s.open) }

// Next returns the next token, io.EOF after a whole document, an [*Error], or the reader's error.
// The token and its slices last until the next call. Its strings may be kept, though each
// keeps a chunk of input alive. The XML declaration, the DOCTYPE and the white space outside
// the root element are no tokens.
func (s *Scanner) Next() (*Token, error) {
	if s.empty {
		s.empty = false
		s.closeElement()
		return &s.token, nil
	}
	for s.err == nil {
		if s.err = s.scan(); s.err == nil {
			return &s.token, nil
		}
		if errors.Is(s.err, errShort) {
			s.err = s.more()
		}
	}
	return nil, s.err
}

// more lengthens the chunk, or says why the document cannot go on.
func (s *Scanner) more() error {
	switch {
	case !s.ended:
		return s.fill()
	case s.fault != nil:
		return s.fault
	case s.pos < len(s.chunk) && s.chunk[s.pos] == '<':
		return s.errorAt(s.pos, "the content ends within %.20q", s.chunk[s.pos:])
	case len(s.open) > 0:
		return s.errorAt(len(s.chunk), "the content ends before <%.100s> is closed", s.open[len(s.open)-1].name)
	case !s.seenRoot:
		return s.errorAt(len(s.chunk), "the content has no XML element")
	}
	return io.EOF
}

// scan reads a token. It moves past nothing that it has not read whole.
func (s *Scanner) scan() error {
	for {
		if len(s.open) == 0 {
			if s.pos = skipSpace(s.chunk, s.pos); s.pos < len(s.chunk) && s.chunk[s.pos] != '<' {
				return s.errorAt(s.pos, "the text %.20q is outside the root element", s.chunk[s.pos:])
			}
		}
		rest := s.chunk[s.pos:]
		switch {
		case len(rest) < 2:
			return errShort
		case rest[0] != '<':
			return s.text()
		case rest[1] == '/':
			return s.endTag()
		case rest[1] != '!' && rest[1] != '?':
			return s.startTag()
		case rest[1] == '?':
			return s.instruction()
		case strings.HasPrefix(rest, "<!--"):
			return s.comment()
		case len(rest) < len(cdataStart):
			return errShort
		case strings.HasPrefix(rest, cdataStart) && len(s.open) > 0:
			return s.cdata()
		case !strings.HasPrefix(rest, doctypeStart) || s.seenRoot || s.seenDoctype:
			return s.errorAt(s.pos, "%.9q cannot stand here", rest)
		}
		if err := s.doctype(); err != nil {
			return err
		}
	}
}

const cdataStart, doctypeStart = "<![CDATA[", "<!DOCTYPE"

func (s *Scanner) plainTextEnd() int {
	chunk, end := s.chunk, s.pos
	for end < len(chunk) && classes[chunk[end]]&endsPlainText == 0 {
		end++
	}
	return end
}

func (s *Scanner) text() (err error) {
	chunk, end := s.chunk, s.plainTextEnd()
	text := chunk[s.pos:end]
	if end == len(chunk) || chunk[end] != '<' {
		n := strings.IndexByte(chunk[end:], '<')
		if n < 0 {
			return errShort
		}
		end += n
		if at := strings.Index(chunk[s.pos:end], "]]>"); at >= 0 {
			return s.errorAt(s.pos+at, `"]]>" must be written as "]]&gt;"`)
		}
		if text, err = s.unescape(s.pos, end, false); err != nil {
			return err
		}
	}
	s.token.Kind, s.token.Text, s.pos = Text, text, end
	return nil
}

func (s *Scanner) cdata() error {
	text, _, found := strings.Cut(s.chunk[s.pos+len(cdataStart):], "]]>")
	if !found {
		return errShort
	}
	s.token.Kind, s.token.Text = CDATA, text
	s.pos += len(cdataStart) + len(text) + len("]]>")
	return nil
}

func (s *Scanner) comment() error {
	end, err := s.commentEnd(s.pos)
	if err == nil {
		s.token.Kind, s.token.Text, s.pos = Comment, s.chunk[s.pos+len("<!--"):end-len("-->")], end
	}
	return err
}

func (s *Scanner) commentEnd(start int) (int, error) {
	text, after, _ := strings.Cut(s.chunk[start+len("<!--"):], "--")
	end := start + len("<!--") + len(text)
	switch {
	case after == "":
		return 0, errShort
	case after[0] != '>':
		return 0, s.errorAt(end, `a comment cannot have "--" in it`)
	}
	return end + len("-->"), nil
}

func (s *Scanner) instruction() error {
	start := s.pos + len("<?")
	body, _, found := strings.Cut(s.chunk[start:], "?>")
	if !found {
		return errShort
	}
	end, _ := nameEnd(body, 0)
	text := body[skipSpace(body, end):]
	switch {
	case end == 0 || text != "" && len(text) == len(body)-end:
		return s.errorAt(start+end, "a processing instruction must start with a name and a space")
	case strings.EqualFold(body[:end], "xml"):
		return s.errorAt(s.pos, `an XML declaration must be the very start of the content, and have a form such as <?xml version="1.0" encoding="UTF-8"?>`)
	}
	s.token.Kind, s.token.Name, s.token.Text = Instruction, Name{Local: body[:end]}, text
	s.pos = start + len(body) + len("?>")
	return nil
}
