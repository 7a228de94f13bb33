package scan

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/reload"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

const noTerms = "the dictionary gives no terms, so none will be found"

// A dictionary is the terms of a file. Any file may be meant as it is, even an empty
// one, so doubt only says why it probably is not.
type dictionary[T any] struct {
	terms T
	doubt string
}

// declareDictionary reads and follows the file, and tells the user of any doubt.
func declareDictionary[T any](s *component.Spec, path *component.Property[string], parse func(data []byte) (terms T, doubt string, err error)) func() T {
	file := reload.DeclareForProcessor(s, path, func(data []byte) (*dictionary[T], error) {
		terms, doubt, err := parse(data)
		if err == nil && doubt != "" {
			s.Log().Warn(doubt, "file", path.Get())
		}
		return &dictionary[T]{terms, doubt}, err
	})
	s.Verify("Check its terms", func(context.Context, expression.Attributes) (string, error) {
		switch read := file.Get(); {
		case read == nil:
			return "", component.Skip("The file was not read.")
		case read.doubt != "":
			return "", errors.New(read.doubt)
		}
		return "It has terms.", nil
	})
	return func() T { return file.Get().terms }
}

// tableDoubt notices lines that were saved as comma- or semicolon-separated values.
func tableDoubt(lines iter.Seq[string]) string {
	if _, name := charset.CommonSeparator(lines); name != "" {
		return fmt.Sprintf("every line of the dictionary has %s, which does not part terms: each whole line is one term", name)
	}
	return ""
}
