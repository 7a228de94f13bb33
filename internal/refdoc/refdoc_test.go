package refdoc_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/refdoc"
)

var join = component.Transform("com.example.Join", "Joins <things>.", func(s *component.Spec) component.TransformFunc {
	mode := component.Prop(s, "Mode", component.Choices(component.Choice{Value: "a|b", Doc: "Either."}), "How.").Formerly("mode")
	component.Expr(s, "Glue", component.String, "Like `<a>` or *.").Optional().Default("\n").When(mode, "a|b")
	s.Relationship("joined", "The result.").AutoTerminated()
	s.Stateful("A count.", component.Local)
	return nil
})

func TestPage(t *testing.T) {
	pages := refdoc.Pages([]*component.Type{join})
	for name, lines := range map[string][]string{
		"README.md": {"| [Join](Join.md) | Joins &lt;things>. |"},
		"Join.md": {
			"Type `com.example.Join`. Needs an incoming connection.",
			"| **Mode** |  | `a\\|b` | How.<br>`a\\|b`: Either. |",
			"| Glue | `\"\\n\"` | text; expressions per FlowFile | Like `<a>` or \\*. Counts only when Mode is `a\\|b`. |",
			"| `joined` | The result. Terminated by default. |",
			"A count. Scope: local.",
			"| Mode | `mode` |",
		},
	} {
		for _, line := range lines {
			if !slices.Contains(strings.Split(string(pages[name]), "\n"), line) {
				t.Errorf("%s lacks the line\n%s\nin\n%s", name, line, pages[name])
			}
		}
	}
}

func TestWriteRemovesOnlyItsOwnPages(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "notes.md"), []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		types        []*component.Type
		stale, files int
	}{{[]*component.Type{join}, 2, 3}, {[]*component.Type{join}, 0, 3}, {nil, 2, 2}} {
		pages := refdoc.Pages(step.types)
		if stale, err := refdoc.Stale(dir, pages); err != nil || len(stale) != step.stale {
			t.Errorf("stale = %q, %v; want %d", stale, err, step.stale)
		}
		if err := refdoc.Write(dir, pages); err != nil {
			t.Fatal(err)
		}
		if files, err := os.ReadDir(dir); err != nil || len(files) != step.files {
			t.Errorf("files = %v, %v; want %d", files, err, step.files)
		}
	}
}
