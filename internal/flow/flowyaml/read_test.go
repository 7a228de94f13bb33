package flowyaml_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowyaml"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

func TestScalarsStayAsTyped(t *testing.T) {
	typed := []string{"007", "no", "1.10", "0x1F", "1e3", "TRUE", "2026-01-02", "12:30:00", "1_000", "${a}", "a#{b}", ".inf"}
	text := "processors:\n  LogAttribute:\n    properties:\n      empty: ''\n      unset:\n      word: 'null'\n"
	for _, value := range typed {
		text += fmt.Sprintf("      %s: %s\n", value, value)
	}
	properties := flowtest.Find[*flow.Processor](t, flowtest.YAML(t, text), "LogAttribute").Properties
	want := map[string]string{"empty": "", "word": "null"}
	for _, value := range typed {
		want[value] = value
	}
	for name, value := range want {
		if got, isSet := properties.Get(name); got != value || !isSet {
			t.Errorf("%s: got %q, %v", name, got, isSet)
		}
	}
	if _, isSet := properties.Get("unset"); isSet {
		t.Error("a property with no value is set")
	}
}

func TestDefaultsAndReferences(t *testing.T) {
	d := flowtest.YAML(t, `
parameters: {url: "http://localhost"}
defaultBackPressureCount: 5
anchors:
  - &patient {retry: [Retry, Failure, Retry], retryCount: 3}
services: {TLS: {type: StandardSSLContextService}, Other: {type: StandardSSLContextService}}
processors:
  GenerateFlowFile: {to: Send}
  Nightly: {type: GenerateFlowFile, cron: "0 0 2 * * ?"}
groups:
  Send:
    lossTolerant: true
    services: {TLS: {type: StandardSSLContextService}}
    inputPorts: {in: {to: Near}}
    processors:
      Near: {<<: *patient, retryCount: 4, type: InvokeHTTP, properties: {SSL Context Service: TLS, Header: TLS}}
      Far: {type: InvokeHTTP, state: disabled, properties: {SSL Context Service: Other}}
    connections:
      - {from: Near, to: Far, prioritizers: PriorityAttributePrioritizer, expiration: 1 hour}
`)
	processor := func(path string) *flow.Processor { return flowtest.Find[*flow.Processor](t, d, path) }
	near, far, send := processor("Send/Near"), processor("Send/Far"), flowtest.Find[*flow.Group](t, d, "Send")
	c := flowtest.Find[*flow.Connection](t, d, "Send/Near -[success]-> Far")
	for i, pair := range [][2]any{
		{processor("GenerateFlowFile").Type, "org.apache.nifi.processors.standard.GenerateFlowFile"},
		{processor("GenerateFlowFile").Schedule, "1 min"},
		{processor("Nightly").Strategy, flow.CronDriven},
		{processor("Nightly").Schedule, "0 0 2 * * ?"},
		{*near.Properties["SSL Context Service"], flowtest.Find[*flow.Service](t, d, "Send/TLS").ID},
		{*far.Properties["SSL Context Service"], flowtest.Find[*flow.Service](t, d, "Other").ID},
		{*near.Properties["Header"], "TLS"},
		{near.RetryCount, 4},
		{slices.Equal(near.Retried, []string{"Failure", "Retry"}), true},
		{far.State, flow.Disabled},
		{send.ParameterContext, "Flow"},
		{send.LossTolerant, true},
		{c.BackPressureCount, int64(5)},
		{c.Expiration, "1 hour"},
		{c.Prioritizers[0], flow.PriorityAttribute},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%d: got %v, want %v", i, pair[0], pair[1])
		}
	}
}

