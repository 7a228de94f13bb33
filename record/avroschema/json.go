package avroschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/record"
)

// object is a JSON object that keeps its order. A value is one, a []any, a string, a json.Number, a bool or nil.
type object []member

type member struct {
	name  string
	value any
}

func (o object) get(name string) (any, bool) {
	for _, m := range slices.Backward(o) {
		if m.name == name {
			return m.value, true
		}
	}
	return nil, false
}

func (o object) text(name string) (string, bool) {
	value, _ := o.get(name)
	text, ok := value.(string)
	return text, ok
}

func (o object) integer(name string) (int, bool) {
	value, _ := o.get(name)
	number, _ := value.(json.Number)
	n, err := strconv.ParseInt(string(number), 10, 32)
	return int(n), err == nil
}

// texts returns a list of strings, which is empty if there is no such member.
func (o object) texts(name string) (texts []string, ok bool) {
	value, present := o.get(name)
	list, ok := value.([]any)
	for _, element := range list {
		text, isText := element.(string)
		texts, ok = append(texts, text), ok && isText
	}
	return texts, ok || !present
}

func (o object) only(names ...string) (kept object) {
	for _, name := range names {
		if value, ok := o.get(name); ok {
			kept = append(kept, member{name, value})
		}
	}
	return kept
}

func (o object) without(names ...string) object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return slices.Contains(names, m.name) })
}

func numberOf(n int64) json.Number { return json.Number(strconv.FormatInt(n, 10)) }

func listOf(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

var stringOrComment = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/`)

func parseJSON(text string) (any, error) {
	if text = strings.TrimPrefix(text, "\ufeff"); strings.Contains(text, "//") || strings.Contains(text, "/*") {
		text = stringOrComment.ReplaceAllStringFunc(text, func(found string) string {
			if found[0] == '"' {
				return found
			}
			return " " + strings.Repeat("\n", strings.Count(found, "\n"))
		})
	}
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	value, err := readJSON(d, 0)
	if errors.Is(err, io.EOF) {
		err = errors.New("it ends too soon")
	} else if err == nil && strings.TrimSpace(text[d.InputOffset():]) != "" {
		err = errors.New("more follows its end")
	}
	if err != nil {
		return nil, fmt.Errorf("line %d: it is not JSON: %w", 1+strings.Count(text[:d.InputOffset()], "\n"), err)
	}
	return value, nil
}

// maxNesting allows for a record, its list of fields, a field and a union at each level of the data.
const maxNesting = 4 * (record.MaxDepth + 1)

func readJSON(d *json.Decoder, depth int) (any, error) {
	token, err := d.Token()
	opening, nested := token.(json.Delim)
	if !nested {
		return token, err
	}
	if depth > maxNesting {
		return nil, fmt.Errorf("it nests more than %d deep", maxNesting)
	}
	members, elements := object{}, []any{}
	for d.More() {
		if opening == '{' {
			if token, err = d.Token(); err != nil {
				return nil, err
			}
		}
		value, err := readJSON(d, depth+1)
		if err != nil {
			return nil, err
		}
		if name, ok := token.(string); ok {
			members = append(members, member{name, value})
		} else {
			elements = append(elements, value)
		}
	}
	if _, err = d.Token(); opening == '{' {
		return members, err
	}
	return elements, err
}

func appendJSON(dst []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(dst, "null"...)
	case string:
		return appendQuoted(dst, value)
	case object:
		dst = append(dst, '{')
		for i, m := range value {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = appendJSON(append(appendQuoted(dst, m.name), ':'), m.value)
		}
		return append(dst, '}')
	case []any:
		dst = append(dst, '[')
		for i, element := range value {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = appendJSON(dst, element)
		}
		return append(dst, ']')
	}
	return fmt.Append(dst, value)
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(text) {
		if at := strings.IndexByte("\"\\\b\f\n\r\t", c); at >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[at])
		} else if c < ' ' {
			dst = fmt.Appendf(dst, `\u%04X`, c)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
