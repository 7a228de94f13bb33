package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
)

// errUnrelated is for a value whose kind alone says why it does not convert.
var errUnrelated = errors.New("unrelated kinds")

// Convert returns a value as one of a type, or says why it cannot be one. Null and missing
// stay as they are, and blank text is null for all but text and bytes. A nested record
// gets the type's fields and no others. v is not changed, and may share memory with the result.
func (f Formats) Convert(v Value, t *Type) (Value, error) {
	if v.IsNull() || t == nil || v.kind == t.Kind && v.kind < KindRecord && v.kind != KindEnum {
		return v, nil
	}
	if v.kind == KindString {
		if out, ok := f.plainText(v.Text(), t.Kind); ok {
			return out, nil
		}
	}
	out, err := f.convert(v, t)
	if err == nil {
		return out, nil
	}
	switch _, located := errors.AsType[*FieldError](err); {
	case located:
		return out, err
	case errors.Is(err, errUnrelated):
		return v, fmt.Errorf("%s cannot be read as %s", describe(v), t)
	}
	return v, fmt.Errorf("%s cannot be read as %s: %w", describe(v), t, err)
}

func describe(v Value) string {
	switch {
	case v.kind >= KindBytes:
		return map[Kind]string{KindBytes: "a run of bytes", KindRecord: "a record", KindArray: "an array", KindMap: "a map"}[v.kind]
	case v.kind.IsText():
		return fmt.Sprintf("%.100q", v.Text())
	}
	return fmt.Sprintf("the %s %.100s", v.kind, v)
}

func (f Formats) convert(v Value, t *Type) (Value, error) {
	if v.kind.IsText() && (t.Kind < KindUUID || t.Kind == KindRecord || t.Kind > KindChoice) {
		if v = String(strings.TrimSpace(v.Text())); v.num == 0 {
			return Null(), nil
		}
	}
	switch k := t.Kind; {
	case k == KindBoolean:
		return toBool(v)
	case k.IsNumber():
		return f.toNumber(v, k)
	case k.IsTemporal():
		return f.toTemporal(v, k)
	case k.IsText():
		return f.toText(v, t)
	case k == KindBytes:
		return toBytes(v)
	case k == KindChoice:
		_, out, err := f.choose(v, t)
		return out, err
	case k == KindArray:
		return f.toArray(v, t.Elem)
	case k == KindMap:
		return f.toMap(v, t.Elem)
	}
	return f.toRecord(v, t.Schema)
}

func toBool(v Value) (Value, error) {
	if truth := strings.EqualFold(v.Text(), "true"); v.kind.IsText() && (truth || strings.EqualFold(v.Text(), "false")) {
		return Bool(truth), nil
	}
	return v, errUnrelated
}

func (f Formats) toText(v Value, t *Type) (Value, error) {
	if v.kind == KindArray && t.Kind == KindString && len(v.Array()) > 0 && v.Array()[0].kind == KindByte {
		if bytes, err := toBytes(v); err == nil {
			v = bytes
		}
	}
	text := f.Text(v)
	switch {
	case t.Kind == KindUUID && v.kind == KindBytes && len(text) == len(uuid.UUID{}):
		text = uuid.UUID([]byte(text)).String()
	case v.kind == KindBytes && !utf8.ValidString(text):
		return v, errors.New("they are not UTF-8")
	case t.Kind == KindUUID:
		id, err := uuid.Parse(text)
		if err != nil {
			return v, errUnrelated
		}
		if len(text) != len("00000000-0000-0000-0000-000000000000") || strings.ContainsAny(text, "ABCDEF") {
			text = id.String()
		}
	case t.Kind == KindChar && utf8.RuneCountInString(text) != 1:
		return v, errors.New("it is not one character")
	case t.Kind == KindEnum && !slices.Contains(t.Symbols, text):
		return v, fmt.Errorf("it is none of %.200s", strings.Join(t.Symbols, ", "))
	}
	return Textual(t.Kind, text), nil
}

func toBytes(v Value) (Value, error) {
	switch v.kind {
	case KindUUID:
		id, err := uuid.Parse(v.Text())
		return Bytes(id[:]), err
	case KindString, KindChar, KindEnum:
		return Textual(KindBytes, v.Text()), nil
	case KindArray:
		bytes := make([]byte, v.num)
		for i, element := range v.Array() {
			if !element.kind.IsInteger() || element.num < -128 || element.num > 255 {
				return v, fmt.Errorf("element %d is not a byte", i)
			}
			bytes[i] = byte(element.num)
		}
		return Bytes(bytes), nil
	}
	return v, errUnrelated
}
