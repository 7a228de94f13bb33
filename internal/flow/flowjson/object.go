package flowjson

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/field"
)

// tree is a JSON object, as encoding/json decodes and encodes it.
type tree = map[string]any

// object reads one JSON object. Each getter removes its field, so that what is left at the end is
// exactly what the model does not hold. A null or missing field gives the zero value.
type object struct {
	fields tree
	// path leads to a nested object from the component, for messages.
	path string
	// fail reports a problem with the component being read.
	fail   func(message string)
	nested map[string]*object
}

func (o *object) take(name string) any {
	value := o.fields[name]
	delete(o.fields, name)
	return value
}

func (o *object) mistyped(name, want string) {
	o.fail(fmt.Sprintf("field %q must be %s", o.path+name, want))
}

// scalar gives a string, number or bool as text. NiFi, too, takes one for another.
func (o *object) scalar(name string, value any) (text string, ok bool) {
	switch v := value.(type) {
	case nil:
	case string:
		return v, true
	case json.Number:
		return v.String(), true
	case bool:
		return strconv.FormatBool(v), true
	default:
		o.mistyped(name, "a single value")
	}
	return "", false
}

func (o *object) optionalText(name string) *string {
	if text, ok := o.scalar(name, o.take(name)); ok {
		return &text
	}
	return nil
}

func (o *object) text(name string) string {
	text, _ := o.scalar(name, o.take(name))
	return text
}

func (o *object) list(name string) []any {
	value := o.take(name)
	items, ok := value.([]any)
	if !ok && value != nil {
		o.mistyped(name, "an array")
	}
	return items
}

func (o *object) wrap(name string, value any) *object {
	fields, ok := value.(tree)
	if !ok && value != nil {
		o.mistyped(name, "an object")
	}
	return &object{fields: fields, path: o.path + name + "/", fail: o.fail}
}

// detach takes a nested object whose leftovers are the caller's business.
func (o *object) detach(name string) *object { return o.wrap(name, o.take(name)) }

// child takes a nested object whose leftovers count as o's.
func (o *object) child(name string) *object {
	if o.nested == nil {
		o.nested = map[string]*object{}
	}
	if o.nested[name] == nil {
		o.nested[name] = o.detach(name)
	}
	return o.nested[name]
}

// objects takes an array of objects.
func (o *object) objects(name string) []*object {
	var items []*object
	for _, value := range o.list(name) {
		items = append(items, o.wrap(name, value))
	}
	return items
}

func (o *object) names() []string { return slices.Sorted(maps.Keys(o.fields)) }

func (o *object) point() flow.Point {
	var p struct {
		X float64 `nifi:"x"`
		Y float64 `nifi:"y"`
	}
	o.fill(&p)
	return flow.Point(p)
}

// fill sets the tagged fields of a struct. Those that o lacks keep their value.
func (o *object) fill(target any) {
	for f := range field.Each(target) {
		from, name := o, f.NiFi
		if outer, inner, ok := strings.Cut(name, "/"); ok {
			from, name = o.child(outer), inner
		}
		if name != "" {
			from.fillField(name, f)
		}
	}
}

func (o *object) fillField(name string, f field.Field) {
	if o.fields[name] == nil {
		o.take(name)
		return
	}
	switch f.Value().(type) {
	case []string:
		var items []string
		for _, value := range o.list(name) {
			// A port's or funnel's one relationship is written as "".
			if text, _ := o.scalar(name, value); text != "" {
				items = append(items, text)
			}
		}
		f.SetList(items)
	case map[string]string:
		from, entries := o.detach(name), map[string]string{}
		for _, key := range from.names() {
			entries[key] = from.text(key)
		}
		f.SetMap(entries)
	default:
		if err := f.SetText(o.text(name)); err != nil {
			o.fail(fmt.Sprintf("field %q: %v", o.path+name, err))
		}
	}
}

var (
	escapeName   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeName = strings.NewReplacer("~0", "~", "~1", "/")
)

// leftovers returns the fields that nobody took.
func (o *object) leftovers() flow.Extra {
	var extra flow.Extra
	for name, value := range o.fields {
		text, err := flow.ExtraValue(value)
		if err != nil {
			o.fail(fmt.Sprintf("field %q: %v", o.path+name, err))
		}
		extra = extra.With(escapeName.Replace(name), text)
	}
	for outer, child := range o.nested {
		for name, value := range child.leftovers() {
			extra = extra.With(outer+"/"+name, value)
		}
	}
	return extra
}
