package scan

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

// ScanContent routes FlowFiles by whether their content has a term of a dictionary.
var ScanContent = component.Transform(standard+"ScanContent",
	"Routes FlowFiles by whether their content has any term of a dictionary file.", declareScanContent)

const (
	textTerms = "text"
	// maxTermBytes bounds the automaton, which may have a state for each byte.
	maxTermBytes = 128 << 20
)

func declareScanContent(s *component.Spec) component.TransformFunc {
	s.Tags("scan", "content", "dictionary", "search", "keywords", "Aho-Corasick", "route")
	s.FreeOfEffects()
	s.Details("A term may be anywhere, even inside a word, and the spaces around it in the file are part of it; a no-break space there gives a warning. The content is streamed and read once, however many terms there are, and only up to the first term that ends in it. " +
		"Of several that end there, the longest is reported. The terms may have 128 MB in all, and take up to 14 bytes of memory for each of theirs.\n\n" + dictionaryDetails)
	path := component.Prop(s, "Dictionary File", component.File, "The file of terms.")
	encoding := component.Prop(s, "Dictionary Encoding", component.Choices(
		component.Choice{Value: textTerms, Doc: "One term a line."},
		component.Choice{Value: "binary", Doc: "Each term comes after its length, in four bytes with the highest first."},
	), "How the file is laid out.").Default(textTerms)
	route := verdict(s, "FlowFiles that have a term.")
	termAttribute := s.Writes("matching.term", "The term that was found, read as UTF-8.")
	dictionary := declareDictionary(s, path, func(data []byte) (_ *automaton, doubt string, _ error) {
		if len(data) > maxTermBytes {
			return nil, "", fmt.Errorf("it is larger than %d MB", maxTermBytes>>20)
		}
		terms, err := parseTerms(data, encoding.Get() == textTerms)
		switch {
		case err != nil:
			return nil, "", err
		case len(terms) == 0:
			doubt = noTerms
		case encoding.Get() == textTerms:
			doubt = cmp.Or(tableDoubt(slices.Values(terms)), blankDoubt(terms))
		}
		return newAutomaton(terms, maxTableEntries), doubt, nil
	})

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		term, err := search(ctx, dictionary(), f)
		if err != nil {
			return nil, err
		}
		if term != "" {
			f.Set(termAttribute, string([]rune(term))) // U+FFFD for each byte that is not valid
		}
		return route(f, term != ""), nil
	}
}

func blankDoubt(terms []string) string {
	for _, term := range terms {
		if strings.TrimFunc(term, charset.IsOddBlank) != term {
			return fmt.Sprintf("the term %.60q begins or ends with %s, which the content must then have too", term, charset.OddBlank)
		}
	}
	return ""
}

// parseTerms returns the terms that are not empty.
func parseTerms(data []byte, text bool) (terms []string, _ error) {
	if text {
		lines, err := charset.ListEntries(data)
		if err != nil {
			return nil, err
		}
		return slices.Collect(lines), nil
	}
	for number := 1; len(data) > 0; number++ {
		if len(data) < 4 || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-4) {
			return nil, fmt.Errorf("it ends inside term %d; if it has one term a line, set Dictionary Encoding to text", number)
		}
		end := 4 + int(binary.BigEndian.Uint32(data))
		if end > 4 {
			terms = append(terms, string(data[4:end]))
		}
		data = data[end:]
	}
	return terms, nil
}

const chunkSize = 64 << 10

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// search returns the first term in the content, or "".
func search(ctx context.Context, a *automaton, f component.FlowFile) (term string, _ error) {
	buffer := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(buffer)
	content, at := f.Open(), root
	for left := f.Size(); left > 0 && term == ""; left -= chunkSize {
		chunk := buffer[:min(left, chunkSize)]
		if _, err := io.ReadFull(content, chunk); err != nil {
			return "", err
		}
		if at, term = a.feed(at, chunk); ctx.Err() != nil {
			return "", ctx.Err()
		}
	}
	return term, nil
}
