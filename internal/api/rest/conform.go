package rest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/refusal"
)

// conform rewrites valid JSON to fit a type, as leniently as NiFi reads it: a number or a
// boolean may stand for its text, and the reverse. Scripts and templates lean on that.
// What cannot fit is refused by its path, and never by its value, which could be a secret.
func conform(body []byte, t reflect.Type) ([]byte, error) {
	c := conformer{body: body, tokens: json.NewDecoder(bytes.NewReader(body))}
	c.tokens.UseNumber()
	err := c.value(t)
	return append(c.out, body[c.copied:]...), err
}

type conformer struct {
	body   []byte
	tokens *json.Decoder
	path   []string
	// out stands for body[:copied].
	out    []byte
	copied int64
}

// value reads one value. A nil type takes any.
func (c *conformer) value(t reflect.Type) error {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == reflect.TypeFor[json.RawMessage]() || t != nil && t.Kind() == reflect.Interface {
		t = nil
	}
	start := c.tokens.InputOffset()
	token, err := c.tokens.Token()
	if err != nil {
		return err
	}
	if opening, ok := token.(json.Delim); ok {
		return c.members(t, opening == '{')
	}
	end := c.tokens.InputOffset()
	written := bytes.TrimLeft(c.body[start:end], ",: \t\r\n")
	if t == nil || fits(written, t) {
		return nil
	}
	other := strconv.Quote(string(written))
	if text, ok := token.(string); ok {
		other = strings.ToLower(text)
	}
	if isScalar := t.Kind() <= reflect.Float64 || t.Kind() == reflect.String; !isScalar || strings.TrimSpace(other) == "null" || !fits([]byte(other), t) {
		return c.refuse(t)
	}
	c.out = append(append(c.out, c.body[c.copied:end-int64(len(written))]...), other...)
	c.copied = end
	return nil
}

func fits(value []byte, t reflect.Type) bool {
	return json.Unmarshal(value, reflect.New(t).Interface()) == nil
}

// members reads the rest of an object or an array.
func (c *conformer) members(t reflect.Type, isObject bool) error {
	if t != nil && (isObject && shapeOf(t) != anObject || !isObject && shapeOf(t) != anArray) {
		return c.refuse(t)
	}
	for i := 0; c.tokens.More(); i++ {
		name := strconv.Itoa(i)
		if isObject {
			key, err := c.tokens.Token()
			if err != nil {
				return err
			}
			name = fmt.Sprint(key)
		}
		c.path = append(c.path, name)
		if err := c.value(memberType(t, name)); err != nil {
			return err
		}
		c.path = c.path[:len(c.path)-1]
	}
	_, err := c.tokens.Token()
	return err
}

func memberType(t reflect.Type, name string) reflect.Type {
	if t == nil {
		return nil
	}
	if t.Kind() != reflect.Struct {
		return t.Elem()
	}
	for _, field := range reflect.VisibleFields(t) {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && (tag != "" || !field.Anonymous) && strings.EqualFold(cmp.Or(tag, field.Name), name) {
			return field.Type
		}
	}
	return nil
}

const (
	anObject = "a JSON object"
	anArray  = "a JSON array"
)

func shapeOf(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String, t == reflect.TypeFor[[]byte]():
		return "text"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Float32, kind == reflect.Float64:
		return "a number"
	case kind == reflect.Slice, kind == reflect.Array:
		return anArray
	case kind == reflect.Struct, kind == reflect.Map:
		return anObject
	}
	return "a whole number within its range"
}

func (c *conformer) refuse(t reflect.Type) error {
	if len(c.path) == 0 {
		return refusal.Invalid.Errorf("the request must be %s", shapeOf(t))
	}
	return refusal.Invalid.Errorf("the field %.300q must be %s", strings.Join(c.path, "."), shapeOf(t))
}
