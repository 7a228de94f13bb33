package jsondoc

import (
	"encoding/json"
	"testing"

	"runnel.example/runnel/expression/jsonpath"
)

func FuzzFlattening(f *testing.F) {
	f.Add(`{"a":{"b.c":[1,{"d":"é/"}],"e":{}}}`, uint8(0))
	f.Add(`{"a[1].b":1,"a[0][\"x\"]":[],"[":2}`, uint8(1))
	f.Add(`[{"a.0":1,"":{"":2}}]`, uint8(2))
	f.Fuzz(func(t *testing.T, text string, mode uint8) {
		var doc jsonpath.Document
		if doc.ParseString(text) != nil {
			return
		}
		style := keyStyle{separator: ".", mode: []string{modeNormal, modeKeepArrays, modeDotNotation, modePrimitiveArrays}[mode%4]}
		if out, err := flatten(nil, doc.Root(), style, 1<<20); err == nil && !json.Valid(out) {
			t.Errorf("flattened to %s", out)
		}
		if out, err := unflatten(nil, doc.Root(), style); err == nil && !json.Valid(out) {
			t.Errorf("unflattened to %s", out)
		}
	})
}
