package jsondoc

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestAnyAttributesReadBackTheSame(t *testing.T) {
	r, alphabet := rand.New(rand.NewPCG(3, 4)), []rune("ab \"\\/\x00\b\f\n\r\t\x1f\x7fé\u2028\ufffd\uffff😀")
	text := func() string {
		runes := make([]rune, r.IntN(12))
		for i := range runes {
			runes[i] = alphabet[r.IntN(len(alphabet))]
		}
		return string(runes)
	}
	for _, destination := range []string{toContent, toAttribute} {
		run := componenttest.New(t, AttributesToJSON, "Destination", destination, "Pretty Print", "true")
		for range 100 {
			var attributes []string
			for range r.IntN(30) {
				attributes = append(attributes, "n"+text(), text())
			}
			run.Enqueue("", attributes...)
		}
		run.Drain()
		for range 100 {
			f := run.Next("success")
			object := []byte(string(f.Bytes) + f.Attributes[jsonAttribute])
			delete(f.Attributes, jsonAttribute)
			delete(f.Attributes, "mime.type")
			var got map[string]string
			if err := json.Unmarshal(object, &got); err != nil || !maps.Equal(got, f.Attributes) {
				t.Fatalf("%s is not %q: %v", object, f.Attributes, err)
			}
		}
	}
}

func TestAttributeThatJSONCannotHoldIsNamed(t *testing.T) {
	run := componenttest.New(t, AttributesToJSON, "Destination", toContent, "JSON Handling Strategy", "NESTED")
	run.Enqueue("body", "latin", "caf\xe9")
	run.Enqueue("body", "line", "[INFO]")
	run.Drain()
	run.Next("failure").Content("body").Reason(`"latin" is not valid UTF-8`)
	run.Next("failure").Content("body").Reason(`"line": invalid JSON at line 1, column 2`)
}
