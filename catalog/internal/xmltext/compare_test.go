package xmltext

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
)

// The two sides write their tokens alike. encoding/xml leaves line breaks as they are in
// comments and instructions, and white space as it is in attributes.
var breaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func spaced(value string) string {
	return strings.Join(strings.FieldsFunc(value, func(r rune) bool { return r <= ' ' }), " ")
}

func ownTokens(document string, size int) (string, error) {
	var s Scanner
	var out []byte
	for s.Reset(strings.NewReader(document), int64(size)); ; {
		t, err := s.Next()
		if err != nil {
			return string(out), err
		}
		switch t.Kind {
		case Start:
			out = fmt.Appendf(out, "(%q %s", spaced(t.Name.Space), t.Name.Local)
			for _, a := range t.Attrs {
				out = fmt.Appendf(out, " %q %s=%q", spaced(a.Space), a.Local, spaced(a.Value))
			}
			if size < len(document) { // so that the short cut is compared with the long way
				if text, ok := s.Leaf(); ok && text != "" {
					out = fmt.Appendf(out, "%q)", text)
				} else if ok {
					out = append(out, ')')
				}
			}
		case End:
			out = append(out, ')')
		case Comment:
			out = fmt.Appendf(out, "!%q", t.Text)
		case Instruction:
			out = fmt.Appendf(out, "?%s%q", t.Name.Local, t.Text)
		default:
			out = fmt.Appendf(out, "%q", t.Text)
		}
	}
}

func standardTokens(document string) (string, error) {
	var out []byte
	for decoder, depth := xml.NewDecoder(strings.NewReader(document)), 0; ; {
		token, err := decoder.Token()
		switch t := token.(type) {
		case nil:
			return string(out), err
		case xml.StartElement:
			depth, out = depth+1, fmt.Appendf(out, "(%q %s", spaced(t.Name.Space), t.Name.Local)
			for _, a := range t.Attr {
				if a.Name.Space != "xmlns" && a.Name != (xml.Name{Local: "xmlns"}) {
					out = fmt.Appendf(out, " %q %s=%q", spaced(a.Name.Space), a.Name.Local, spaced(a.Value))
				}
			}
		case xml.EndElement:
			depth, out = depth-1, append(out, ')')
		case xml.Comment:
			out = fmt.Appendf(out, "!%q", breaks.Replace(string(t)))
		case xml.ProcInst:
			if t.Target != "xml" {
				out = fmt.Appendf(out, "?%s%q", t.Target, breaks.Replace(string(t.Inst)))
			}
		case xml.CharData:
			if depth > 0 {
				out = fmt.Appendf(out, "%q", t)
			}
		}
	}
}

var (
	// beyondStandard is what encoding/xml lacks or takes amiss: DOCTYPEs, other encodings and versions, and xmlns as a URI or an element.
	beyondStandard = regexp.MustCompile(`<!DOCTYPE|<\?xml[^>]*(encoding|version\s*=\s*.1\.(0\d|[1-9]))|["'<]xmlns["'\s/>]`)
	// unchecked is our messages for the faults that encoding/xml lets through.
	unchecked = regexp.MustCompile(`root element|no XML element|given twice|declares the prefix|cannot stand|where a space|XML declaration|` +
		`processing instruction|cannot hold the character|not UTF-8|no character that|limit of|ends within "<!`)
	// oddName is one that XML allows and its namespaces do not, such as "a:" or "a:1".
	oddName = regexp.MustCompile(`[<\s]:|:[^A-Za-z_]`)
)

// FuzzAgainstEncodingXML checks that both give the same tokens, that we refuse only what we
// must, and that it makes no difference where a chunk ends.
func FuzzAgainstEncodingXML(f *testing.F) {
	for _, examples := range []map[string]string{wellFormed, illFormed} {
		for document := range examples {
			f.Add(document, uint8(7))
		}
	}
	f.Fuzz(func(t *testing.T, document string, cut uint8) {
		got, err := ownTokens(document, len(document))
		fault, refused := errors.AsType[*Error](err)
		if !refused && !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		if !strings.Contains(document, "<?xml") {
			if again, errAgain := ownTokens(document, 3+int(cut)); errors.As(errAgain, new(*Error)) != refused || !refused && again != got {
				t.Fatalf("whole: %s, %v; cut: %s, %v", got, err, again, errAgain)
			}
		}
		if beyondStandard.MatchString(document) || encodingOf([]byte(document)) != "" {
			return
		}
		want, wantErr := standardTokens(document)
		switch accepted := errors.Is(wantErr, io.EOF); {
		case refused && accepted && !unchecked.MatchString(fault.Message) && !oddName.MatchString(document):
			t.Fatalf("refused: %v", err)
		case refused:
		case accepted && got != want:
			t.Fatalf("got  %s\nwant %s", got, want)
		// encoding/xml has the narrower names of XML's fourth edition.
		case !accepted && (!strings.Contains(wantErr.Error(), "invalid XML name") || !strings.ContainsFunc(wantErr.Error(), func(r rune) bool { return r > '~' })):
			t.Fatalf("accepted, despite: %v", wantErr)
		}
	})
}

func BenchmarkTokens(b *testing.B) {
	document := "<all>" + strings.Repeat("\n  <user id=\"123456\">\n    <name>Ann Lee</name>\n    <city>Tromsø</city>\n    <note>paid &amp; sent by post</note>\n  </user>", 10_000) + "</all>"
	b.Run("xmltext", func(b *testing.B) {
		b.SetBytes(int64(len(document)))
		for b.Loop() {
			var s Scanner
			s.Reset(strings.NewReader(document), 0)
			for err := error(nil); err == nil; {
				_, err = s.Next()
			}
		}
	})
	b.Run("standard", func(b *testing.B) {
		b.SetBytes(int64(len(document)))
		for b.Loop() {
			for decoder, err := xml.NewDecoder(strings.NewReader(document)), error(nil); err == nil; {
				_, err = decoder.Token()
			}
		}
	})
}
