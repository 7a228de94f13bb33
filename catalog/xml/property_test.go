package xml

import (
	stdxml "encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/xml/internal/xpaths"
	"runnel.example/runnel/component/componenttest"
)

// element is a tree that the standard library writes and reads.
type element struct {
	XMLName  stdxml.Name
	ID       int        `xml:"id,attr"`
	Note     string     `xml:"note,attr"`
	Text     string     `xml:",chardata"`
	Children []*element `xml:",any"`

	parent *element
}

// drawTree returns the elements of a tree in document order, which their ids follow.
func drawTree(t *rapid.T) (all []*element) {
	text := rapid.StringMatching(`[a-c<&>"'\] \t\r\né😀]{0,5}`)
	var grow func(parent *element, depth int) *element
	grow = func(parent *element, depth int) *element {
		e := &element{ID: len(all), Note: text.Draw(t, "note"), Text: text.Draw(t, "text"), parent: parent}
		e.XMLName = stdxml.Name{Space: rapid.SampledFrom([]string{"u", "v"}).Draw(t, "space"), Local: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name")}
		all = append(all, e)
		for range rapid.IntRange(0, 4-depth).Draw(t, "children") {
			e.Children = append(e.Children, grow(e, depth+1))
		}
		return e
	}
	grow(nil, 0)
	return all
}

func (e *element) String() string {
	text, _ := stdxml.Marshal(e)
	return string(text)
}

func (e *element) within(outer *element) bool {
	return e.parent != nil && (e.parent == outer || e.parent.within(outer))
}

func (e *element) depth() int {
	if e.parent == nil {
		return 0
	}
	return e.parent.depth() + 1
}

func TestSplitsAreTheElementsAtTheirDepth(t *testing.T) {
	runs := []*componenttest.Run{componenttest.New(t, Split), componenttest.New(t, Split, "Split Depth", "2"), componenttest.New(t, Split, "Split Depth", "3")}
	rapid.Check(t, func(t *rapid.T) {
		all, depth := drawTree(t), rapid.IntRange(1, len(runs)).Draw(t, "depth")
		run, document := runs[depth-1], all[0].String()
		want := slices.DeleteFunc(all, func(e *element) bool { return e.depth() != depth })
		run.Enqueue(document)
		run.Drain()
		run.Next("original").Content(document).Attr("fragment.count", strconv.Itoa(len(want)))
		splits := run.All("split")
		if len(splits) != len(want) {
			t.Fatalf("%s gave %d splits, want %d", document, len(splits), len(want))
		}
		for i, split := range splits {
			var got element
			if err := stdxml.Unmarshal(split.Attr("fragment.index", strconv.Itoa(i)).Bytes, &got); err != nil || got.String() != want[i].String() {
				t.Fatalf("got %s, %v; want %s", split.Bytes, err, want[i])
			}
		}
	})
}

func evaluate(t *rapid.T, root *element, expression string) string {
	var doc xpaths.Document
	if err := doc.Parse(strings.NewReader(root.String()), 0); err != nil {
		t.Fatal(err)
	}
	path, err := xpaths.Compile(expression)
	if err != nil {
		t.Fatal(expression, err)
	}
	r, err := path.Evaluate(t.Context(), &doc, false)
	if err != nil {
		t.Fatal(expression, err)
	}
	return r.Text
}

// axes say, by their definitions, whether e is on one from the element at.
var axes = []struct {
	name string
	has  func(at, e *element) bool
}{
	{"child", func(at, e *element) bool { return e.parent == at }},
	{"self", func(at, e *element) bool { return e == at }},
	{"descendant", func(at, e *element) bool { return e.within(at) }},
	{"descendant-or-self", func(at, e *element) bool { return e == at || e.within(at) }},
	{"following-sibling", func(at, e *element) bool { return e.parent == at.parent && e.ID > at.ID }},
	{"following", func(at, e *element) bool { return e.ID > at.ID && !e.within(at) }},
	{"parent", func(at, e *element) bool { return at.parent == e }},
	{"ancestor", func(at, e *element) bool { return at.within(e) }},
	{"ancestor-or-self", func(at, e *element) bool { return e == at || at.within(e) }},
	{"preceding-sibling", func(at, e *element) bool { return e.parent == at.parent && e.ID < at.ID }},
	{"preceding", func(at, e *element) bool { return e.ID < at.ID && !at.within(e) }},
}

var predicates = []struct {
	text  string
	holds func(e *element, position, size int) bool
}{
	{"[1]", func(_ *element, position, _ int) bool { return position == 1 }},
	{"[2]", func(_ *element, position, _ int) bool { return position == 2 }},
	{"[last()]", func(_ *element, position, size int) bool { return position == size }},
	{"[position() gt 1]", func(_ *element, position, _ int) bool { return position > 1 }},
	{"[count(*)]", func(e *element, position, _ int) bool { return position == len(e.Children) }},
	{"[@id mod 2 = 0]", func(e *element, _, _ int) bool { return e.ID%2 == 0 }},
	{"[*[2]]", func(e *element, _, _ int) bool { return len(e.Children) > 1 }},
	{"[empty(*)]", func(e *element, _, _ int) bool { return len(e.Children) == 0 }},
	{"[self::*:a]", func(e *element, _, _ int) bool { return e.XMLName.Local == "a" }},
}

// drawStep returns a step, and what it gives from some elements.
func drawStep(t *rapid.T, all, from []*element) (text string, found []*element) {
	axis, chosen := rapid.SampledFrom(axes).Draw(t, "axis"), rapid.SliceOfN(rapid.SampledFrom(predicates), 0, 2).Draw(t, "predicates")
	text = "/" + axis.name + "::*"
	for _, p := range chosen {
		text += p.text
	}
	for _, at := range from {
		on := slices.DeleteFunc(slices.Clone(all), func(e *element) bool { return !axis.has(at, e) })
		if strings.HasPrefix(axis.name, "anc") || strings.HasPrefix(axis.name, "prec") {
			slices.Reverse(on)
		}
		for _, p := range chosen {
			before := slices.Clone(on)
			on = slices.DeleteFunc(on, func(e *element) bool { return !p.holds(e, slices.Index(before, e)+1, len(before)) })
		}
		found = append(found, on...)
	}
	return text, slices.DeleteFunc(slices.Clone(all), func(e *element) bool { return !slices.Contains(found, e) })
}

func TestPathsFindWhatTheirAxesDefine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := drawTree(t)
		for range 20 {
			first, between := drawStep(t, all, all)
			second, found := drawStep(t, all, between)
			path := "//*" + first + second
			var want strings.Builder
			for _, e := range found {
				fmt.Fprint(&want, e.ID, ":", e.Note, ":", e.Text, ";")
			}
			expression := fmt.Sprintf("string-join(%s/concat(@id, ':', @note, ':', text(), ';')) || count(%[1]s | %[1]s) || exists(%[1]s)", path)
			if got, want := evaluate(t, all[0], expression), fmt.Sprintf("%s%d%t", &want, len(found), len(found) > 0); got != want {
				t.Fatalf("%s in %s: got %q, want %q", path, all[0], got, want)
			}
		}
	})
}

func TestTokensJoinToWhatReplaceGives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := drawTree(t)[0]
		pattern := rapid.SampledFrom([]string{`a`, `\s+`, `[^a-c]`, `\W`, `^.`, `.$`, `b|c+`}).Draw(t, "pattern")
		joined := evaluate(t, root, "string-join(tokenize(/, '"+pattern+"'), '-')")
		if replaced := evaluate(t, root, "replace(/, '"+pattern+"', '-')"); joined != replaced {
			t.Fatalf("%s in %s: %q and %q", pattern, root, joined, replaced)
		}
	})
}
