//go:build compat

package wholeflows

import (
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"testing"

	"runnel.example/runnel/internal/peer/nifi"
)

type (
	object = nifi.Object
	props  = map[string]string
)

// canvas is a process group in NiFi. Its methods make the REST calls that NiFi's UI makes.
type canvas struct {
	*drawing
	id     string
	placed int
}

// drawing is what the groups of one flow share.
type drawing struct {
	t          *testing.T
	client     *nifi.Client
	context    string
	processors []*node
}

// node is an end of a connection.
type node struct {
	id, group, kind string
	unconnected     []string // relationships
}

func (c *canvas) create(collection string, component object) nifi.Entity {
	c.t.Helper()
	if collection != "connections" && collection != "controller-services" {
		component["position"] = object{"x": c.placed % 3 * 500, "y": c.placed / 3 * 250}
		c.placed++
	}
	entity, err := c.client.Create(c.t.Context(), "/process-groups/"+c.id+"/"+collection, component)
	must(c.t, err)
	return entity
}

func (c *canvas) update(path string, fields object) nifi.Entity {
	c.t.Helper()
	entity, err := c.client.Update(c.t.Context(), path, fields)
	must(c.t, err)
	return entity
}

func (c *canvas) group(name string, settings object) *canvas {
	id := c.create("process-groups", object{"name": name}).ID
	fields := object{"parameterContext": object{"id": c.context}}
	maps.Copy(fields, settings)
	c.update("/process-groups/"+id, fields)
	return &canvas{drawing: c.drawing, id: id}
}

func (c *canvas) processor(typ, name string, properties props, settings ...object) *node {
	family := "standard"
	if typ == "UpdateAttribute" {
		family = "attributes"
	}
	id := c.create("processors", object{"type": "org.apache.nifi.processors." + family + "." + typ}).ID
	config := object{"properties": properties}
	for _, s := range settings {
		maps.Copy(config, s)
	}
	n := &node{id: id, group: c.id, kind: "PROCESSOR"}
	for _, r := range c.update("/processors/"+id, object{"name": name, "config": config}).Component["relationships"].([]any) {
		n.unconnected = append(n.unconnected, r.(object)["name"].(string))
	}
	c.processors = append(c.processors, n)
	return n
}

func (c *canvas) service(typ, name string, properties props) string {
	id := c.create("controller-services", object{"type": typ}).ID
	c.update("/controller-services/"+id, object{"name": name, "properties": properties})
	return id
}

func (c *canvas) input(name string) *node {
	return &node{id: c.create("input-ports", object{"name": name}).ID, group: c.id, kind: "INPUT_PORT"}
}

func (c *canvas) output(name string) *node {
	return &node{id: c.create("output-ports", object{"name": name}).ID, group: c.id, kind: "OUTPUT_PORT"}
}

func (c *canvas) failurePort(name string) *node {
	port := c.output(name)
	c.update("/output-ports/"+port.id, object{"portFunction": "FAILURE"})
	return port
}

func (c *canvas) funnel() *node {
	return &node{id: c.create("funnels", object{}).ID, group: c.id, kind: "FUNNEL"}
}

func (c *canvas) label(text string) { c.create("labels", object{"label": text}) }

func (c *canvas) connect(from, to *node, relationships ...string) {
	c.connectWith(nil, from, to, relationships...)
}

func (c *canvas) connectWith(settings object, from, to *node, relationships ...string) {
	end := func(n *node) object { return object{"id": n.id, "groupId": n.group, "type": n.kind} }
	connection := object{"source": end(from), "destination": end(to), "selectedRelationships": relationships}
	maps.Copy(connection, settings)
	c.create("connections", connection)
	from.unconnected = slices.DeleteFunc(from.unconnected, func(r string) bool { return slices.Contains(relationships, r) })
}

// chain connects each node to the next, a processor by its success relationship.
func (c *canvas) chain(nodes ...*node) {
	for i, from := range nodes[:len(nodes)-1] {
		if from.kind == "PROCESSOR" {
			c.connect(from, nodes[i+1], "success")
		} else {
			c.connect(from, nodes[i+1])
		}
	}
}

// terminateRest terminates every relationship that has no connection.
func (c *canvas) terminateRest() {
	for _, p := range c.processors {
		if len(p.unconnected) > 0 {
			c.update("/processors/"+p.id, object{"config": object{"autoTerminatedRelationships": p.unconnected}})
		}
	}
}

func prioritized(by string) object {
	return object{"prioritizers": []string{"org.apache.nifi.prioritizer." + by + "Prioritizer"}}
}

// arrivals marks the connection after a flow's source, which tells when NiFi has taken all input.
func arrivals() object {
	settings := prioritized("FirstInFirstOut")
	settings["name"] = "arrivals"
	return settings
}

type rule struct{ name, condition, attribute, value string }

// rules gives UpdateAttribute advanced rules, in the form that its editor saves.
func rules(list ...rule) object {
	type saved struct {
		Attribute   string `xml:"actions>attribute"`
		ActionID    string `xml:"actions>id"`
		Value       string `xml:"actions>value"`
		Condition   string `xml:"conditions>expression"`
		ConditionID string `xml:"conditions>id"`
		ID          string `xml:"id"`
		Name        string `xml:"name"`
	}
	criteria := struct {
		XMLName xml.Name `xml:"criteria"`
		Policy  string   `xml:"flowFilePolicy"`
		Rules   []saved  `xml:"rules"`
	}{Policy: "USE_ORIGINAL"}
	for i, r := range list {
		criteria.Rules = append(criteria.Rules,
			saved{r.attribute, fmt.Sprint("action-", i), r.value, r.condition, fmt.Sprint("condition-", i), fmt.Sprint("rule-", i), r.name})
	}
	text, _ := xml.MarshalIndent(criteria, "", "    ") // strings always marshal
	return object{"annotationData": xml.Header + string(text)}
}

// write adds a PutFile for a folder below the output directory.
func (c *canvas) write(folder string) *node {
	return c.processor("PutFile", "Write "+folder, props{"Directory": "#{dir}/out/" + folder, "Permissions": "rw-r-----"})
}

func (c *canvas) rename(name, filename string) *node {
	return c.processor("UpdateAttribute", name, props{"filename": filename})
}

func (c *canvas) count(name, counter, delta string) *node {
	return c.processor("UpdateCounter", name, props{"Counter Name": counter, "Delta": delta})
}

// audit adds a group that writes all the attributes of each FlowFile to a file, so that
// they are compared too. It returns the group's input port.
func (c *canvas) audit(stage, filename string) *node {
	g := c.group("Audit "+stage, nil)
	in := g.input("in")
	g.chain(in,
		g.processor("AttributesToJSON", "List attributes", props{"Destination": "flowfile-content"}),
		g.rename("Name the record", filename+auditSuffix),
		g.write("audit/"+stage))
	return in
}
