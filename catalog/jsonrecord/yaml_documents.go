package jsonrecord

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// yamlDocuments translates documents as simple ones until one is not, and leaves that and the rest to the library.
type yamlDocuments struct {
	in       *bufio.Reader
	y        *yamlToJSON
	document []byte
	// lines counts those that have been translated.
	lines int
}

func newYAMLTranslator(in io.Reader) io.Reader {
	d := &yamlDocuments{in: bufio.NewReader(in), y: &yamlToJSON{line: 1}}
	return &translator{more: d.more}
}

func (d *yamlDocuments) more(out []byte) ([]byte, error) {
	if d.y.decoder != nil {
		return d.y.more(out)
	}
	whole, err := d.read()
	if err != nil && !errors.Is(err, io.EOF) {
		return out, err
	}
	text, printer, line := string(d.document), d.y.printer, d.y.line
	d.y.printer.Out = out
	if whole && d.y.translateSimple(withoutMarker(text), d.lines+1) {
		d.lines += strings.Count(text, "\n")
		return append(d.y.printer.Out, ' '), err
	}
	d.y.printer, d.y.line = printer, line
	d.y.decode(io.MultiReader(strings.NewReader(text), d.in), d.lines)
	return d.y.more(out)
}

const documentMarker = "---"

// read takes the lines before the next one that starts like a document, unless they are too many.
func (d *yamlDocuments) read() (whole bool, err error) {
	for d.document = d.document[:0]; len(d.document) <= maxYAMLDocument; {
		line, err := d.in.ReadSlice('\n')
		d.document = append(d.document, line...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil {
			return true, err
		}
		next, err := d.in.Peek(len(documentMarker) + 1)
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		if after, found := bytes.CutPrefix(next, []byte(documentMarker)); found && len(bytes.Trim(after, " \r\n")) == 0 {
			return true, nil
		}
	}
	return false, nil
}

// withoutMarker leaves the marker if its line has more, which is then not simple.
func withoutMarker(document string) string {
	if after, found := strings.CutPrefix(document, documentMarker); found && (strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "\r\n")) {
		return after
	}
	return document
}
