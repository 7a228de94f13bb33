// Package openapi describes a router's routes in OpenAPI 3.1. The schemas come from the
// wire types by reflection, so the file cannot differ from what is served.
package openapi

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/node"
)

// object is a JSON object. Its keys come out sorted, so the file is the same every time.
type object = map[string]any

const jsonType = "application/json"

// Register serves the description of all of r's routes, those added later too. It is
// made when it is first asked for.
func Register(r *rest.Router, n *node.Node) {
	described := sync.OnceValues(func() (json.RawMessage, error) { return Describe(r.Routes(), n.Version) })
	rest.Raw(r.Under(resource.Runnel), http.MethodGet, "/openapi.json", "Get this description of the API", func(c *rest.Call) error {
		if _, err := resource.Look(n, c); err != nil {
			return err
		}
		file, err := described()
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, file)
	}).Media("", jsonType)
}

// Describe returns the OpenAPI file of some routes.
func Describe(routes []*rest.Route, version string) ([]byte, error) {
	routes = slices.SortedFunc(slices.Values(routes), func(a, b *rest.Route) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
	types := newSchemas()
	paths := map[string]object{}
	// OpenAPI forbids paths that differ only in the names of their variables, so the first names them.
	first := map[string]*rest.Route{}
	ids := map[string]int{}
	for _, route := range routes {
		if first[shape(route)] == nil {
			first[shape(route)] = route
		}
		named := first[shape(route)]
		path := strings.ReplaceAll(named.Path, "...}", "}")
		if paths[path] == nil {
			paths[path] = object{}
		}
		op := operation(route, named.Variables, types)
		id := operationID(route.Method, path)
		if ids[id]++; ids[id] > 1 {
			id += strconv.Itoa(ids[id])
		}
		op["operationId"] = id
		paths[path][strings.ToLower(route.Method)] = op
	}
	return json.MarshalIndent(object{
		"openapi": "3.1.0",
		"info": object{
			"title": "Runnel", "version": cmp.Or(version, "devel"),
			"description": "Paths under " + resource.NiFi + " follow Apache NiFi " + plan.ReferenceVersion + ". Those under " + resource.Runnel +
				" are Runnel's own. One schema serves both a request and its reply, so no field is marked as required.",
		},
		// Relative to /runnel-api/openapi.json, which holds behind a proxy too.
		"servers":  []object{{"url": ".."}},
		"security": []object{{"bearer": []string{}}},
		"paths":    paths,
		"components": object{
			"schemas":         types.byName,
			"securitySchemes": object{"bearer": object{"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}},
			"responses": object{"Refusal": object{
				"description": "Why the call was refused: 400 for a malformed or stale request, 401 with no valid token, 403, 404, " +
					"409 for the wrong state, 413 or 429.",
				"content": object{"text/plain": object{"schema": object{"type": "string"}}},
			}},
		},
	}, "", "  ")
}

func shape(route *rest.Route) string {
	path := route.Path
	for _, name := range route.Variables {
		path = strings.Replace(path, "{"+name+"}", "{}", 1)
	}
	return path
}

func operation(route *rest.Route, variables []string, types *schemas) object {
	var parameters []object
	for _, name := range variables {
		parameters = append(parameters, object{"name": strings.TrimSuffix(name, "..."), "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	for _, q := range route.Queries {
		parameters = append(parameters, object{"name": q.Name, "in": "query", "description": q.Doc, "schema": object{"type": "string"}})
	}
	success := object{"description": http.StatusText(route.Status)}
	if content := content(route.Out, route.Gives, types); content != nil {
		success["content"] = content
	}
	if route.Events != nil {
		var data []object
		for _, t := range route.Events {
			data = append(data, types.of(t))
		}
		success["content"] = object{route.Gives: object{"schema": object{"anyOf": data}}}
	}
	op := object{
		"summary": route.Summary, "tags": []string{tag(route.Path)},
		"responses": object{strconv.Itoa(route.Status): success, "4XX": object{"$ref": "#/components/responses/Refusal"}},
	}
	if content := content(route.In, route.Takes, types); content != nil {
		op["requestBody"] = object{"content": content}
	}
	if parameters != nil {
		op["parameters"] = parameters
	}
	if route.IsPublic {
		op["security"] = []object{}
	}
	return op
}

// content returns nil for no body.
func content(t reflect.Type, media string, types *schemas) object {
	switch {
	case t != nil:
		return object{cmp.Or(media, jsonType): object{"schema": types.of(t)}}
	case media != "":
		return object{media: object{}}
	}
	return nil
}

// tag is the resource that a path is under.
func tag(path string) string {
	segments := strings.Split(path, "/")
	switch {
	case len(segments) < 3:
		return "server"
	case "/"+segments[1] == resource.Runnel:
		return "runnel"
	}
	return segments[2]
}

// operationID is such as getProcessorsByIdState.
func operationID(method, path string) string {
	path = strings.NewReplacer(resource.NiFi, "", resource.Runnel, "/runnel", "{", "by-").Replace(path)
	var id strings.Builder
	id.WriteString(strings.ToLower(method))
	for word := range strings.FieldsFuncSeq(path, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		id.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return id.String()
}
