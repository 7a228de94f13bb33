package control

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// formatOne is testdata/format-1.json: what data folders hold, with every field set. Add a new
// field to it, but change nothing that is there, since a later release must open those folders.
type formatOne struct {
	Key            string
	Components     []json.RawMessage
	Record, Action json.RawMessage
}

func readFormatOne(t *testing.T) (f formatOne) {
	data, err := os.ReadFile("testdata/format-1.json")
	must(t, err)
	must(t, json.Unmarshal(data, &f))
	return f
}

func TestEveryKindOfComponentKeepsItsStoredForm(t *testing.T) {
	golden := readFormatOne(t)
	keys, err := secret.ParseKeys(golden.Key)
	must(t, err)
	k, kinds := codec{keys: keys, assetDir: "assets"}, map[flow.Kind]bool{}
	// A secret is sealed differently each time, so it is compared as its text.
	opened := func(data []byte) (s stored[any]) {
		must(t, json.Unmarshal(data, &s))
		for name, sealed := range s.Secrets {
			if s.Secrets[name] = []byte(keys.Open(sealed).Reveal()); string(s.Secrets[name]) != "hunter2" {
				t.Errorf("the secret %q of the %s does not open", name, s.Kind)
			}
		}
		return s
	}
	for _, data := range golden.Components {
		c, err := k.decode(data)
		must(t, err)
		again, err := k.encode(c)
		must(t, err)
		if kinds[c.Kind()] = true; !reflect.DeepEqual(opened(again), opened(data)) {
			t.Errorf("it was stored as\n%s\nand now is\n%s", data, again)
		}
	}
	if len(kinds) != 12 {
		t.Errorf("only these kinds are pinned: %v", kinds)
	}
}

func TestTheHistoryKeepsItsStoredForm(t *testing.T) {
	golden := readFormatOne(t)
	for value, data := range map[any]json.RawMessage{new(Record): golden.Record, new(Action): golden.Action} {
		must(t, json.Unmarshal(data, value))
		again, err := json.Marshal(value)
		must(t, err)
		var was, is any
		must(t, json.Unmarshal(data, &was))
		must(t, json.Unmarshal(again, &is))
		if !reflect.DeepEqual(was, is) {
			t.Errorf("%T was stored as\n%s\nand now is\n%s", value, data, again)
		}
	}
	entries, err := unpack([]byte("\x02id\x06funnel\x04path\x00\x02{}"))
	if want := []Entry{{ID: "id", Kind: flow.KindFunnel, Path: "path", After: []byte("{}")}}; err != nil || !reflect.DeepEqual(entries, want) {
		t.Errorf("a page of entries reads as %+v, %v", entries, err)
	}
}
