package records

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/recordtest"
)

func validating(t *testing.T, fields string, properties ...string) *componenttest.Run {
	return componenttest.New(t, ValidateRecord, append(properties, "Validation Details Attribute Name", "why")...).
		Service("Record Reader", jsonrecord.JsonTreeReader, withSchema(fields)...).Service("Record Writer", jsonrecord.JsonRecordSetWriter)
}

func TestReasonsTellEachFaultOnce(t *testing.T) {
	run := validating(t, `{"name":"id","type":"int"},{"name":"tags","type":["null",{"type":"array","items":"string"}]}`, "Allow Extra Fields", "false")
	run.Enqueue(`{"id":1} {} {"id":3,"tags":[1,2]} {"x":"secret"} {"id":5}`)
	run.Drain()
	run.Next("invalid").Attr("why",
		"3 of 5 records are invalid: /id is missing (record 2); /tags[] is of type int, not string (record 3); /x is not in the schema (record 4)")
}

func TestReasonsAreBounded(t *testing.T) {
	run := validating(t, "", "Allow Extra Fields", "false", "Maximum Validation Details Length", "1000000")
	var content strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&content, `{"f%d":1}`, i)
	}
	run.Enqueue(content.String())
	run.Drain()
	why := run.Next("invalid").Attr("record.count", "1000").Attributes["why"]
	if strings.Count(why, "(record") != mostFaults || !strings.HasSuffix(why, "; and more") {
		t.Error(why)
	}
}

func TestWhichValuesFit(t *testing.T) {
	const money, id = `{"type":"bytes","logicalType":"decimal","precision":5,"scale":2}`, `{"type":"string","logicalType":"uuid"}`
	for _, c := range []struct{ typ, strict, lenient, never string }{
		{`"long"`, `1 3000000000`, `"1" 2.0`, `7.9 123456789012345678901 true [1]`},
		{`"float"`, `1 1.5 16777216`, `16777217 "1.5"`, `1e39 "x" "1,5"`},
		{`"double"`, `1 0.12345678901234567890123 9007199254740992`, `9007199254740993 "1e3"`, `{} ""`},
		{money, `1 -999.99 1.230 0.5`, `"1.5"`, `1000 1.234 "x"`},
		{`"boolean"`, `true`, `"TRUE"`, `1 "yes"`},
		{`"string"`, `"" "a"`, `1 true [1] {"a":1}`, `null`},
		{id, `"123e4567-e89b-12d3-a456-426614174000"`, ``, `"123" 1`},
		{`"bytes"`, `[1,-2]`, `"ab"`, `[300] 1`},
		{`{"type":"array","items":["null","int"]}`, `[] [1,null]`, `["1"]`, `1 ["x"] {}`},
		{`{"type":"map","values":"int"}`, `{} {"a":1}`, `{"a":"1"}`, `{"a":null} []`},
		{`[{"type":"record","name":"a","fields":[{"name":"x","type":"int"}]},{"type":"record","name":"b","fields":[{"name":"y","type":"int"}]}]`,
			`{"x":1} {"y":1}`, ``, `{"z":1} {"x":"no"} 1`},
	} {
		for _, strict := range []bool{true, false} {
			run := validating(t, `{"name":"v","type":`+c.typ+`}`, "Strict Type Checking", fmt.Sprint(strict))
			for i, values := range []string{c.strict, c.lenient, c.never} {
				for value := range strings.FieldsSeq(values) {
					run.Enqueue(`{"v":` + value + `}`)
					run.Drain()
					want := "invalid"
					if i == 0 || i == 1 && !strict {
						want = "valid"
					}
					if len(run.All(want)) != 1 {
						t.Errorf("%s as %s, strict %v, is not %s", value, c.typ, strict, want)
					}
				}
			}
		}
	}
}

func TestALateExtraFieldGetsAColumn(t *testing.T) {
	run := componenttest.New(t, ValidateRecord).Service("Record Writer", csv.CSVRecordSetWriter).
		Service("Record Reader", jsonrecord.JsonTreeReader, withSchema(`{"name":"id","type":"int"}`)...)
	run.Enqueue(strings.Repeat(`{"id":1}{"id":"x"}`, 1000) + `{"id":2,"late":true}`)
	run.Drain()
	run.Next("valid").Content("id,late\n"+strings.Repeat("1,\n", 1000)+"2,true\n").Attr("record.count", "1001")
	run.Next("invalid").Content("id\n" + strings.Repeat("x\n", 1000))
	if n := run.Counter("Records Validated"); n != 2001 {
		t.Errorf("%d were counted", n)
	}
}

func TestRecordsFitTheirOwnSchema(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var shape recordtest.Shape
		s := shape.Schema(t)
		parsed, err := avroschema.Parse(avroschema.Text(s))
		if err != nil {
			t.Fatal(err)
		}
		v := newValidator(parsed, rapid.Bool().Draw(t, "strict"), false)
		for _, r := range shape.Records(t, s) {
			if !v.check(&r) {
				t.Fatal(v.String())
			}
		}
	})
}

func TestNestedChoicesAreNotTriedAgain(t *testing.T) {
	s, err := avroschema.Parse(`{"type":"record","name":"a","fields":[{"name":"next","type":["a",
		{"type":"record","name":"b","fields":[{"name":"next","type":["a","b"]}]}]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	r := record.New(s)
	for range 200 {
		r = record.Record{Schema: s, Values: []record.Value{record.Nested(new(r))}}
	}
	if newValidator(s, true, true).check(&r) {
		t.Error("the innermost record lacks a field, and was found valid")
	}
}
