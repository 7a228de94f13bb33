package xml

import (
	"strings"
	"testing"

	"runnel.example/runnel/catalog/xml/internal/markup"
	"runnel.example/runnel/catalog/xml/internal/xpaths"
	"runnel.example/runnel/component/componenttest"
)

func TestSplitsMoreThanItRemembers(t *testing.T) {
	large := "<a>" + strings.Repeat("<b>"+strings.Repeat("x", 1<<16)+"</b>", maxRemembered>>16) + "</a>"
	run := componenttest.New(t, Split)
	run.Enqueue("<r><a>1</a>" + large + "<a>3</a></r>")
	run.Drain()
	for _, want := range []string{"<a>1</a>", large, "<a>3</a>"} {
		run.Next("split").Content(markup.Declaration + want)
	}
	run.Next("original")
}

func FuzzXPathGivesWellFormedElements(f *testing.F) {
	f.Add(`//*:b[@k="1"]/..`, `<r xmlns:p="u"><p:b k="1">a<![CDATA[<]]><!--c--></p:b></r>`)
	f.Add(`concat(count(//a), substring(/r, 2))`, `<r><a>é</a> <a/></r>`)
	f.Fuzz(func(t *testing.T, expression, content string) {
		var doc xpaths.Document
		path, err := xpaths.Compile(expression)
		if err != nil || len(expression) > 60 || len(content) > 200 || doc.Parse(strings.NewReader(content), 0) != nil {
			return
		}
		r, err := path.Evaluate(t.Context(), &doc, true)
		if err != nil || r.Count == 0 {
			return
		}
		out, _ := r.XML()
		if text := string(out); strings.Contains(text, "</") && !strings.Contains(text, "<!--") {
			if err := doc.Parse(strings.NewReader(text), 0); err != nil {
				t.Errorf("%s: %v", out, err)
			}
		}
	})
}
