package jsondoc

import (
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestConcurrentTasksKeepTheirResultsApart(t *testing.T) {
	const n = 5000
	run := componenttest.New(t, EvaluateJsonPath, "Destination", toAttribute, "id", "$.id", "name", "$.name").Tasks(4)
	for i := range n {
		id := strconv.Itoa(i)
		run.Enqueue(`{"id":`+id+`,"name":"n\t`+id+`"}`, "want", id)
	}
	run.Drain()
	matched := run.All("matched")
	for _, f := range matched {
		f.Attr("id", f.Attributes["want"]).Attr("name", "n\t"+f.Attributes["want"])
	}
	if len(matched) != n {
		t.Errorf("%d matched", len(matched))
	}
}

func TestTrapAttributesKeepTheirDigits(t *testing.T) {
	run := componenttest.New(t, EvaluateJsonPath, "Destination", toAttribute, "zip", "$.zip", "amount", "$.amount")
	run.Enqueue(`{"zip":"00731","amount":123456789012345678.91}`)
	run.Drain()
	run.Next("matched").Attr("zip", "00731").Attr("amount", "123456789012345678.91")
}

func TestEvaluateFailsAndSaysWhy(t *testing.T) {
	for document, reason := range map[string]string{
		`{"a":[1]}`:    `property "b": $.a gives an array, which needs the Return Type json`,
		"{\n  \"a\" 1": "line 2, column 7",
		" null ":       "only null",
		`{"a":"` + strings.Repeat("x", component.MaxAttributeBytes+1) + `"}`: "16 MB",
	} {
		run := componenttest.New(t, EvaluateJsonPath, "Destination", toAttribute, "a", "$.missing", "b", "$.a")
		run.Enqueue(document)
		run.Drain()
		run.Next("failure").Content(document).Reason(reason).NoAttr("a")
	}
}

func TestOnlyWarnLogsAMissingPath(t *testing.T) {
	for behavior, lines := range map[string]int{"warn": 1, "ignore": 0, "skip": 0} {
		run := componenttest.New(t, EvaluateJsonPath, "Destination", toAttribute, "Path Not Found Behavior", behavior, "a", "$.missing")
		run.Enqueue("{}")
		run.Drain()
		if logs := strings.Join(run.Logs(), "\n"); strings.Count(logs, "path=$.missing") != lines {
			t.Errorf("%s logged %q", behavior, logs)
		}
	}
}
