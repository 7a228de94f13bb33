package server

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

type object = map[string]any

// mangler makes one call for a route: a likely one, so that it gets past the first
// checks, which is then spoiled in a place or two. It never asks for a start.
type mangler struct {
	*rand.Rand
	*control.Snapshot
	route *rest.Route
	// subject is the id in the path.
	subject string
}

func pick[T any](m *mangler, from ...T) T { return from[m.IntN(len(from))] }

// idOf returns the id of a component of some kinds, or of any kind.
func (m *mangler) idOf(kinds ...flow.Kind) string {
	var found []flow.Component
	for c := range m.Document.Components() {
		if len(kinds) == 0 || slices.Contains(kinds, c.Kind()) {
			found = append(found, c)
		}
	}
	if found == nil {
		return "1"
	}
	// The root's id is new in each run, so ids do not give a steady order.
	slices.SortFunc(found, func(a, b flow.Component) int {
		return strings.Compare(m.Document.Path(a.Info().ID), m.Document.Path(b.Info().ID))
	})
	return pick(m, found...).Info().ID
}

func (m *mangler) path() string {
	path := strings.Replace(m.route.Path, "/flowfile-queues/", "/connections/", 1)
	m.subject = pick(m, "1", m.idOf())
	for c := range m.Document.Components() {
		if strings.Contains(path, resource.Path(c.Kind())+"/{id}") {
			m.subject = m.idOf(c.Kind())
			break
		}
	}
	query := url.Values{}
	for _, q := range m.route.Queries {
		if m.IntN(3) == 0 {
			query.Set(q.Name, pick(m, "", "0", "1", "-1", "true", "(", "e", "root", "99999999999999999999", m.idOf()))
		}
	}
	return variable.ReplaceAllString(strings.Replace(m.route.Path, "{id}", m.subject, 1), pick(m, "1", "prometheus")) + "?" + query.Encode()
}

func (m *mangler) body(spoiled int) string {
	if m.route.In == nil {
		return ""
	}
	top := object{"": m.value("", m.route.In, 0)}
	for range spoiled {
		m.spoil(top, "")
	}
	text, _ := json.Marshal(top[""]) // it is made of plain values
	return string(text)
}

// usual are the fields without which a request is refused at once.
var usual = strings.Fields(`id revision version component request type name state source destination properties componentId
	configurationAnalysis parameter parameters parameterContext snippet parentGroupId processor flow fromTimestamp groupName
	flowSnapshot versionedFlowSnapshot processGroupRevision copyResponse referencingComponentRevisions selectedRelationships`)

func (m *mangler) value(name string, t reflect.Type, depth int) any {
	if t == reflect.TypeFor[json.RawMessage]() {
		return object{"flowContents": object{"identifier": "a", "name": "a", "funnels": []any{object{"identifier": "b"}}}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return m.value(name, t.Elem(), depth)
	case reflect.Struct:
		return m.fields(t, depth)
	case reflect.Map:
		return object{pick(m, "Log Level", "x", m.idOf(), m.idOf(flow.KindProcessor)): m.value("", t.Elem(), depth+1)}
	case reflect.Slice:
		return []any{m.value(name, t.Elem(), depth+1)}
	case reflect.String:
		return m.text(name)
	case reflect.Bool:
		return m.IntN(2) == 0 && !strings.HasPrefix(name, "start")
	}
	if name == "version" {
		return pick(m, 0, m.Revision(m.subject).Version)
	}
	return pick(m, 0, 1, 1, 2, -1, 1<<40)
}

func (m *mangler) fields(t reflect.Type, depth int) object {
	fields := object{}
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		creating := name == "id" && depth == 1 && m.route.Status == 201
		if name != "" && !creating && depth < 6 && (slices.Contains(usual, name) || m.IntN(2+t.NumField()/2) == 0) {
			fields[name] = m.value(name, f.Type, depth+1)
		}
	}
	return fields
}

func (m *mangler) text(name string) string {
	switch name {
	case "id", "componentId", "parentGroupId":
		return pick(m, m.subject, m.subject, m.subject, m.idOf())
	case "type":
		return pick(m, "PROCESSOR", "org.apache.nifi.processors.standard.LogAttribute", "org.apache.nifi.ssl.StandardSSLContextService")
	case "state":
		return pick(m, "STOPPED", "DISABLED")
	case "flow":
		return "processors: {A: {type: LogAttribute}}"
	case "fromTimestamp", "time", "startDate", "endDate":
		return "2027-01-31T14:05:09Z"
	case "selectedRelationships":
		return "success"
	}
	return pick(m, "x", "1 sec", "#{x}", "${", "\x00\n", m.idOf())
}

// spoil replaces or removes one value at or below a key.
func (m *mangler) spoil(in object, key string) {
	inner := in[key]
	list, isList := inner.([]any)
	if isList && len(list) > 0 {
		inner = list[0]
	}
	switch below, _ := inner.(object); {
	case len(below) > 0 && m.IntN(5) > 0:
		m.spoil(below, pick(m, slices.Sorted(maps.Keys(below))...))
	case m.IntN(4) == 0:
		delete(in, key)
	case isList:
		in[key] = pick[any](m, nil, []any{}, []any{nil}, []any{""}, []any{object{}}, "x")
	default:
		in[key] = pick[any](m, nil, nil, "", "", object{}, []any{}, 1.5, true)
	}
}
