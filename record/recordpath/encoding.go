package recordpath

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/digest"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record"
)

// bytesOf also takes an array of numbers, which is how JSON holds bytes.
func bytesOf(v record.Value) (string, error) {
	if v.Kind().IsText() {
		return v.Text(), nil
	}
	v, err := record.Formats{}.Convert(v, record.KindBytes.Type())
	return v.Text(), err
}

func toString(c *call) node {
	charset := lazily(c, 1, component.ParseCharset)
	return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		named, err := charset(e, at)
		if err != nil || v.Kind() != record.KindBytes && v.Kind() != record.KindArray {
			return record.String(e.Spelled(v)), err
		}
		data, err := bytesOf(v)
		text := data
		if named != nil && err == nil {
			text, err = named.NewDecoder().String(data)
		}
		// A decoder puts U+FFFD for what it cannot read. One that was really there is written back the same.
		valid := utf8.ValidString(text)
		if named != nil && strings.Contains(text, "\ufffd") {
			again, _ := named.NewEncoder().String(text)
			valid = again == data
		}
		if err == nil && !valid {
			err = errors.New("the bytes are not valid in the character set")
		}
		return record.String(text), err
	})
}

func toBytes(c *call) node {
	charset := lazily(c, 1, component.ParseCharset)
	return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		named, err := charset(e, at)
		if !v.Kind().IsText() {
			return v, notText(v)
		}
		data := v.Text()
		if named != nil {
			if data, err = named.NewEncoder().String(data); err != nil {
				err = fmt.Errorf("the character set cannot hold %.100q", v.Text())
			}
		}
		return record.Textual(record.KindBytes, data), err
	})
}

func notText(v record.Value) error {
	return fmt.Errorf("it takes text, and the value is of type %s", v.Kind())
}

// recode builds a function that gives text for text, and bytes for bytes.
func (c *call) recode(apply func(dst []byte, data string) ([]byte, error)) node {
	return c.each(func(e *Evaluator, _ scope, v record.Value) (record.Value, error) {
		data, err := bytesOf(v)
		if err != nil {
			return v, err
		}
		out, err := apply(e.scratch[:0], data)
		text := e.built(out)
		// Decoded data that is not UTF-8 would be destroyed as text.
		if !v.Kind().IsText() || !utf8.Valid(out) {
			return record.Textual(record.KindBytes, text.Text()), err
		}
		return text, err
	})
}

func base64Encode(c *call) node {
	return c.recode(func(dst []byte, data string) ([]byte, error) {
		if len(data) > MaxText/4*3 {
			return dst, errTooLarge
		}
		return base64.StdEncoding.AppendEncode(dst, []byte(data)), nil
	})
}

func base64Decode(c *call) node { return c.recode(javastring.DecodeBase64) }

func hash(c *call) node {
	algorithm := lazily(c, 1, digest.Find)
	return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		sum, err := algorithm(e, at)
		if sum == nil {
			return v, err
		}
		data := e.formats().AppendText(e.scratch[:0], v)
		return e.built(sum(data[:0], data)), nil
	})
}

func uuid5(c *call) node {
	namespace := lazily(c, 1, func(text string) (uuid.UUID, error) {
		id, err := uuid.Parse(text)
		if err != nil {
			return id, fmt.Errorf("the namespace %.100q is not a UUID", text)
		}
		return id, nil
	})
	return c.eachOrNull(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		if v.IsNull() {
			return record.String(uuid.NewSHA1(uuid.Nil, nil).String()), nil
		}
		id, err := namespace(e, at)
		return record.String(uuid.NewSHA1(id, []byte(e.Spelled(v))).String()), err
	})
}
