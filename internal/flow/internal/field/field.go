// Package field reaches the tagged settings of the model's structs, so that each setting is
// declared once for the JSON form, the YAML form and the diff.
//
// The tag key:"name,flags" names a setting for people, and nifi:"path,omitempty" in NiFi's JSON.
package field

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"runnel.example/runnel/internal/secret"
)

// Field is one setting of one struct. It holds text, a number, a bool, a secret.Value,
// a []string or a map[string]string.
type Field struct {
	Key, NiFi string
	// Canvas marks a setting that only affects drawing, and Identity one that is a further id.
	Canvas, Identity bool
	OmitEmpty        bool
	isSet            bool
	index            []int
	value            reflect.Value
}

var declared sync.Map // reflect.Type to []Field

// Of returns the tagged fields of the struct that pointer points to, in order of declaration.
func Of(pointer any) []Field { return slices.Collect(Each(pointer)) }

// Each is Of without the list, for the loops that a large file runs through most.
func Each(pointer any) iter.Seq[Field] {
	return func(yield func(Field) bool) {
		v := reflect.ValueOf(pointer).Elem()
		known, ok := declared.Load(v.Type())
		if !ok {
			known, _ = declared.LoadOrStore(v.Type(), declare(v.Type()))
		}
		fields, _ := known.([]Field)
		for _, f := range fields {
			if f.value = v.FieldByIndex(f.index); !yield(f) {
				return
			}
		}
	}
}

func declare(t reflect.Type) []Field {
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		key, flag, _ := strings.Cut(f.Tag.Get("key"), ",")
		nifi, omit := strings.CutSuffix(f.Tag.Get("nifi"), ",omitempty")
		if key != "" || nifi != "" {
			fields = append(fields, Field{
				Key: key, NiFi: nifi, OmitEmpty: omit, index: f.Index,
				Canvas: flag == "canvas", Identity: flag == "identity", isSet: flag == "set",
			})
		}
	}
	return fields
}

// Value returns the field's value.
func (f Field) Value() any { return f.value.Interface() }

// IsEmpty reports whether the field is zero or has no elements.
func (f Field) IsEmpty() bool {
	if kind := f.value.Kind(); kind == reflect.Slice || kind == reflect.Map {
		return f.value.Len() == 0
	}
	return f.value.IsZero()
}

// Equal reports whether two fields of one type hold the same.
func (f Field) Equal(other Field) bool {
	return f.IsEmpty() && other.IsEmpty() || reflect.DeepEqual(f.Value(), other.Value())
}

// Text returns a scalar field as SetText takes it, but for a secret, which is masked.
func (f Field) Text() string {
	if f.value.CanFloat() {
		return FormatNumber(f.value.Float())
	}
	return fmt.Sprint(f.Value())
}

// SetList sets a []string field, sorting it and dropping repeats if it is a set.
func (f Field) SetList(items []string) {
	if f.isSet {
		slices.Sort(items)
		items = slices.Compact(items)
	}
	f.value.Set(reflect.ValueOf(items))
}

// SetMap sets a map[string]string field.
func (f Field) SetMap(entries map[string]string) {
	if len(entries) > 0 {
		f.value.Set(reflect.ValueOf(entries))
	}
}

// SetText parses text into a scalar field.
func (f Field) SetText(text string) error {
	switch v := f.Value().(type) {
	case secret.Value:
		if text != "" {
			f.value.Set(reflect.ValueOf(secret.New(text)))
		}
	case interface{ Choices() []string }:
		if !slices.Contains(v.Choices(), strings.ToUpper(text)) {
			return fmt.Errorf("%q is not one of %s", text, strings.Join(v.Choices(), ", "))
		}
		f.value.SetString(strings.ToUpper(text))
	case bool:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return fmt.Errorf("%q is not true or false", text)
		}
		f.value.SetBool(strings.EqualFold(text, "true"))
	case int, int64:
		n, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, f.value.Type().Bits())
		if err != nil {
			return fmt.Errorf("%q is not a whole number", text)
		}
		f.value.SetInt(n)
	case float64:
		n, err := ParseNumber(text)
		f.value.SetFloat(n)
		return err
	default:
		f.value.SetString(text)
	}
	return nil
}

// ParseNumber parses a finite number.
func ParseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	if n == 0 {
		return 0, nil // not -0, which would compare equal and print differently
	}
	return n, nil
}

// FormatNumber is the shortest text that ParseNumber reads as n.
func FormatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
