package flow_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

const inheriting = `
parameterContext: app
parameterContexts:
  app:
    inherits: [first, second]
    parameters:
      own: app
      oneHop: "#{shared}"
      quoted: "#{'shared'}"
      twoHops: "#{oneHop}"
      partial: "x#{shared}"
      mismatched: "#{password}"
      alias: {value: "#{password}", sensitive: true}
      unset:
  first:
    inherits: base
    parameters: {own: first, shared: first}
  second:
    inherits: base
    parameters: {shared: second, deep: second}
  base:
    parameters:
      deep: base
      password: {value: hunter2, sensitive: true}
groups:
  Bare: {parameterContext: ""}
`

func values(t *testing.T, d *flow.Document, groupID string) map[string]string {
	t.Helper()
	parameters, err := d.Parameters(groupID)
	if err != nil {
		t.Fatal(err)
	}
	if printed := fmt.Sprintf("%+v", parameters); strings.Contains(printed, "hunter") {
		t.Errorf("a secret can be printed: %s", printed)
	}
	texts := map[string]string{}
	for name, p := range parameters {
		if text, isSet := p.Text(); isSet {
			texts[name] = text
		}
	}
	return texts
}

func TestEffectiveParameters(t *testing.T) {
	d := flowtest.YAML(t, inheriting)
	want := map[string]string{
		"own": "app", "shared": "first", "deep": "base", "password": "hunter2", "alias": "hunter2",
		"oneHop": "first", "quoted": "first", "twoHops": "#{shared}", "partial": "x#{shared}", "mismatched": "#{password}",
	}
	if got := values(t, d, d.Root().ID); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := values(t, d, flowtest.Find[*flow.Group](t, d, "Bare").ID); len(got) != 0 {
		t.Errorf("a group without a context sees %v", got)
	}
}

func TestWithParameter(t *testing.T) {
	d := flowtest.YAML(t, inheriting)
	edited := d
	for name, value := range map[string]string{"shared": "given", "password": "hunter3", "unset": ""} {
		var err error
		if edited, err = edited.WithParameter(name, value); err != nil {
			t.Fatal(err)
		}
	}
	got := values(t, edited, d.Root().ID)
	if _, isSet := got["unset"]; !isSet || got["oneHop"] != "given" || got["alias"] != "hunter3" {
		t.Errorf("got %v", got)
	}
	if values(t, d, d.Root().ID)["shared"] != "first" {
		t.Error("the old document changed")
	}
	_, err := d.WithParameter("pasword", "hunter4")
	if want := `the flow has no parameter "pasword"; did you mean "password"?`; fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}
