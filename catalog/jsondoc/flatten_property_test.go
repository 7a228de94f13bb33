package jsondoc

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/component/componenttest"
	_ "runnel.example/runnel/internal/rapidseed" // makes the draws repeatable
)

func drawJSON(t *rapid.T, names *rapid.Generator[string], depth int) any {
	switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); {
	case depth < 4 && kind < 2:
		object := map[string]any{}
		for _, name := range rapid.SliceOfN(names, 0, 3).Draw(t, "names") {
			object[name] = drawJSON(t, names, depth+1)
		}
		return object
	case depth < 4 && kind < 4:
		array := make([]any, rapid.IntRange(0, 3).Draw(t, "length"))
		for i := range array {
			array[i] = drawJSON(t, names, depth+1)
		}
		return array
	case kind%2 == 0:
		return rapid.StringMatching(`[a."\\/\n\x01é😀]{0,4}`).Draw(t, "text")
	}
	return rapid.SampledFrom([]any{nil, true, 0, -1.5, json.Number("12345678901234567890")}).Draw(t, "scalar")
}

func TestUnflatteningUndoesFlattening(t *testing.T) {
	for _, mode := range []string{modeNormal, modeKeepArrays, modeDotNotation, modePrimitiveArrays} {
		// A flat key cannot spell an empty name, nor in dot notation a number or the separator.
		names := rapid.StringMatching(`[ab1._\[\] /\\é😀]{1,3}|a"`)
		if mode == modeDotNotation {
			names = rapid.StringMatching(`[ab/é😀][ab1 "\\]{0,2}`)
		}
		t.Run(mode, func(t *testing.T) {
			there := componenttest.New(t, FlattenJson, "Flatten Mode", mode, "Separator", "${separator}")
			back := componenttest.New(t, FlattenJson, "Flatten Mode", mode, "Separator", "${separator}", "Return Type", "unflatten")
			rapid.Check(t, func(t *rapid.T) {
				want, _ := json.Marshal(drawJSON(t, names, 0))
				separator := rapid.SampledFrom([]string{".", "_"}).Draw(t, "separator")
				through := func(run *componenttest.Run, content []byte) []byte {
					run.Enqueue(string(content), "separator", separator)
					run.Drain()
					out := run.All("success")
					if len(out) != 1 {
						t.Fatalf("%s failed: %q", content, run.Logs())
					}
					return out[0].Bytes
				}
				flat := through(there, want)
				if got := through(back, flat); string(got) != string(want) {
					t.Fatalf("%s became %s, and then %s", want, flat, got)
				}
			})
		})
	}
}
