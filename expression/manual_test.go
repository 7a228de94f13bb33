package expression_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"runnel.example/runnel/expression"
)

var update = flag.Bool("update", false, "rewrite the list of functions in the manual")

func TestManualListsTheFunctions(t *testing.T) {
	const (
		page   = "../docs/expression-language.md"
		marker = "<!-- The rest of this page is generated: go test ./expression -run Manual -update -->\n"
	)
	var list strings.Builder
	family := ""
	for _, f := range expression.Functions() {
		if f.Family != family {
			family = f.Family
			fmt.Fprintf(&list, "\n### %s\n\n| Function | Subject | Result | Meaning |\n| --- | --- | --- | --- |\n", family)
		}
		fmt.Fprintf(&list, "| `%s` | %s | %s | %s |\n", f.Signature, f.Subject, f.Result, f.Description)
	}
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	written, generated, _ := strings.Cut(string(data), marker)
	if *update {
		if err := os.WriteFile(page, []byte(written+marker+list.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if generated != list.String() {
		t.Errorf("%s is stale; run this test with -update", page)
	}
}
