package core

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func counting(t *testing.T, properties ...string) *componenttest.Run {
	return componenttest.New(t, UpdateAttribute, properties...).
		Set("Store State", stateful).Set("Stateful Variables Initial Value", "0").Set("count", "${getStateValue('count'):plus(1)}")
}

func oneRule(name, condition, value string) string {
	return "<criteria><rules><name>" + name + "</name><conditions><expression>" + condition + "</expression></conditions>" +
		"<actions><attribute>a</attribute><value>" + value + "</value></actions></rules></criteria>"
}

func TestStateNumbersEachFlowFileOnceAcrossTasksAndRestarts(t *testing.T) {
	const rounds, each = 3, 2000
	run := counting(t).Tasks(4)
	for range rounds {
		for range each {
			run.Enqueue("")
		}
		run.Drain()
		run.Restart()
	}
	seen := map[string]bool{}
	for _, f := range run.All("success") {
		seen[f.Attributes["count"]] = true
	}
	for n := 1; n <= rounds*each; n++ {
		if !seen[strconv.Itoa(n)] {
			t.Fatalf("no FlowFile has the number %d", n)
		}
	}
	run.None("set state fail")
}

func TestFailedUpdateLeavesStateAlone(t *testing.T) {
	run := counting(t, deleteProperty, "${drop}").AnnotationData(oneRule("r", "${drop:isNull()}", "x"))
	run.Enqueue("first")
	run.Enqueue("bad", "drop", "(")
	run.Enqueue("second")
	run.Drain()
	run.Next("success").Content("first").Attr("count", "1")
	run.Next("success").Content("second").Attr("count", "2")
	if state := run.State(component.Local); run.Queued() != 1 || !maps.Equal(state, map[string]string{"count": "2", "a": "x"}) {
		t.Errorf("%d queued, with the state %v", run.Queued(), state)
	}
}

func TestManyValuesAreSwappedAtOnce(t *testing.T) {
	const n = 100
	var properties, attributes []string
	for i := range n {
		name := "a" + strconv.Itoa(i)
		properties, attributes = append(properties, name, "${a"+strconv.Itoa(n-1-i)+"}"), append(attributes, name, strconv.Itoa(i))
	}
	run := componenttest.New(t, UpdateAttribute, properties...)
	run.Enqueue("", attributes...)
	run.Drain()
	out := run.Next("success")
	for i := range n {
		out.Attr("a"+strconv.Itoa(i), strconv.Itoa(n-1-i))
	}
}

func TestRulesLoadNoEntity(t *testing.T) {
	file := filepath.Join(t.TempDir(), "entity")
	if err := os.WriteFile(file, []byte("outside"), 0o600); err != nil {
		t.Fatal(err)
	}
	rules := `<!DOCTYPE criteria [<!ENTITY e SYSTEM "file://` + file + `">]>` + oneRule("r", "${a:isNull()}", "&e;")
	componenttest.New(t, UpdateAttribute).AnnotationData(rules).Invalid("&e; is external, and those are never loaded")
}

func TestRulesAsEditorsSaveThem(t *testing.T) {
	rules := oneRule("r", "\r\n  ${a:isNull()}\r\n", "<![CDATA[<é>]]>")
	for _, head := range []string{"", "\ufeff", "\r\n<!-- rules -->\r\n", `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`} {
		run := componenttest.New(t, UpdateAttribute).AnnotationData(head + rules)
		run.Enqueue("")
		run.Drain()
		run.Next("success").Attr("a", "<é>").Attr(matchedRuleAttribute, "r")
	}
}

func TestProblemsNameTheRule(t *testing.T) {
	for rules, problem := range map[string]string{
		oneRule(" ", "${a:isNull()}", "x"):                           "rule number 1 has no name",
		oneRule("r", "${a:isNul()}", "x"):                            `rule "r": the condition "${a:isNul()}"`,
		oneRule("r", "${a:isNull()}", "#{absent}"):                   `rule "r": the action on "a": no parameter "absent"`,
		"<criteria><flowFilePolicy>BOTH</flowFilePolicy></criteria>": `flowFilePolicy "BOTH"`,
	} {
		componenttest.New(t, UpdateAttribute).AnnotationData(rules).Invalid(problem)
	}
	componenttest.New(t, UpdateAttribute, " ", "x").Invalid("blank name")
}
