package jsondoc

import (
	"errors"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/jsonpath"
)

const (
	// maxDocument is the most content that is parsed in memory.
	maxDocument = 256 << 20
	// maxPooled is the most input after which a workspace is used again.
	maxPooled = 8 << 20

	emptyString = "empty string"
	nullString  = "the string 'null'"

	readerDetails = "The content must be one JSON value in UTF-8, with or without a byte order mark, nested at most 1,000 deep. " +
		"JSON lines, and a document that is only `null`, go to failure. Numbers keep every digit."
)

var pathKind = component.NewKind("JSONPath", jsonpath.Compile)

var stringLimit = component.Convert(component.DataSize, func(size int64) (int, error) {
	if size == 0 {
		return 0, errors.New("must be more than 0 B")
	}
	return int(min(size, jsonpath.MaxSize)), nil
})

// workspace is the memory that one call works in.
type workspace struct {
	doc    jsonpath.Document
	text   []byte
	pieces []piece
}

// piece is a range of a workspace's text or, if inContent, of the input.
type piece struct {
	offset, length int64
	inContent      bool
	absent         bool // the path found nothing
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func newWorkspace(maxStringLength int) *workspace {
	w := workspaces.Get().(*workspace)
	w.doc.MaxStringLength, w.text, w.pieces = maxStringLength, w.text[:0], w.pieces[:0]
	return w
}

// release gives the workspace back, unless a large input may have swollen it.
func (w *workspace) release(inputSize int64) {
	if inputSize <= maxPooled {
		workspaces.Put(w)
	}
}

func (w *workspace) parse(f component.FlowFile) error {
	content, err := f.Bytes(maxDocument)
	if err != nil {
		return err
	}
	if err := w.doc.Parse(content); err != nil {
		return err
	}
	if w.doc.Root().Kind() == jsonpath.Null {
		return errors.New("the JSON document is only null")
	}
	return nil
}

// reader is the properties that the JSONPath processors share.
type reader struct {
	null      *component.Property[string]
	maxString *component.Property[int]
}

func declareReader(s *component.Spec) reader {
	return reader{
		null: component.Prop(s, "Null Value Representation", component.OneOf(emptyString, nullString),
			"What a result that is null becomes.").Default(emptyString),
		maxString: component.Prop(s, "Max String Length", stringLimit,
			"A document with a string of more characters than this goes to failure.").Default("20 MB"),
	}
}

// blanks reports whether a result is to be written as nothing.
func (r reader) blanks(v jsonpath.Value) bool {
	return v.Kind() == jsonpath.Null && r.null.Get() == emptyString
}

// render adds a result to the workspace's text.
func (r reader) render(w *workspace, v jsonpath.Value) piece {
	start := len(w.text)
	if !r.blanks(v) {
		w.text = v.AppendText(w.text)
	}
	return piece{offset: int64(start), length: int64(len(w.text) - start)}
}
