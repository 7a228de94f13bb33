package openapi

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/api/rest"
)

// TypeScript declares the types of some routes. They describe replies, where a field is
// optional if it can be left out; a request may leave out any.
func TypeScript(routes []*rest.Route) string {
	types := newSchemas()
	types.forReplies = true
	typeOf := func(t reflect.Type, otherwise string) string {
		if t == nil {
			return otherwise
		}
		return typeScriptOf(types.of(t), "")
	}
	var out strings.Builder
	out.WriteString("// Made by `runnel openapi --typescript`.\n\nexport interface Routes {\n")
	for _, route := range routes {
		var queries []string
		for _, q := range route.Queries {
			queries = append(queries, q.Name)
		}
		fmt.Fprintf(&out, "  /** %s */\n  %q: { path: %s; query: %s; body: %s; reply: %s };\n", route.Summary, route.Method+" "+route.Path,
			oneOf(route.Variables), oneOf(queries), typeOf(route.In, "never"), typeOf(route.Out, "unknown"))
		for _, t := range route.Events {
			types.of(t)
		}
	}
	out.WriteString("}\n")
	for _, name := range slices.Sorted(maps.Keys(types.byName)) {
		fmt.Fprintf(&out, "\nexport type %s = %s;\n", name, typeScriptOf(types.byName[name], ""))
	}
	return out.String()
}

func oneOf(names []string) string {
	if names == nil {
		return "never"
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, " | ")
}

func typeScriptOf(schema object, indent string) string {
	if ref, ok := schema["$ref"].(string); ok {
		return strings.TrimPrefix(ref, schemaPrefix)
	}
	if choices, ok := schema["anyOf"].([]object); ok {
		return typeScriptOf(choices[0], indent) + " | null"
	}
	if items, ok := schema["items"].(object); ok {
		return typeScriptOf(items, indent) + "[]"
	}
	if values, ok := schema["additionalProperties"].(object); ok {
		return "Record<string, " + typeScriptOf(values, indent) + ">"
	}
	if fields, ok := schema["properties"].(object); ok {
		required, _ := schema["required"].([]string)
		text := "{\n"
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			mark := "?"
			if slices.Contains(required, name) {
				mark = ""
			}
			text += fmt.Sprintf("%s  %q%s: %s;\n", indent, name, mark, typeScriptOf(fields[name].(object), indent+"  "))
		}
		return text + indent + "}"
	}
	switch schema["type"] {
	case "integer", "number":
		return "number"
	case "string", "boolean":
		return schema["type"].(string)
	}
	return "unknown"
}
