package jolt

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/javanum"
	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

// Parse reads one JSON value, which may have comments as in Java. The result shares the text's
// memory. Of two members with one name, the last value counts.
func (w *Workspace) Parse(json string) (Value, error) {
	w.doc.MaxStringLength = w.MaxStringLength
	err := w.doc.ParseString(json)
	if err != nil && strings.Contains(json, "/") {
		err = w.doc.Parse(blankComments(json))
	}
	if err != nil {
		return Value{}, err
	}
	v := w.fromJSON(w.doc.Root(), &err)
	return v, err
}

// blankComments puts spaces in the place of comments, so that errors keep their lines and columns.
func blankComments(json string) []byte {
	out, inString := []byte(json), false
	for i := 0; i < len(json); i++ {
		length := 0
		switch rest := json[i:]; {
		case rest[0] == '"':
			inString = !inString
		case inString && rest[0] == '\\':
			i++
		case inString:
		case strings.HasPrefix(rest, "//"):
			if length = strings.IndexAny(rest, "\r\n"); length < 0 {
				length = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			inside, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				return out
			}
			length = len(inside) + len("/**/")
		}
		for j := range length {
			if out[i+j] != '\n' {
				out[i+j] = ' '
			}
		}
		i += max(length-1, 0)
	}
	return out
}

func (w *Workspace) fromJSON(v jsonpath.Value, failed *error) Value {
	switch v.Kind() {
	case jsonpath.String:
		return text(v.View())
	case jsonpath.Bool:
		return Value{scalar: record.Bool(v.View() == "true")}
	case jsonpath.Number:
		n, err := parseNumber(v.View())
		if err != nil {
			*failed = err
		}
		return n
	case jsonpath.Array:
		a := w.newBox(false, v.Len())
		for element := range v.Elements() {
			a.box.values = append(a.box.values, w.fromJSON(element, failed))
		}
		return a
	case jsonpath.Object:
		o := w.newBox(true, v.Len())
		for name, member := range v.Members() {
			*w.slot(o.box, name) = w.fromJSON(member, failed)
		}
		return o
	default:
		return null
	}
}

// parseNumber takes a number as jsonpath prints it. What a long or a double would change is held exactly.
func parseNumber(literal string) (Value, error) {
	const alwaysExact = 16 // characters, with the point
	if strings.IndexByte(literal, '.') < 0 && !strings.ContainsAny(literal, "eE") {
		if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
			return integer(n), nil
		}
		if len(literal) > record.MaxDigits {
			return Value{}, fmt.Errorf("a number has more than %d digits", record.MaxDigits)
		}
		return Value{scalar: record.Textual(record.KindBigInt, literal)}, nil
	}
	f, err := strconv.ParseFloat(literal, 64)
	if err == nil && (len(literal) <= alwaysExact && math.Abs(f) > 1e-300 || javanum.FormatDouble(f) == literal) {
		return double(f), nil
	}
	exact, err := record.ParseDecimal(literal)
	return Value{scalar: exact}, err
}

var errNotUTF8 = errors.New("a string in the result is not UTF-8")

// Print writes a document that came from JSON.
func (v Value) Print(p *jsontext.Printer) error {
	switch k := v.kind(); {
	case v.box != nil:
		return v.box.print(p)
	case k.IsText():
		if !p.String(v.scalar.Text()) {
			return errNotUTF8
		}
	case k == record.KindDouble && (math.IsNaN(v.scalar.Float()) || math.IsInf(v.scalar.Float(), 0)):
		p.String(v.asText())
	default:
		p.Out = v.appendText(p.Out)
	}
	return nil
}

func (b *box) print(p *jsontext.Printer) error {
	if b.object {
		p.OpenObject()
	} else {
		p.OpenArray()
	}
	for i := range b.values {
		if !b.object {
			p.Element(i == 0)
		} else if !p.Name(b.names[i], i == 0) {
			return errNotUTF8
		}
		if err := b.values[i].Print(p); err != nil {
			return err
		}
		if len(p.Out) > jsonpath.MaxSize {
			return fmt.Errorf("the result would have more than %d MB", jsonpath.MaxSize>>20)
		}
	}
	if b.object {
		p.CloseObject(len(b.values) == 0)
	} else {
		p.CloseArray()
	}
	return nil
}
