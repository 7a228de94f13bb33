package packing

import (
	"encoding/json"
	"reflect"
	"strings"
)

// sameAvroSchema reports whether two schemas differ at most in spelling and
// documentation. Avro's canonical form would not do: it drops logical types, so
// decimals of different scales would pass as the same.
func sameAvroSchema(a, b string) bool {
	if a == b {
		return true
	}
	var one, other any
	return json.Unmarshal([]byte(a), &one) == nil && json.Unmarshal([]byte(b), &other) == nil &&
		reflect.DeepEqual(normalSchema(one, ""), normalSchema(other, ""))
}

var avroPrimitives = map[string]bool{
	"null": true, "boolean": true, "int": true, "long": true, "float": true, "double": true, "bytes": true, "string": true,
}

func fullName(name, namespace string) string {
	if avroPrimitives[name] || namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

// normalSchema spells a parsed schema in one way, changing it in place.
func normalSchema(schema any, namespace string) any {
	switch schema := schema.(type) {
	case string:
		return fullName(schema, namespace)
	case []any:
		for i, branch := range schema {
			schema[i] = normalSchema(branch, namespace)
		}
	case map[string]any:
		if name, named := schema["name"].(string); named {
			if own, ok := schema["namespace"].(string); ok {
				namespace = own
			}
			name = fullName(name, namespace)
			schema["name"], namespace = name, name[:max(0, strings.LastIndexByte(name, '.'))]
			delete(schema, "namespace")
		}
		normalParts(schema, namespace, "items", "values")
		fields, _ := schema["fields"].([]any)
		for _, field := range fields {
			if field, ok := field.(map[string]any); ok {
				normalParts(field, namespace, "type")
			}
		}
		if len(schema) == 1 {
			return normalSchema(schema["type"], namespace)
		}
	}
	return schema
}

// normalParts drops what only documents an object, and rewrites the schemas under some of its keys.
func normalParts(object map[string]any, namespace string, keys ...string) {
	delete(object, "doc")
	delete(object, "aliases")
	for _, key := range keys {
		if part, ok := object[key]; ok {
			object[key] = normalSchema(part, namespace)
		}
	}
}
