package xml

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/record"
)

// printer appends values to text as elements.
type printer struct {
	formats                       record.Formats
	wrapping, arrayTag            string
	pretty, keepNull, keepMissing bool
	// narrow is nil for UTF-8.
	narrow *repertoire

	text  []byte
	depth int
}

func (p *printer) open(name string) {
	if p.pretty && p.depth > 0 {
		p.newLine()
	}
	p.text = append(append(append(p.text, '<'), name...), '>')
	p.depth++
}

func (p *printer) close(name string, hasElements bool) {
	if p.depth--; p.pretty && hasElements {
		p.newLine()
	}
	p.text = append(append(append(p.text, '<', '/'), name...), '>')
}

func (p *printer) newLine() {
	p.text = append(p.text, '\n')
	for range p.depth {
		p.text = append(p.text, ' ', ' ')
	}
}

func (p *printer) fields(s *record.Schema, values []record.Value) error {
	for i, v := range values {
		if v.Kind() == record.KindMissing && !p.keepMissing {
			continue
		}
		if err := p.member(s.Fields[i].Name, v); err != nil {
			return err
		}
	}
	return nil
}

var errNameOutsideCharset = errors.New("the Character Set lacks a character of its name")

// member writes a field or an entry, whose name comes with the data.
func (p *printer) member(name string, v record.Value) (err error) {
	switch {
	case v.IsNull() && !p.keepNull:
		return nil
	case !xmltext.IsLocalName(name):
		err = errBadName
	case p.narrow != nil && strings.ContainsFunc(name, p.narrow.lacks):
		err = errNameOutsideCharset
	default:
		if err = p.value(name, v); err == nil {
			return nil
		}
	}
	return record.InField(name, err)
}

func (p *printer) value(name string, v record.Value) (err error) {
	switch k := v.Kind(); {
	case v.IsNull() && !p.keepNull:
		return nil
	case k >= record.KindBytes:
		return p.nested(name, v)
	case k.IsText():
		p.open(name)
		err = p.escape(v.Text())
	default:
		p.open(name)
		start := len(p.text)
		// A date's pattern may have any character in it.
		if p.text = p.formats.AppendText(p.text, v); k.IsTemporal() {
			if text := unsafe.String(unsafe.SliceData(p.text[start:]), len(p.text)-start); plainLength(text) < len(text) {
				text, p.text = strings.Clone(text), p.text[:start]
				err = p.escape(text)
			}
		}
	}
	p.close(name, false)
	return err
}

// nested writes what holds other values. If none of those is written, it counts as null.
func (p *printer) nested(name string, v record.Value) (err error) {
	outer := name
	if v.Kind() == record.KindArray || v.Kind() == record.KindBytes {
		switch p.wrapping {
		case tagAsWrapper:
			outer = p.arrayTag
		case tagForElements:
			name = p.arrayTag
		default:
			return p.elements(name, v)
		}
	}
	before := len(p.text)
	p.open(outer)
	inside := len(p.text)
	switch v.Kind() {
	case record.KindRecord:
		err = p.fields(v.Record().Schema, v.Record().Values)
	case record.KindMap:
		for i, entries := 0, v.Map(); err == nil && i < len(entries); i++ {
			err = p.member(entries[i].Key, entries[i].Value)
		}
	default:
		err = p.elements(name, v)
	}
	filled := len(p.text) > inside
	if p.close(outer, filled); !filled && !p.keepNull {
		p.text = p.text[:before]
	}
	return err
}

func (p *printer) elements(name string, v record.Value) error {
	for _, b := range []byte(v.Text()) {
		p.open(name)
		p.text = strconv.AppendInt(p.text, int64(int8(b)), 10)
		p.close(name, false)
	}
	for i, element := range v.Array() {
		if err := p.value(name, element); err != nil {
			return record.InField("["+strconv.Itoa(i)+"]", err)
		}
	}
	return nil
}

// A carriage return that is written as it is would be read as a line feed.
var references = [utf8.RuneSelf]string{'<': "&lt;", '>': "&gt;", '&': "&amp;", '\r': "&#xd;"}

var plain = func() (all [256]bool) {
	for c := range references {
		all[c] = references[c] == "" && (c >= ' ' || c == '\n' || c == '\t')
	}
	return all
}()

// plainLength returns how much of text is ASCII that is written as it is.
func plainLength(text string) (n int) {
	for n < len(text) && plain[text[n]] {
		n++
	}
	return n
}

func (p *printer) escape(text string) error {
	for checked := false; ; checked = true {
		n := plainLength(text)
		if p.text, text = append(p.text, text[:n]...), text[n:]; text == "" {
			return nil
		}
		if !checked {
			if _, err := xmltext.Forbidden(text); err != nil {
				return err
			}
		}
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r < utf8.RuneSelf:
			p.text = append(p.text, references[r]...)
		case p.narrow != nil && p.narrow.lacks(r):
			p.text = append(strconv.AppendInt(append(p.text, "&#x"...), int64(r), 16), ';')
		default:
			p.text = append(p.text, text[:size]...)
		}
		text = text[size:]
	}
}

// repertoire remembers which characters a character set has.
type repertoire struct {
	set     *charset.Charset
	lacking map[rune]bool
}

func (r *repertoire) lacks(c rune) bool {
	if c < utf8.RuneSelf {
		return false
	}
	lacking, known := r.lacking[c]
	if !known {
		if r.lacking == nil {
			r.lacking = map[rune]bool{}
		}
		_, err := io.WriteString(r.set.Writer(io.Discard), string(c))
		lacking = err != nil
		r.lacking[c] = lacking
	}
	return lacking
}
