package xmltext

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// spell returns a document's tokens as text, and its error. A size that is too small makes the first chunk end early.
func spell(document string, size int) (string, error) {
	var s Scanner
	var out strings.Builder
	for s.Reset(strings.NewReader(document), int64(size)); ; {
		t, err := s.Next()
		if errors.Is(err, io.EOF) {
			return out.String(), nil
		} else if err != nil {
			return out.String(), err
		}
		switch t.Kind {
		case Start:
			out.WriteString("(" + spellName(t.Name))
			for _, n := range t.Namespaces {
				fmt.Fprintf(&out, " %s->%s", n.Prefix, n.Space)
			}
			for _, a := range t.Attrs {
				fmt.Fprintf(&out, " %s=%q", spellName(a.Name), a.Value)
			}
		case End:
			out.WriteString(")")
		case Instruction:
			fmt.Fprintf(&out, " ?%s%q", t.Name.Local, t.Text)
		default:
			fmt.Fprintf(&out, " %s%q", map[Kind]string{CDATA: "cdata", Comment: "comment"}[t.Kind], t.Text)
		}
	}
}

func spellName(n Name) string {
	if n.Space == "" {
		return n.Local
	}
	return n.Prefix + "{" + n.Space + "}" + n.Local
}

var wellFormed = map[string]string{
	`<a/>`: `(a)`,
	"\ufeff<?xml version='1.0' standalone='yes'?>\n<a >x</a\n>\n":                 `(a "x")`,
	`<!--c--><?p  q ?><a><![CDATA[<&]]]><!----><?r?></a><!-- d -->`:               ` comment"c" ?p"q "(a cdata"<&]" comment"" ?r"") comment" d "`,
	`<a b = '&lt;"&#10;' c="/">&amp;&#xE9;&#233;&quot;&apos;&gt;]]</a>`:           `(a b="<\"\n" c="/" "&éé\"'>]]")`,
	"<a b='1\r\n2\t3'>1\r\n2\r3\r\r\n&#13;</a>":                                   `(a b="1 2 3" "1\n2\n3\n\n\r")`,
	`<é·名 _x.1-y="😀"/>`:                                                           `(é·名 _x.1-y="😀")`,
	`<a xmlns="u" b="1"><c xmlns=""/><d/></a>`:                                    `({u}a ->u b="1"(c ->)({u}d))`,
	`<p:a p:b="1" b="2" xmlns:p="u"><p:c xmlns:p="v"/><p:d/></p:a>`:               `(p{u}a p->u p{u}b="1" b="2"(p{v}c p->v)(p{u}d))`,
	`<a xml:lang="no"/>`:                                                          `(a xml{` + xmlSpace + `}lang="no")`,
	`<!DOCTYPE a SYSTEM "absent>.dtd"><a/>`:                                       `(a)`,
	`<!DOCTYPE a [<!-- ' --><?p ]>?>%x;<!ATTLIST a b CDATA ">">] ><a/>`:           `(a)`,
	`<!DOCTYPE a [<!ENTITY e "&f;&#33;"><!ENTITY f 'x&amp;'>]><a b="&e;">&e;</a>`: `(a b="x&!" "x&!")`,
}

var illFormed = map[string]string{
	``:                              `line 1, column 1: the content has no XML element`,
	`{"a":1}`:                       `is outside the root element`,
	"<a>\n é<b></c></a>":            `line 2, column 6: found </c> where </b> should be`,
	"<a>\r\n<b>x":                   `line 2, column 5: the content ends before <b> is closed`,
	`<a><b c="1`:                    `column 4: the content ends within`,
	`<a/><a/>`:                      `second root element`,
	`<a/>x`:                         `outside the root element`,
	`<a/></a>`:                      `has no start tag`,
	`<a>1 < 2</a>`:                  `must be written as "&lt;"`,
	`<a>R&D, Q&amp;A</a>`:           `column 5: an "&" that starts no reference`,
	`<a>&nbsp;</a>`:                 `&nbsp; is not declared`,
	`<a>&#0;</a>`:                   `no character that XML can hold`,
	`<a>&#xD800;</a>`:               `no character that XML can hold`,
	`<a>]]></a>`:                    `"]]&gt;"`,
	"<a>\x1b</a>":                   `column 4: XML cannot hold the character U+001B`,
	"<a>\uffff</a>":                 `U+FFFF`,
	"<a>caf\xe9</a>":                `column 7: there are bytes that are not UTF-8`,
	"<a/>\xc3":                      `not UTF-8`,
	"<\x00a\x00/\x00>\x00":          `UTF-16 with a byte order mark`,
	`<a b=1/>`:                      `no attribute of the form`,
	`<a b="1"c="2"/>`:               `where a space`,
	`<a b="1><c/></a>`:              `lacks its closing quote`,
	`<a b="1" b="2"/>`:              `b is given twice`,
	`<p:a/>`:                        `no xmlns:p declares`,
	`<a><b xmlns:p="u"/><p:c/></a>`: `no xmlns:p declares`,
	`<a xmlns:p=""/>`:               `cannot stand for`,
	`<a xmlns:p="u" xmlns:q="u" p:b="1" q:b="2"/>`:           `b is given twice`,
	`<a><!-- a -- b --></a>`:                                 `cannot have "--"`,
	"\n<?xml version='1.0'?><a/>":                            `line 2, column 1: an XML declaration must be the very start`,
	`<![CDATA[x]]><a/>`:                                      `cannot stand here`,
	`<a/><!DOCTYPE a>`:                                       `cannot stand here`,
	`<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>`:             `refers to itself`,
	`<!DOCTYPE a [<!ENTITY e "<b/>">]><a>&e;</a>`:            `holds markup`,
	`<!DOCTYPE a [<!ENTITY e SYSTEM "part.xml">]><a>&e;</a>`: `is external, and those are never loaded`,
}

