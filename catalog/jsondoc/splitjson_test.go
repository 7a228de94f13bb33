package jsondoc

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component/componenttest"
)

// wholeArray selects what $ does, in a way that cannot be streamed.
const wholeArray = "$[0:]"

func wantSplits(t *testing.T, path, document string, want []string) {
	t.Helper()
	run := componenttest.New(t, SplitJson, "JsonPath Expression", path)
	run.Enqueue(document, "filename", "f")
	run.Drain()
	count := strconv.Itoa(len(want))
	id := run.Next("original").Content(document).Attr(fragment.Count, count).NoAttr(fragment.OriginalName).Attributes[fragment.ID]
	splits := run.All("split")
	if len(splits) != len(want) {
		t.Fatalf("%s gave %d splits, want %d", path, len(splits), len(want))
	}
	for i := 0; i < len(want) && !t.Failed(); i++ {
		splits[i].Content(want[i]).Attr(fragment.Index, strconv.Itoa(i)).Attr(fragment.Count, count).Attr(fragment.ID, id).Attr(fragment.OriginalName, "f")
	}
}

func TestSplitsMoreElementsThanItRemembers(t *testing.T) {
	want := make([]string, maxRememberedPieces+1)
	for i := range want {
		want[i] = strconv.Itoa(i)
	}
	wantSplits(t, "$.*", "["+strings.Join(want, ",")+"]", want)
}

func TestSplitsMoreTextThanItRemembers(t *testing.T) {
	var want []string
	for _, letter := range "abcde" {
		want = append(want, strings.Repeat(string(letter), maxRememberedText/3))
	}
	wantSplits(t, "$", `["`+strings.Join(want, `","`)+`"]`, want)
}

func randomValue(r *rand.Rand, depth int) any {
	switch kind := r.IntN(6); {
	case kind == 0 && depth < 3:
		return []any{randomValue(r, depth+1), randomValue(r, depth+1)}
	case kind <= 2 && depth < 3:
		return map[string]any{"a": randomValue(r, depth+1), "é\n": randomValue(r, depth+1)}
	case kind == 3:
		return strings.Repeat(`x"é\`, r.IntN(40))
	case kind == 4:
		return nil
	}
	return r.IntN(2000) - 1000
}

func TestEveryLayoutAndBothWaysGiveTheSameSplits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	values, want := make([]any, 1500), make([]string, 1500)
	for i := range values {
		values[i] = randomValue(r, 0)
		if text, ok := values[i].(string); ok || values[i] == nil {
			want[i] = text
		} else {
			compact, _ := json.Marshal(values[i])
			want[i] = string(compact)
		}
	}
	compact, _ := json.Marshal(values)
	indented, _ := json.MarshalIndent(values, "", "\t")
	for _, document := range []string{string(compact), "\ufeff" + string(compact), strings.ReplaceAll(string(indented), "\n", "\r\n") + "\r\n\r\n"} {
		wantSplits(t, "$", document, want)
		wantSplits(t, wholeArray, document, want)
	}
}

func TestTrapSplitKeepsEveryDigit(t *testing.T) {
	want := []string{"123456789012345678.91", `{"n":123456789012345678901}`}
	wantSplits(t, "$", `[123456789012345678.91, { "n": 123456789012345678901 }]`, want)
}

func TestSplitFailsWholeAndSaysWhy(t *testing.T) {
	for document, reason := range map[string]string{
		`{"a":[` + strings.Repeat("1,\n", 50_000) + "oops]}": "line 50001, column 1",
		`{"a":` + strings.Repeat("[", 2000):                  "1000",
		`{"a":["caf` + "\xe9" + `"]}`:                        "UTF-8",
		`{"b":[]}`:                                           "$.a: path not found",
		`{"a":1}`:                                            "$.a: the path does not lead to an array",
	} {
		run := componenttest.New(t, SplitJson, "JsonPath Expression", "$.a")
		run.Enqueue(document, fragment.OriginalName, "earlier")
		run.Drain()
		run.Next("failure").Content(document).Reason(reason).NoAttr(fragment.Count).Attr(fragment.OriginalName, "earlier")
		run.None("split", "original")
	}
}

func TestSplitNamesAnInputThatHasOnlyItsUUID(t *testing.T) {
	run := componenttest.New(t, SplitJson, "JsonPath Expression", "$")
	run.Enqueue("[1]")
	run.Drain()
	name := run.Next("original").Attributes["filename"]
	run.Next("split").Attr("filename", name).Attr(fragment.OriginalName, name)
}
