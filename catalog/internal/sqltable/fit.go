package sqltable

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// BinaryFormat says how text spells the value of a binary column.
type BinaryFormat string

// The formats, by NiFi's names.
const (
	UTF8   BinaryFormat = "UTF-8"
	Hex    BinaryFormat = "Hexadecimal"
	Base64 BinaryFormat = "Base64"
)

// Fit returns a value in the form that the column takes, or says why it would be changed there.
// Lengths, ranges and the rounding to a declared scale are left to the database.
// Blank text is null, except in a column of text or bytes.
func (c *Column) Fit(v record.Value, binary BinaryFormat) (record.Value, error) {
	if v.IsNull() {
		return v, nil
	}
	return c.fit(v, c.Type, binary)
}

// Bind returns the driver's argument for what [Column.Fit] gave.
func (c *Column) Bind(v record.Value) (any, error) {
	if v.IsNull() && c.vendor == service.SQLServer && c.Type.Kind == record.KindBytes {
		return []byte(nil), nil // a plain null is sent as text, which a binary column refuses
	}
	return sqlbind.Value(c.vendor, v)
}

func (c *Column) fit(v record.Value, t *record.Type, binary BinaryFormat) (record.Value, error) {
	switch k := t.Kind; {
	case k == record.KindString:
		return c.fitText(v)
	case k.IsNumber():
		return c.fitNumber(v, k)
	case k == record.KindBoolean:
		return fitBoolean(v)
	case k.IsTemporal():
		return c.fitTemporal(v, t)
	case k == record.KindBytes:
		return fitBytes(v, binary)
	case v.Kind().IsText(): // the database's own spelling of an array
		return nullIfBlank(v), nil
	}
	return c.fitArray(v, t.Elem, binary)
}

func nullIfBlank(v record.Value) record.Value {
	if strings.TrimSpace(v.Text()) == "" {
		return record.Null()
	}
	return v
}

func convert(v record.Value, k record.Kind) (record.Value, error) {
	return record.Formats{}.Convert(v, k.Type())
}

// fitText also serves the types that a database reads from text, such as JSON and UUID.
func (c *Column) fitText(v record.Value) (record.Value, error) {
	switch k := v.Kind(); {
	case k.IsText() && c.vendor == service.PostgreSQL && (c.typeName == "UUID" || c.typeName == "JSON" || c.typeName == "JSONB"):
		return nullIfBlank(v), nil
	case k.IsText(), c.vendor == service.SQLite && (c.typeName == "" || c.typeName == "ANY"):
		return v, nil
	case k.IsTemporal():
		return record.String(strings.TrimSuffix(sqlrows.Text(v), ".0")), nil
	case k == record.KindBoolean && c.typeName == "BIT":
		return bit(v.Bool()), nil
	case k == record.KindBytes && c.typeName == "UUID":
		return convert(v, record.KindUUID)
	case k == record.KindRecord, k == record.KindMap, k == record.KindArray && (len(v.Array()) == 0 || v.Array()[0].Kind() != record.KindByte):
		text, valid := record.Formats{}.AppendJSON(nil, v)
		if !valid {
			return v, fmt.Errorf("the %s has text that is not UTF-8", k)
		}
		return record.String(string(text)), nil
	}
	return convert(v, record.KindString)
}

func bit(set bool) record.Value {
	if set {
		return record.Long(1)
	}
	return record.Long(0)
}

func (c *Column) fitNumber(v record.Value, k record.Kind) (record.Value, error) {
	switch own := v.Kind(); {
	case own.IsInteger() && k != record.KindFloat, own == k && k != record.KindFloat:
		return v, nil
	case own == record.KindBytes && c.typeName == "BIT":
		return v, nil
	case own == record.KindBoolean:
		return bit(v.Bool()), nil
	case own.IsTemporal() && k != record.KindLong:
		return v, fmt.Errorf("a %s is not a number", own)
	case k == record.KindDecimal && c.vendor == service.PostgreSQL && notFinite(v):
		return v, nil
	case k.IsInteger():
		k = record.KindLong
	}
	number, err := convert(v, k)
	if err != nil {
		// Several databases keep booleans in columns of numbers, and MySQL's BOOLEAN is a TINYINT.
		truth, notOne := convert(v, record.KindBoolean)
		if c.typeName == "TINYINT" {
			truth, notOne = fitBoolean(v)
		}
		if notOne == nil {
			return bit(truth.Bool()), nil
		}
	}
	if number.Kind() == record.KindFloat && c.vendor != service.PostgreSQL {
		// The column is compared as a double, so the key 0.1 has to be the double that the float 0.1 is.
		return record.Double(number.Float()), err
	}
	return number, err
}

