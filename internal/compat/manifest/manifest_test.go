package manifest_test

import (
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/compat/manifest"
)

var sample = component.Transform("org.apache.nifi.Sample", "", func(s *component.Spec) component.TransformFunc {
	mode := component.Prop(s, "Mode", component.OneOf("a", "b"), "").Default("a")
	component.Expr(s, "Key", component.String, "").Optional().Sensitive().When(mode, "b")
	s.Relationship("success", "")
	s.Relationship("extra", "").When(func() bool { return false })
	return nil
})

const (
	mode = `"Mode": {"name": "Mode", "required": true, "defaultValue": "a", "allowableValues": [{"value": "a"}, {"value": "b"}]}`
	key  = `"Key": {"name": "Key", "sensitive": true, "expressionLanguageScope": "FLOWFILE_ATTRIBUTES",
		"dependencies": [{"propertyName": "Mode", "dependentValues": ["b"]}]}`
	agreeing = `{"runtimeManifest": {"bundles": [{"componentManifest": {"processors": [{
		"type": "org.apache.nifi.Sample", "artifact": "nifi-standard-nar", "inputRequirement": "INPUT_REQUIRED",
		"supportedRelationships": [{"name": "success"}], "supportsDynamicProperties": false,
		"defaultSchedulingPeriodBySchedulingStrategy": {"TIMER_DRIVEN": "0 sec"},
		"propertyDescriptors": {` + mode + "," + key + `}}]}}]}}`
)

func TestCompare(t *testing.T) {
	for _, change := range [][3]string{
		{"", "", ""},
		{".Sample", ".Other", "exists"},
		{"standard-nar", "other-nar", "bundle"},
		{"INPUT_REQUIRED", "INPUT_ALLOWED", "input"},
		{"success", "done", "relationships"},
		{`Properties": false`, `Properties": true`, "dynamic properties"},
		{"0 sec", "1 min", "default schedule"},
		{mode + "," + key, key + "," + mode, "order of properties"},
		{"," + key, "", `property "Key"`},
		{key, key + `, "More": {"name": "More"}`, `property "More"`},
		{`"required": true`, `"required": false`, `property "Mode" required`},
		{`"defaultValue": "a",`, "", `property "Mode" default`},
		{`{"value": "b"}`, `{"value": "c"}`, `property "Mode" values`},
		{`"sensitive": true,`, "", `property "Key" sensitive`},
		{`"sensitive": true,`, `"sensitive": true, "typeProvidedByValue": {"type": "Api"},`, `property "Key" service`},
		{"FLOWFILE_ATTRIBUTES", "NONE", `property "Key" expressions`},
		{`["b"]`, `["a"]`, `property "Key" dependencies`},
	} {
		m, err := manifest.Parse([]byte(strings.Replace(agreeing, change[0], change[1], 1)))
		if err != nil {
			t.Fatal(err)
		}
		var found []string
		for _, d := range m.Compare(sample.Describe()) {
			found = append(found, d.What)
		}
		if got := strings.Join(found, "; "); got != change[2] {
			t.Errorf("with %s for %s: got %q, want %q", change[1], change[0], got, change[2])
		}
	}
}
