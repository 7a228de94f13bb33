package suggest

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"toUpper", "toLower", "gt", "Input Directory", "success", "failure", "x"}
	for typed, want := range map[string]string{
		"TOUPPER":         "toUpper",
		"toUper":          "toUpper",
		"toLowerCase":     "toLower",
		"tg":              "gt",
		"input-directory": "Input Directory",
		"succcess":        "success",
		"original":        "",
		"y":               "",
		"":                "",
	} {
		if got, ok := Nearest(typed, names); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", typed, got, ok, want)
		}
	}
}
