package sqlbind

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// jdbcType returns the kind of a java.sql.Types code, and the cast that tells PostgreSQL of it.
// What has none takes the type that its place in the statement asks for.
func jdbcType(code int) (kind record.Kind, cast string) {
	switch code {
	case -7, 16: // BIT, BOOLEAN
		return record.KindBoolean, "::bool"
	case -6:
		return record.KindByte, "::int2"
	case 5:
		return record.KindShort, "::int2"
	case 4:
		return record.KindInt, "::int4"
	case -5:
		return record.KindLong, "::int8"
	case 7:
		return record.KindFloat, "::float4"
	case 6, 8: // FLOAT, DOUBLE
		return record.KindDouble, "::float8"
	case 2, 3: // NUMERIC, DECIMAL
		return record.KindDecimal, "::numeric"
	case 91:
		return record.KindDate, ""
	case 92:
		return record.KindTime, ""
	case 93:
		return record.KindTimestamp, ""
	case -2, -3, -4, 2004: // BINARY, VARBINARY, LONGVARBINARY, BLOB
		return record.KindBytes, "::bytea"
	}
	return record.KindString, ""
}

// Statement returns a statement as its driver takes it, and the values that the attributes
// sql.args.N.type, .value and .format give its placeholders. attributes may be nil.
func Statement(vendor service.Vendor, sql string, attributes expression.Attributes) (text string, args []any, err error) {
	text, count := rewrite(vendor, unescapeCall(vendor, sql), func(n int) string {
		if err != nil {
			return ""
		}
		var arg any
		var cast string
		arg, cast, err = argument(vendor, attributes, n)
		args = append(args, arg)
		return Placeholder(vendor, n) + cast
	})
	if _, spare := lookup(attributes, count+1, "type"); spare && err == nil && count > 0 {
		err = fmt.Errorf("there is an attribute sql.args.%d.type, and the statement has only %d placeholders", count+1, count)
	}
	return text, args, err
}

// unescapeCall spells JDBC's {call name(arguments)} as a vendor does.
func unescapeCall(vendor service.Vendor, sql string) string {
	inner, opened := strings.CutPrefix(strings.TrimSpace(sql), "{")
	inner, closed := strings.CutSuffix(strings.TrimSpace(inner), "}")
	if !opened || !closed || len(inner) < 5 || !strings.EqualFold(inner[:4], "call") || isWord(inner[4]) {
		return sql
	}
	name, arguments, _ := strings.Cut(strings.TrimSpace(inner[4:]), "(")
	arguments = strings.TrimSuffix(arguments, ")")
	switch vendor {
	case service.PostgreSQL:
		return "SELECT * FROM " + name + "(" + arguments + ")"
	case service.SQLServer:
		return "EXEC " + name + " " + arguments
	case service.Oracle:
		return "BEGIN " + name + "(" + arguments + "); END;"
	}
	return "CALL " + name + "(" + arguments + ")"
}

func lookup(attributes expression.Attributes, n int, part string) (string, bool) {
	if attributes == nil {
		return "", false
	}
	return attributes.Lookup("sql.args." + strconv.Itoa(n) + "." + part)
}

// argument never quotes a value in an error, since it may be sensitive.
func argument(vendor service.Vendor, attributes expression.Attributes, n int) (arg any, cast string, err error) {
	codeText, typed := lookup(attributes, n, "type")
	code, err := strconv.Atoi(codeText)
	if !typed {
		return nil, "", fmt.Errorf("placeholder %d has no attribute sql.args.%[1]d.type", n)
	} else if err != nil {
		return nil, "", fmt.Errorf("sql.args.%d.type is %.40q, and must be the number of a JDBC type", n, codeText)
	}
	kind, cast := jdbcType(code)
	if vendor != service.PostgreSQL {
		cast = ""
	}
	text, given := lookup(attributes, n, "value")
	if !given && kind == record.KindBytes && vendor == service.SQLServer {
		return []byte(nil), "", nil // a plain null is sent as text, which a binary column refuses
	} else if !given {
		return nil, cast, nil
	}
	format, _ := lookup(attributes, n, "format")
	value, err := parse(kind, text, format)
	if err == nil {
		arg, err = Value(vendor, value)
	}
	if err != nil {
		return nil, "", fmt.Errorf("sql.args.%d.value cannot be read as %s: %w", n, kind, err)
	}
	return arg, cast, nil
}

func parse(kind record.Kind, text, format string) (record.Value, error) {
	switch {
	case kind == record.KindString:
		return record.String(text), nil
	case kind == record.KindBoolean:
		truth, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			err = errors.New("it is none of true, false, t, f, 1 and 0")
		}
		return record.Bool(truth), err
	case kind == record.KindBytes:
		return parseBytes(text, format)
	case kind.IsTemporal():
		return parseTemporal(kind, text, format)
	}
	value, err := record.Formats{}.Convert(record.String(text), kind.Type())
	if err != nil || value.IsNull() {
		return value, errors.New("it is not a number of that type")
	}
	return value, nil
}

func parseBytes(text, format string) (record.Value, error) {
	var data []byte
	var err error
	switch format {
	case "", "ascii":
		data = []byte(text)
	case "hex":
		data, err = hex.DecodeString(text)
	case "base64":
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	default:
		return record.Value{}, fmt.Errorf("the format %.40q is none of ascii, hex and base64", format)
	}
	if err != nil {
		return record.Value{}, errors.New("it is not " + format)
	}
	return record.Bytes(data), nil
}
