package plan_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow/flowio"
)

type store interface{ store() }

var catalog = plan.NewCatalog(
	component.Source("com.example.Read", "", func(s *component.Spec) component.SourceFunc {
		mode := component.Prop(s, "Mode", component.OneOf("Fast", "Safe"), "").Default("Fast")
		component.Prop(s, "Limit", component.DataSize, "").When(mode, "Safe").Formerly("limit")
		component.Prop(s, "Pin", component.Int, "").Optional().Sensitive()
		component.Prop(s, "Store", component.ServiceOf[store]("com.example.Store"), "").Optional()
		component.Prop(s, "Proxy", component.String, "").Unsupported("proxies")
		s.Relationship("success", "").Formerly("ok")
		return nil
	}),
	component.Transform("com.example.Write", "", func(*component.Spec) component.TransformFunc {
		return func(context.Context, component.FlowFile) (*component.Relationship, error) { return component.Drop, nil }
	}),
	component.Service("com.example.Clock", "", func(s *component.Spec) int {
		component.Prop(s, "Zone", component.NonEmpty, "")
		component.Prop(s, "Other", component.ServiceOf[int]("com.example.Clock"), "").Optional()
		return 0
	}),
)

func TestProblems(t *testing.T) {
	read := func(settings string) string { return "processors: {Read: {terminate: success, " + settings + "}}" }
	for yaml, want := range map[string]string{
		read("properties: {Mode: safe, limit: 1 MB}"):                        "",
		"processors: {Read: {to: {ok: Write}}, Write: {}}":                   "",
		"processors: {Raed: {}}":                                             `unknown-type! Runnel has no type Raed; did you mean "Read"?`,
		"processors: {Raed: {state: disabled}}":                              "unknown-type Runnel has no type Raed",
		read("properties: {Mdoe: Fast}"):                                     `unknown-property! property "Mdoe": Read has no such property; did you mean "Mode"?`,
		read("properties: {Mode: Fats}"):                                     `did you mean "Fast"?`,
		read("properties: {Mode: Safe}"):                                     `invalid! property "Limit": is required`,
		read("properties: {Proxy: p}"):                                       `unsupported! property "Proxy": not supported: proxies`,
		read("properties: {Pin: s3cret}"):                                    `property "Pin": the value is not a valid whole number`,
		read("properties: {Store: nowhere}"):                                 `no controller service "nowhere"`,
		read("schedule: often"):                                              `run schedule: "often" is not a duration`,
		read("cron: '0 0 0 30 2 *'"):                                         "a day that never comes",
		read("schedule: '0 0 0 * * *'"):                                      "needs the cron strategy",
		read("cron: '* * *'"):                                                "has 3 fields",
		read("cron: '0 0 0 1 1 ? 2030', bundle: 'org.apache.nifi:a:1.28.1'"): "",
		"processors: {Read: {terminate: succses}}":                           `"success" is neither connected nor auto-terminated, and there is no "succses"`,
		"processors: {Read: {to: {good: Write}}, Write: {}}":                 `takes the relationship "good", which the processor lacks`,
		"processors: [Write]":                                                "Write needs an incoming connection",
		"funnels: {F: {to: Read}}\n" + read(""):                              "Read takes no incoming connection",
		"services: [Clock]":                                                  `invalid property "Zone": is required`,
		"variables: {a: b}":                                                  "unsupported! not supported: variables (a)",
		"groups: {G: {inputPorts: [in]}}":                                    "invalid the port has no incoming connection",

		"services: [Clock]\n" + read("properties: {Store: Clock}"):                              `invalid! property "Zone": is required`,
		"services: {Clock: {properties: {Zone: z}}}\n" + read("properties: {Store: Clock}"):     "needs a Store, and a Clock is not one",
		"services: {Clock: {properties: {Zone: z, Other: Clock}}}":                              "refers back to this one",
		"parameters: {p: {sensitive: true, value: x}}\n" + read("properties: {Mode: '#{p}'}"):   "can be used only in a sensitive property",
		"parameters: {p: 1}\n" + read("properties: {Pin: '#{p}'}"):                              `is sensitive, and the parameter "p" is not`,
		"parameters: {p: {sensitive: true, value: '1'}}\n" + read("properties: {Pin: '1#{p}'}"): "must be the whole value",
		"parameters: {p: {description: d}}\n" + read("properties: {Mode: Safe, Limit: '#{p}'}"): `is required, and the parameter "p" has no value`,
	} {
		doc, err := flowio.Read("flow.yaml", []byte(yaml), catalog)
		if err != nil {
			t.Errorf("%s\n%v", yaml, err)
			continue
		}
		var got strings.Builder
		for _, p := range plan.New(doc, catalog).Problems() {
			fmt.Fprintf(&got, "%s%s %s\n", p.Kind, map[bool]string{true: "!"}[p.Blocking], p.Message)
		}
		if !strings.Contains(got.String(), want) || want == "" && got.Len() > 0 {
			t.Errorf("%s\n got: %swant: %s", yaml, &got, want)
		}
	}
}
