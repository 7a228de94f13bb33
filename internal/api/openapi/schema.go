package openapi

import (
	"encoding"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// schemas describes Go types as encoding/json writes them.
type schemas struct {
	byName map[string]object
	names  map[reflect.Type]string
	// forReplies marks the fields that are always written as required.
	forReplies bool
}

const schemaPrefix = "#/components/schemas/"

func newSchemas() *schemas {
	return &schemas{byName: map[string]object{}, names: map[reflect.Type]string{}}
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func (s *schemas) of(t reflect.Type) object {
	switch {
	case t.Kind() == reflect.Pointer:
		return s.of(t.Elem())
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case implements[json.Marshaler](t) && t.Kind() != reflect.Map: // a map only orders its keys
		return object{}
	case implements[encoding.TextMarshaler](t):
		return object{"type": "string"}
	}
	switch t.Kind() {
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.String:
		return object{"type": "string"}
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint8, reflect.Uint16:
		return object{"type": "integer", "format": "int32"}
	case reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint32, reflect.Uint64:
		return object{"type": "integer", "format": "int64"}
	case reflect.Float32, reflect.Float64:
		return object{"type": "number"}
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 {
			return object{"type": "string", "contentEncoding": "base64"}
		}
		return object{"type": "array", "items": s.of(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": s.maybeNull(t.Elem())}
	case reflect.Struct:
		if t.Name() == "" {
			return s.ofStruct(t)
		}
		return object{"$ref": schemaPrefix + s.name(t)}
	}
	return object{}
}

// maybeNull is for a place where a nil pointer is written, as with a property that is unset.
func (s *schemas) maybeNull(t reflect.Type) object {
	if t.Kind() != reflect.Pointer {
		return s.of(t)
	}
	return object{"anyOf": []object{s.of(t), {"type": "null"}}}
}

// notOfName is the brackets and packages in the name of a generic type.
var notOfName = regexp.MustCompile(`[\w./-]*\.|\W`)

// name describes a struct once, and before its fields, which may lead back to it.
func (s *schemas) name(t reflect.Type) string {
	if name, known := s.names[t]; known {
		return name
	}
	plain := notOfName.ReplaceAllString(t.Name(), "")
	name := plain
	for i := 2; s.byName[name] != nil; i++ {
		name = plain + strconv.Itoa(i)
	}
	s.names[t], s.byName[name] = name, object{}
	s.byName[name] = s.ofStruct(t)
	return name
}

func (s *schemas) ofStruct(t reflect.Type) object {
	properties := object{}
	var always []string
	// Breadth first, since a field hides those of the same name that are embedded deeper.
	for queue := []reflect.Type{t}; len(queue) > 0; queue = queue[1:] {
		for field := range queue[0].Fields() {
			options := strings.Split(field.Tag.Get("json"), ",")
			name, inner := options[0], field.Type
			if inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			if field.Anonymous && name == "" && inner.Kind() == reflect.Struct {
				queue = append(queue, inner)
				continue
			}
			if name == "" {
				name = field.Name
			}
			switch {
			case name == "-" || !field.IsExported() || properties[name] != nil:
			case slices.Contains(options[1:], "string"):
				properties[name] = object{"type": "string"}
			case slices.Contains(options[1:], "omitempty") || slices.Contains(options[1:], "omitzero"):
				properties[name] = s.of(field.Type)
			default:
				properties[name], always = s.maybeNull(field.Type), append(always, name)
			}
		}
	}
	if s.forReplies {
		return object{"type": "object", "properties": properties, "required": always}
	}
	return object{"type": "object", "properties": properties}
}
