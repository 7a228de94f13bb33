package flow_test

import (
	"encoding/json"
	"strings"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

func TestDiff(t *testing.T) {
	for name, c := range map[string]struct{ a, b, want string }{
		"defaults and former names are no change": {
			`processors: {P: {type: GenerateFlowFile, properties: {Custom Text: x}, position: [5, 5]}}`,
			`processors: {P: {type: GenerateFlowFile, properties: {generate-ff-custom-text: x, Batch Size: 1}}}`,
			``,
		},
		"other ids match by path": {`
services: {TLS: {type: StandardSSLContextService}}
groups:
  G:
    funnels: {a: {to: Log}, b: {to: Log (2)}}
    processors:
      Call: {type: InvokeHTTP, properties: {SSL Context Service: TLS}, to: {Failure: a, Retry: b}}
      Log: {type: LogAttribute}
      Log (2): {name: Log, type: LogAttribute, properties: {Log Level: warn}}`, `
id: r
services: {TLS: {type: StandardSSLContextService, id: s}}
groups:
  G:
    id: g
    funnels: {x: {to: One}, y: {to: Two}}
    processors:
      Call: {type: InvokeHTTP, properties: {SSL Context Service: TLS}, to: {Failure: y, Retry: x}}
      One: {name: Log, type: LogAttribute, properties: {Log Level: warn}}
      Two: {name: Log, type: LogAttribute}`,
			``,
		},
		"added, removed and changed": {`
processors:
  Make: {type: GenerateFlowFile, to: Old}
  Old: {type: LogAttribute}`, `
processors:
  Make: {type: GenerateFlowFile, schedule: 5 sec, properties: {Batch Size: 9, Custom Text: ""}, to: New}
  New: {type: LogAttribute}`, `
~ processor "Make"
    property "Batch Size": "1" -> "9"
    property "Custom Text": unset -> ""
    schedule: "1 min" -> "5 sec"
+ connection "Make -[success]-> New"
- connection "Make -[success]-> Old"
+ processor "New" (LogAttribute)
- processor "Old" (LogAttribute)`,
		},
		"a rename touches nothing that refers to it": {
			`{groups: {A: {id: g, processors: {P: {id: p, type: LogAttribute, to: P}}}}}`,
			`{groups: {B: {id: g, processors: {Q: {id: p, type: LogAttribute, to: Q}}}}}`, `
~ group "B"
    name: "A" -> "B"
~ processor "B/Q"
    name: "P" -> "Q"`,
		},
		"moved": {
			`{funnels: {f: {position: [0, 0]}}, processors: {LogAttribute: {id: p}}, groups: [G]}`,
			`{funnels: {f: {position: [0, 8.5]}}, groups: {G: {processors: {LogAttribute: {id: p}}}}}`, `
> processor "G/LogAttribute"
    group: "Flow" -> "G"
> funnel "funnel"
    position: "0, 0" -> "0, 8.5"`,
		},
		"relationships of a connection": {
			`{processors: [InvokeHTTP], connections: [{from: InvokeHTTP, relationships: Retry, to: InvokeHTTP}]}`,
			`{processors: [InvokeHTTP], connections: [{from: InvokeHTTP, relationships: [Retry, Failure], to: InvokeHTTP}]}`, `
~ connection "InvokeHTTP -[Failure, Retry]-> InvokeHTTP"
    relationships: "Retry" -> "Failure, Retry"`,
		},
		"secrets are masked": {`
parameters: {a: {value: hunter1, sensitive: true}, b: hunter2, c: plain}
remoteGroups: {R: {proxyPassword: hunter3}}
processors: {InvokeHTTP: {properties: {Request Password: hunter4, Token: hunter5}}}`, `
parameters: {a: {value: hunter6, sensitive: true}, b: {value: hunter2!, sensitive: true}, d: }
remoteGroups: {R: {proxyPassword: hunter7}}
processors: {InvokeHTTP: {properties: {Request Password: "#{a}", Token: {value: hunter8, sensitive: true}}}}`, `
~ parameter context "Flow"
    parameter "a": "********" -> "********"
    parameter "b": "********" -> "********"
    parameter "b" sensitive: unset -> "true"
    parameter "c": "plain" -> unset
    parameter "d" sensitive: unset -> "false"
~ processor "InvokeHTTP"
    property "Request Password": "********" -> "#{a}"
    property "Token": "********" -> "********"
    property "Token" sensitive: unset -> "true"
~ remote group "R"
    proxyPassword: "********" -> "********"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			changes := flow.Diff(flowtest.YAML(t, c.a), flowtest.YAML(t, c.b), flowtest.Catalog)
			if got := changes.String(); strings.TrimSpace(got) != strings.TrimSpace(c.want) {
				t.Errorf("got\n%s", got)
			}
			if data, err := json.Marshal(changes); err != nil || strings.Contains(string(data), "hunter") {
				t.Errorf("as JSON: %s, %v", data, err)
			}
		})
	}
}
