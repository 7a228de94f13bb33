package flowjson_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowjson"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

func read(t *testing.T, text string) *flow.Document {
	t.Helper()
	d, err := flowjson.Read([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func contents(fields string) string { return `{"flowContents": {"name": "Root", ` + fields + `}}` }

func TestUnknownFields(t *testing.T) {
	d := read(t, contents(`"versionedFlowCoordinates": {"version": 3}, "processors": [{
		"identifier": "p", "name": "P", "type": "x.Y", "turbo": true, "off": false, "none": [],
		"bundle": {"checksum": "abc"}, "propertyDescriptors": {"a": {"hint": 1, "resourceDefinition": {"cardinality": "SINGLE"}}}}]`))
	if got, want := flow.UnknownFields(d.Get("p")), []string{"bundle/checksum", "propertyDescriptors/a/hint", "turbo"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := flow.UnknownFields(d.Root()); got != nil {
		t.Errorf("NiFi's own field is unknown: %q", got)
	}
}

func TestTwoImportsOfOneFlow(t *testing.T) {
	child := func(name string) string {
		return fmt.Sprintf(`{"identifier": %q, "name": %[1]q,
			"controllerServices": [{"identifier": "s", "name": "S", "type": "x.S"}],
			"inputPorts": [{"identifier": "in", "name": "in"}],
			"processors": [{"identifier": "p", "name": "P", "type": "x.P", "properties": {"service": "s"}}],
			"connections": [{"identifier": "c", "source": {"id": "in", "type": "INPUT_PORT"}, "destination": {"id": "p"}}]}`, name)
	}
	d := read(t, contents(`"funnels": [{"identifier": "f"}], "processGroups": [`+child("A")+`,`+child("B")+`],
		"connections": [{"identifier": "top", "source": {"id": "f"}, "destination": {"id": "in", "type": "INPUT_PORT", "groupId": "B"}}]`))
	for _, path := range []string{"funnel -> B/in", "A/in -> P", "B/in -> P"} {
		flowtest.Find[*flow.Connection](t, d, path)
	}
	if got := d.Service("B", "s"); got != flowtest.Find[*flow.Service](t, d, "B/S") {
		t.Errorf("B's reference leads to %v", got)
	}
	data, _, err := flowjson.Write(d, nil)
	if err != nil || strings.Count(string(data), `"identifier": "p"`) != 2 {
		t.Errorf("the identifiers are not written back: %s, %v", data, err)
	}
	if changes := flow.Diff(d, read(t, string(data)), nil); changes != nil {
		t.Error(changes)
	}
}

func TestStrategiesOfNiFi1AreWrittenForNiFi2(t *testing.T) {
	d := flowtest.YAML(t, `processors: {A: {strategy: EVENT_DRIVEN, concurrentTasks: 0}, B: {strategy: PRIMARY_NODE_ONLY}}`)
	data, _, err := flowjson.Write(d, nil)
	if err != nil || strings.Count(string(data), `"TIMER_DRIVEN"`) != 2 || strings.Count(string(data), `"PRIMARY"`) != 1 {
		t.Errorf("%s, %v", data, err)
	}
	if changes := flow.Diff(d, read(t, string(data)), nil); changes != nil {
		t.Error(changes)
	}
}

func TestEnvelopes(t *testing.T) {
	for _, text := range []string{
		`{"versionedFlowSnapshot": ` + contents(`"comments": ""`) + `}`,
		`{"header": {"dataModelVersion": "3"}, "content": {"flowSnapshot": ` + contents(`"comments": ""`) + `}}`,
		`{"header": {"dataModelVersion": "2"}, "content": {"componentType": "PROCESS_GROUP", "name": "Root"}}`,
	} {
		if got := read(t, text).Root().Name; got != "Root" {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestBadInput(t *testing.T) {
	const p = `{"identifier": "p", "name": "P", "type": "x.P"`
	for _, c := range [][2]string{
		{"{\n\"a\": 1,\n}", "line 3: not valid JSON: expected a name in double quotes, found '}'"},
		{"{\n\"flowContents\": {", "line 2: not valid JSON: expected a name in double quotes, but the content ends"},
		{"{}\n\n{}", "line 3: not valid JSON: a second value starts here"},
		{`[]`, `it has no "flowContents"`},
		{`{"rootGroup": {}}`, "flow.json is not supported"},
		{`{"flowContents": 3}`, `field "flowContents" must be an object`},
		{contents(`"processors": {}`), `group "Root": field "processors" must be an array`},
		{contents(`"processors": [{"name": "P"}]`), `group "Root": its processor "P" has no identifier`},
		{contents(`"processors": [{"identifier": "p", "name": "P"}]`), `processor "P": it has no type`},
		{contents(`"processors": [` + p + `, "retryCount": "x"}]`), `processor "P": field "retryCount": "x" is not a whole number`},
		{contents(`"processors": [` + p + `, "properties": {"a": {}}}]`), `field "properties/a" must be a single value`},
		{contents(`"processors": [` + p + `, "bulletinLevel": "LOUD"}]`), `"LOUD" is not one of TRACE`},
		{contents(`"processors": [` + p + `, "schedulingStrategy": "OFTEN"}]`), `"OFTEN" is not one of TIMER_DRIVEN`},
		{contents(`"processors": [` + p + `}, {"identifier": "p", "name": "Q"}]`), `processor "P": its id p is also the id of processor "Q"`},
		{
			contents(`"processors": [` + p + `}], "connections": [{"identifier": "c", "source": {"id": "p"}, "destination": {"id": "q", "name": "Q"}}]`),
			`connection "P -> q": its destination "Q" (id "q") is not in the flow`,
		},
		{
			contents(`"processors": [` + p + `}], "connections": [{"identifier": "c", "source": {"id": "p"}, "destination": {"id": "p"}}]`),
			"it names no relationship",
		},
		{contents(`"parameterContextName": "gone"`), `group "Root": the flow has no parameter context "gone"`},
		{`{"flowContents": {}, "parameterContexts": {"c": {"parameters": [{"name": "a"}, {"name": "a"}]}}}`, `two parameters named "a"`},
		{contents(`"deep": ` + strings.Repeat("[", 40) + strings.Repeat("]", 40)), `field "deep": it is nested more than 32 deep`},
		{contents(strings.Repeat(`"processGroups": [{"identifier": "g", `, 101) + `"name": "G"` + strings.Repeat("}]", 101)), "nested more than 100 deep"},
	} {
		if _, err := flowjson.Read([]byte(c[0])); !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%.200s\n got: %v\nwant: %s", c[0], err, c[1])
		}
	}
}
