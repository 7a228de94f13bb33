package jsonrecord

import (
	"errors"
	"fmt"
	"io"

	"runnel.example/runnel/record"
)

// walk is a stream's place among the arrays and objects that surround the records.
type walk struct {
	open []container
	// begun says that the innermost has had a value, so that a comma or its end is due.
	begun bool

	// field is the Starting Field Name, if there is one. fieldDepth is how deep it was found in
	// the present document; a field of that name at another depth is a different thing.
	field      string
	fieldDepth int
	// searched and found say that there was something to look in, and that it had the field.
	searched, found bool
}

type container struct {
	closer byte
	// ofRecords marks an array whose elements are records, or arrays of them.
	ofRecords bool
}

// seek moves to the brace of the next record, or returns io.EOF.
func (s *stream) seek() error {
	for {
		wanted, named, err := s.advance()
		if err != nil {
			return err
		}
		c := s.at(s.pos)
		if s.begun = true; named && (c == '{' || c == '[' || c == 'n') {
			if s.found, wanted = true, c != 'n'; wanted {
				s.fieldDepth = len(s.open)
			}
		}
		switch {
		case c == '{' && wanted:
			return nil
		case c != '{' && c != '[':
			err = s.passScalar(wanted || len(s.open) == 0)
		case len(s.open) >= record.MaxDepth:
			err = s.malformed(s.pos, errTooDeep)
		default:
			s.open = append(s.open, container{c + '}' - '{', wanted})
			s.pos, s.begun, s.searched = s.pos+1, false, s.searched || c == '{'
		}
		if err != nil {
			return err
		}
	}
}

// advance moves to the next value. That is wanted if its place makes it a record or an array of
// them, and named if it is that of the starting field.
func (s *stream) advance() (wanted, named bool, err error) {
	for {
		c, err := s.peek()
		if err != nil {
			return false, false, err
		}
		if len(s.open) == 0 {
			s.fieldDepth = 0
			return s.field == "", false, s.checkEnd()
		}
		in := s.open[len(s.open)-1]
		switch {
		case c == in.closer:
			s.pos, s.open, s.begun = s.pos+1, s.open[:len(s.open)-1], true
			continue
		case s.begun && c != ',':
			return false, false, s.take(func(i int) int { return s.expected(i, "',' or '"+string(in.closer)+"'") })
		case s.begun:
			s.pos++
			_, err = s.peek()
		}
		if err == nil && in.closer == '}' {
			named, err = s.passName()
		}
		return in.ofRecords, named, err
	}
}

func (s *stream) checkEnd() error {
	switch {
	case s.pos < len(s.text):
		return nil
	case s.searched && !s.found:
		return &record.Malformed{Err: fmt.Errorf("no field %q holds an array or an object: check Starting Field Name", s.field)}
	}
	return io.EOF
}

func (s *stream) passName() (isField bool, err error) {
	err = s.take(func(start int) int {
		name, end := s.name(start)
		isField = name == s.field && (s.fieldDepth == 0 || s.fieldDepth == len(s.open))
		return end
	})
	if err == nil {
		_, err = s.peek()
	}
	return isField, err
}

// passScalar passes a value that is no array or object, and refuses it if it stands for a record.
func (s *stream) passScalar(refuse bool) error {
	err := s.take(func(start int) int {
		if c := s.at(start); refuse && len(s.open) == 0 && (c == '-' || c-'0' <= 9) {
			return s.expected(start, "an object or an array of objects")
		}
		end := s.skip(start, 0)
		switch {
		case end != failed && refuse:
			return s.fail(start, fmt.Errorf("a record must be an object, and this is %.40s", s.text[start:end]))
		case end == failed && len(s.open) == 0 && s.failedAt == start:
			return s.expected(start, "an object or an array of objects")
		}
		return end
	})
	if bad, ok := errors.AsType[*record.Malformed](err); ok && refuse {
		bad.Record = s.count + 1
	}
	return err
}
