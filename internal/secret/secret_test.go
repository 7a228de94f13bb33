package secret

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

func TestNoRenderingShowsTheText(t *testing.T) {
	v := New("hunter2")
	holder := struct{ Exported, unexported Value }{v, v}
	var out strings.Builder
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		fmt.Fprintf(&out, verb+verb+verb, v, holder, &holder)
	}
	if err := json.NewEncoder(&out).Encode(holder); err != nil {
		t.Fatal(err)
	}
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "value", v, "holder", holder)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "value", v, "holder", holder)
	if strings.Contains(out.String(), "hunter2") || !strings.Contains(out.String(), Mask) {
		t.Errorf("rendered as %s", out.String())
	}
	if v.Reveal() != "hunter2" {
		t.Errorf("revealed %q", v.Reveal())
	}
}

func TestUnsetDiffersFromEmpty(t *testing.T) {
	var unset Value
	if unset.IsSet() || !New("").IsSet() || unset.Equal(New("")) || !New("a").Equal(New("a")) || New("a").Equal(New("b")) {
		t.Error("IsSet or Equal is wrong")
	}
}
