package components_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

// object is JSON, written out so that the tests also check the names of fields.
type object = map[string]any

// client names components as the flow does.
type client struct{ *apitest.Server }

func serve(t *testing.T, yaml string) client { return serveWith(t, apitest.Setup{}, yaml) }

func serveWith(t *testing.T, setup apitest.Setup, yaml string) client {
	setup.Routes = append(setup.Routes, components.Register)
	c := client{setup.Start(t)}
	if yaml != "" {
		c.Load(yaml)
	}
	return c
}

func (c client) id(name string) string {
	c.Helper()
	switch {
	case name == "root":
		return c.Document().Root().ID
	case c.Document().Get(name) != nil:
		return name
	}
	return c.ID(name)
}

func (c client) path(name string) string {
	c.Helper()
	id := c.id(name)
	return "/nifi-api" + resource.Path(c.Document().Get(id).Kind()) + "/" + id
}

func (c client) version(name string) int64 {
	return c.Node.Control.Snapshot().Revision(c.id(name)).Version
}

func (c client) revision(name string) object { return object{"version": c.version(name)} }

func (c client) get(name string) apitest.Reply { return c.Do(http.MethodGet, c.path(name), nil) }

func (c client) create(group, members string, component object) apitest.Reply {
	return c.Do(http.MethodPost, c.path(group)+"/"+members, object{"revision": object{"version": 0}, "component": component})
}

func (c client) end(name string) object { return object{"id": c.id(name), "type": "PROCESSOR"} }

func (c client) connect(from, to string, relationships ...string) apitest.Reply {
	return c.create("root", "connections", object{"source": c.end(from), "destination": c.end(to), "selectedRelationships": relationships})
}

func (c client) update(name string, component object) apitest.Reply {
	component["id"] = c.id(name)
	return c.Do(http.MethodPut, c.path(name), object{"revision": c.revision(name), "component": component})
}

func (c client) remove(name string) apitest.Reply {
	return c.Do(http.MethodDelete, fmt.Sprintf("%s?version=%d", c.path(name), c.version(name)), nil)
}

func (c client) run(name, state string) apitest.Reply {
	return c.Do(http.MethodPut, c.path(name)+"/run-status", object{"revision": c.revision(name), "state": state})
}

func (c client) schedule(group, state string, listed ...string) apitest.Reply {
	body := object{"id": c.id(group), "state": state}
	if listed != nil {
		revisions := object{}
		for _, name := range listed {
			revisions[c.id(name)] = c.revision(name)
		}
		body["components"] = revisions
	}
	return c.Do(http.MethodPut, "/nifi-api/flow/process-groups/"+c.id(group), body)
}

func (c client) processor(name string) *wire.Processor {
	c.Helper()
	return apitest.As[wire.ProcessorEntity](c.get(name)).Component
}

func (c client) await(name, physicalState string) {
	c.Helper()
	c.Eventually(name+" to be "+physicalState, func() bool { return c.processor(name).PhysicalState == physicalState })
}

func (c client) awaitRest() {
	c.Helper()
	c.Eventually("all to stop", func() bool { return c.counts()[0] == 0 })
}

// counts gives, for the whole flow, those that are running, stopped, invalid and disabled.
func (c client) counts() [4]int {
	c.Helper()
	g := apitest.As[wire.ProcessGroupEntity](c.get("root"))
	return [4]int{g.RunningCount, g.StoppedCount, g.InvalidCount, g.DisabledCount}
}

func (c client) saved(name string) flow.State { return flow.StateOf(c.Document().Get(c.id(name))) }

func (c client) queued(connection string) int64 {
	size, _ := c.Node.Data.Queue(c.id(connection)).Size()
	return size.Count
}

func (c client) equal(got, want any) {
	c.Helper()
	if !reflect.DeepEqual(got, want) {
		c.Fatalf("got %+v, want %+v", got, want)
	}
}

// has fails unless some JSON has all the fields of want, at any depth.
func (c client) has(got any, want object) {
	c.Helper()
	for name, value := range want {
		field := got.(object)[name]
		if inner, ok := value.(object); ok {
			c.has(field, inner)
			continue
		}
		is, _ := json.Marshal(field)
		if should, _ := json.Marshal(value); string(is) != string(should) {
			c.Fatalf("%s is %s, want %s", name, is, should)
		}
	}
}

func (c client) shows(name string, want object) {
	c.Helper()
	c.has(apitest.As[object](c.get(name))["component"], want)
}

func created(r apitest.Reply) string { return apitest.As[wire.Entity](r.Want(http.StatusCreated)).ID }
