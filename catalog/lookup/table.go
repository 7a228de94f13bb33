package lookup

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// KeyValues is the service SimpleKeyValueLookupService.
var KeyValues = component.Service(servicePackage+"SimpleKeyValueLookupService", "Looks up the properties that you add to it, by name.",
	func(s *component.Spec) service.StringFinder {
		pairs := component.DynamicProp(s, "Key", component.String, "The value for that key.").Environment()
		rows := table{}
		s.OnStart(func(context.Context) error {
			for _, pair := range pairs.All() {
				rows[pair.Name] = record.String(pair.Value.Get())
			}
			return nil
		})
		s.Tags("lookup", "enrich", "key", "value")
		s.Details(keyDetails)
		return stringTable(s, func() *table { return &rows })
	}).In(serviceBundle)

const (
	keyCoordinate = "key"
	keyDetails    = "A lookup needs the coordinate `key`, which is compared as text, and exactly. A date is spelled as in `2026-01-21`."
)

// table is all that a service can find.
type table map[string]record.Value

// tableFinder finds in the present version of a table.
type tableFinder struct{ current func() *table }

func (tableFinder) RequiredKeys() []string { return []string{keyCoordinate} }

func (t tableFinder) Find(_ context.Context, at service.Coordinates, _ expression.Attributes) (record.Value, error) {
	rows := *t.current()
	switch key := at.Get(keyCoordinate); {
	case key.IsNull():
		return record.Value{}, nil
	case key.Kind().IsNumber():
		var room [32]byte // so that no string is made
		return rows[string(appendNumber(room[:0], key))], nil
	default:
		return rows[keyText(key)], nil
	}
}

type (
	stringFinder struct{ tableFinder }
	recordFinder struct{ tableFinder }
)

func (stringFinder) FindsStrings() {}
func (recordFinder) FindsRecords() {}

func stringTable(s *component.Spec, current func() *table) service.StringFinder {
	s.Provides(service.LookupAPI, service.StringLookupAPI)
	return stringFinder{tableFinder{current}}
}

func appendNumber(dst []byte, v record.Value) []byte {
	if v.Kind().IsInteger() {
		return strconv.AppendInt(dst, v.Int(), 10)
	}
	return append(dst, v.String()...)
}

// keyText spells dates and times out, as a table or a URL would have them.
func keyText(v record.Value) string {
	if v.Kind().IsTemporal() {
		return new(recordpath.Evaluator).Spelled(v)
	}
	return v.String()
}

// decode returns a file as UTF-8, without a byte order mark.
func decode(data []byte, set *charset.Charset) ([]byte, error) {
	text, err := set.Decode(data)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not text in this Character Set; set that property to the file's, such as ISO-8859-1 or UTF-16")
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), nil
}