func TestBadInput(t *testing.T) {
	const property = "processors:\n  P:\n    type: LogAttribute\n    properties:\n"
	bomb := "anchors:\n- &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("- &a%d [*a%d, *a%d]\n", i+1, i, i)
	}
	for _, c := range [][2]string{
		{"procesors: {}", `line 1: group "Flow": unknown key "procesors"; did you mean "processors"?`},
		{"processors:\n  P:\n    shedule: 1 sec", `line 3: processor "P": unknown key "shedule"; did you mean "schedule"?`},
		{"processors:\n  P:\n    to: Writer\n  Write:", `line 3: processor "P": there is no "Writer" in this group; did you mean "Write"?`},
		{"processors: {P: {to: Parse/inn}}\ngroups: {Parse: {inputPorts: [in]}}", `did you mean "Parse/in"?`},
		{"processors: {P: {to: G}}\ngroups: {G: {inputPorts: [a, b]}}", `"G" has 2 input ports; name one, as in "G/a"`},
		{"processors: {P: {to: G}}\ngroups: [G]", `"G" has no input port`},
		{"processors: {P: {to: G/Q}}\ngroups: {G: {processors: [Q]}}", `processor "G/Q", is in another group; only an input port of a child group`},
		{"processors: {P: {to: in}}\ninputPorts: [in]", `input port "in" cannot be the destination of a connection in its own group`},
		{"processors: {P: {to: {failure: }}}", `"failure" has no destination`},
		{"processors: {P: {to: [P, P]}}", `connection "P -[success]-> P": it is declared twice`},
		{"processors: {P: {id: x}, Q: {id: x}}", `processor "P": its id x is also the id of processor "Q"`},
		{"funnels: {F: {to: {success: F}}}", `this funnel has no relationship "success"`},
		{"funnels: [F]\nconnections: [{from: F, to: F, relationships: a}]", `its source is funnel "funnel", which has none`},
		{"funnels: [F]\nconnections: [{from: F, to: F, prioritizers: fifo}]", `there is no prioritizer "fifo"; the choices are FirstInFirstOutPrioritizer`},
		{"funnels: [F]\nconnections: [{form: F, to: F}]", `unknown key "form"; did you mean "from"?`},
		{"connections: [A -> B]", `a connection needs "from" and "to"`},
		{"processors:\n  P:\n  P:", `line 3: group "Flow": "P" is also on line 2`},
		{"processors: [P]\nfunnels: [P]", `"P" is already the key of a processor here`},
		{"processors:\n- name: P", `"processors" holds "NAME:" entries`},
		{"processors: {P: {concurrentTasks: many}}", `concurrentTasks: "many" is not a whole number`},
		{"processors: {P: {cron: a, schedule: b}}", `"cron" takes the place of "schedule"`},
		{"processors: {P: {position: [1]}}", `"position" needs two numbers`},
		{"lossTolerant: yes", `"yes" is not true or false`},
		{"processors: {A: {type: T, bulletinLevel: loud}}", `bulletinLevel: "loud" is not one of TRACE`},
		{"engine: fast", `engine: "fast" is not one of INHERITED, STANDARD, STATELESS`},
		{"engine: stateless\ngroups: {G: {engine: standard}}", `line 2: group "G": a group with the STANDARD engine cannot be inside`},
		{"parameterContext: prd\nparameterContexts: {prod: }", `no parameter context "prd"; did you mean "prod"?`},
		{"parameterContexts: {a: {inherits: b}, b: {inherits: a}}", "inherit in a cycle: a -> b -> a"},
		{"parameterContexts: {a: {inherits: b, parameters: {p: x}}, b: {parameters: {p: {sensitive: true}}}}", "only one of them is sensitive"},
		{"parameters: {p: {value: x, sensitve: true}}", `did you mean "sensitive"?`},
		{property + "      Dir: #{dir}\n      Next: x", `line 5: "Dir": YAML takes #{dir} for a comment; put the whole value in quotes`},
		{property + "      Dir: #{dir}/in", `line 5: "Dir": YAML takes #{dir} for a comment`},
		{property + "      Dir: #{dir}\n  Q:\n", `line 5: "Dir": YAML takes #{dir} for a comment`},
		{property + "      Dir: #{dir}\r\n\r\nname: x\r\n", `line 5: "Dir": YAML takes #{dir} for a comment`},
		{property + "      Dir:\n        #{dir}\n      Next: x", `line 6: YAML takes #{dir} for a comment`},
		{property + "      Text: Dear #{name}\n", `line 5: "Text": YAML takes #{name} for a comment`},
		{property + "      Text: {\"a\": 1}", `line 5: processor "P": YAML takes the value of "Text" for keys and values; put it in quotes`},
		{property + "      Text: {\"value\": 1}", `put it in quotes`},
		{property + "      Text: {}", `put it in quotes`},
		{property + "      Text: [a-z]", `"Text" must be a single value; quote`},
		{property + "      Text: !important news", `line 5: YAML takes a value that starts with ! for a tag`},
		{property + "      Text: ! news", `line 5: YAML takes a value that starts with ! for a tag`},
		{property + "      Text: &nbsp and more", `line 5: YAML takes &nbsp for an anchor, which nothing uses`},
		{property + "      Filter: *.txt", `not valid YAML`},
		{"name: a\n---\nname: b", "line 2: a second YAML document"},
		{"# nothing", "the file holds no flow"},
		{"just words", "this is not a flow"},
		{"anchors: &a [*a]", "the alias *a is inside its own anchor"},
		{bomb, "aliases expand to more than the limit of 16 MB"},
		{"groups: " + strings.Repeat("{g: {groups: ", 101) + strings.Repeat("}}", 101), "groups are nested more than 100 deep"},
		{"extra: {a: not json}", `"a" must name a field of NiFi's JSON`},
	} {
		if _, err := flowyaml.Read([]byte(c[0]), flowtest.Catalog); !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%.200s\n got: %v\nwant: %s", c[0], err, c[1])
		}
	}
}