func notFinite(v record.Value) bool {
	text := v.Text()
	return text == "NaN" || text == "Infinity" || text == "-Infinity" || math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)
}

func fitBoolean(v record.Value) (record.Value, error) {
	if v.Kind() == record.KindBoolean {
		return v, nil
	}
	if v.Kind().IsText() || v.Kind().IsInteger() {
		switch strings.ToLower(strings.TrimSpace(v.String())) {
		case "t", "yes", "y", "on", "1":
			return record.Bool(true), nil
		case "f", "no", "n", "off", "0":
			return record.Bool(false), nil
		}
	}
	return convert(v, record.KindBoolean)
}

func (c *Column) fitTemporal(v record.Value, t *record.Type) (record.Value, error) {
	if v.Kind().IsText() {
		text := strings.TrimSpace(v.Text())
		if c.readsAsMeant(text, t.Kind) {
			return record.String(text), nil
		}
		if v = sqlrows.Parse(text, t); v.Kind() == record.KindString {
			v = sqlrows.Parse(text, record.KindTimestamp.Type())
		}
		if v.Kind() == record.KindString && strings.Trim(strings.TrimPrefix(text, "-"), "0123456789.") != "" {
			return v, fmt.Errorf("%.100q is neither milliseconds since 1970 nor a %s as ISO 8601 spells it; give the reader its format", text, t.Kind)
		}
	}
	var formats record.Formats
	if v.IsLocal() || v.Kind() == record.KindDate || v.Kind() == record.KindTime {
		formats.Zone = time.UTC // whose clock skips nothing
	}
	return formats.Convert(v, t)
}

// readsAsMeant reports whether the database can be given text as it is. That is quicker for the
// usual spelling, and is the only way for what records have no value for.
func (c *Column) readsAsMeant(text string, k record.Kind) bool {
	only := func(text, characters string) bool { return strings.Trim(text, characters) == "" }
	if k == record.KindTime { // which may be 24:00:00, or on MySQL any length of time
		return (c.vendor == service.PostgreSQL || c.vendor == service.MySQL) && strings.Count(text, ":") == 2 && only(strings.TrimPrefix(text, "-"), "0123456789:.")
	}
	if c.vendor != service.PostgreSQL {
		return false
	}
	const day = len(time.DateOnly)
	switch {
	case text == "infinity", text == "-infinity":
		return true
	case len(text) < day || text[4] != '-' || text[7] != '-' || !only(strings.TrimSuffix(text, " BC"), "0123456789-:. TZ+"):
		return false
	case k == record.KindDate:
		return len(text) == day || text[day:] == " BC"
	}
	return strings.ContainsAny(text[day:], "Z+-") == c.zoned
}

func fitBytes(v record.Value, format BinaryFormat) (record.Value, error) {
	if v.Kind() != record.KindString || format == UTF8 {
		return convert(v, record.KindBytes)
	}
	data, err := hex.DecodeString(v.Text())
	if format == Base64 {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(v.Text(), "="))
	}
	if err != nil {
		return v, fmt.Errorf("%.100q is not %s", v.Text(), format)
	}
	return record.Bytes(data), nil
}

func (c *Column) fitArray(v record.Value, elem *record.Type, binary BinaryFormat) (record.Value, error) {
	if v.Kind() != record.KindArray {
		return v, fmt.Errorf("a %s is not an array", v.Kind())
	}
	elements := make([]record.Value, len(v.Array()))
	for i, element := range v.Array() {
		var err error
		switch {
		case element.IsNull():
			elements[i] = element
		case element.Kind() == record.KindArray && elem.Kind != record.KindBytes: // a further dimension
			elements[i], err = c.fitArray(element, elem, binary)
		default:
			elements[i], err = c.fit(element, elem, binary)
		}
		if err != nil {
			return v, record.InField(fmt.Sprintf("[%d]", i), err)
		}
	}
	return record.Array(elements), nil
}