// TestDocuments also ends the first chunk at every byte after the declaration.
func TestDocuments(t *testing.T) {
	check := func(document string, ok func(got string, err error) bool) {
		for size := range len(document) + 1 {
			if size > 0 && (size < 3 || strings.Contains(document, "<?xml") && size < strings.Index(document, "?>")+1) {
				continue
			}
			if got, err := spell(document, size); !ok(got, err) {
				t.Errorf("%q, cut at %d, gave %s, %v", document, size, got, err)
				return
			}
		}
	}
	for document, want := range wellFormed {
		check(document, func(got string, err error) bool { return err == nil && got == want })
	}
	for document, want := range illFormed {
		check(document, func(_ string, err error) bool {
			return errors.As(err, new(*Error)) && strings.Contains(err.Error(), want)
		})
	}
}

func TestEncodings(t *testing.T) {
	declared := func(name, rest string) string { return `<?xml version="1.0" encoding="` + name + `"?>` + rest }
	for document, want := range map[string]string{
		declared("ISO-8859-1", "<a>\xe9</a>"):                                 `(a "é")`,
		declared("windows-1252", "<a>\x80</a>"):                               `(a "€")`,
		declared("Shift_JIS", "<a>\x96\xbc</a>"):                              `(a "名")`,
		"\ufeff" + declared("ISO-8859-1", "<é/>"):                             `(é)`,
		"\xff\xfe<\x00\xe9\x00/\x00>\x00":                                     `(é)`,
		"\xfe\xff\x00<\x00\xe9\x00/\x00>":                                     `(é)`,
		declared("UTF-16", "<a/> "):                                           `the content is not in UTF-16`,
		declared("UTF-16", "<a/>"):                                            `the content is not in UTF-16`,
		declared("US-ASCII", "<a>\xe9</a>"):                                   `not valid in the document's encoding`,
		declared("klingon", "<a/>"):                                           `"klingon" is not the name of a character set`,
		declared("latin1", "<a>"+strings.Repeat("\xe9", 2*usualChunk)+"</a>"): `(a "` + strings.Repeat("é", 2*usualChunk) + `")`,
	} {
		if got, err := spell(document, len(document)); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %.80s, %v", document, got, err)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("<a>", n) + strings.Repeat("</a>", n) }
	attributed := func(n int) string {
		text := []byte("<a")
		for i := range n {
			text = fmt.Appendf(text, ` a%d=""`, i)
		}
		return string(text) + "/>"
	}
	doubling := func(n int, text string) string {
		subset := `<!ENTITY e0 "` + text + `">`
		for i := range n {
			subset += fmt.Sprintf(`<!ENTITY e%d "&e%d;&e%[2]d;">`, i+1, i)
		}
		return fmt.Sprintf("<!DOCTYPE a [%s]><a>&e%d;</a>", subset, n)
	}
	for within, past := range map[string]string{
		nested(MaxDepth): nested(MaxDepth + 1), attributed(MaxAttrs): attributed(MaxAttrs + 1),
		doubling(10, "text"): doubling(18, "text"), doubling(10, ""): doubling(19, ""),
	} {
		if _, err := spell(within, 0); err != nil {
			t.Errorf("%.40s: %v", within, err)
		}
		if _, err := spell(past, 0); err == nil || !strings.Contains(err.Error(), "the limit of") {
			t.Errorf("%.40s: %v", past, err)
		}
	}
}

func TestPlacesAreCountedAcrossChunks(t *testing.T) {
	document := "<a>" + strings.Repeat("<b>é</b>\r\n", 30_000) + strings.Repeat("<é/>", 30_000) + "</b>"
	if _, err := spell(document, 0); err == nil || !strings.HasPrefix(err.Error(), "line 30001, column 120001:") {
		t.Error(err)
	}
}

func TestAReadersErrorIsPassedOn(t *testing.T) {
	if _, err := Parse(io.MultiReader(strings.NewReader("<a/>"), iotest.ErrReader(io.ErrUnexpectedEOF)), 0); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error(err)
	}
}

func TestTrees(t *testing.T) {
	const text = `<!--c--><a><b n="1">x<c>y</c><!--no--><![CDATA[z]]></b><d/><b n="2"/></a>`
	document, err := Parse(strings.NewReader(text), 0)
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Collect(document.Root().Elements("b"))
	if len(all) != 2 || all[0].Content() != "xyz" || all[0].Attrs[0].Value != "1" || all[1].Parent.Parent != document || document.Children[0].Text != "c" {
		t.Errorf("got %+v", all)
	}

	var s Scanner
	for s.Reset(strings.NewReader(text), 0); err == nil && s.Depth() < 2; {
		_, err = s.Next()
	}
	if b, err := s.Element(); err != nil || b.Content() != "xyz" || b.Parent != nil {
		t.Fatalf("got %+v, %v", b, err)
	}
	if next, err := s.Next(); err != nil || next.Name.Local != "d" {
		t.Errorf("then came %+v, %v", next, err)
	}
}
