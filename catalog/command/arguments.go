package command

import (
	"errors"
	"strings"

	"runnel.example/runnel/expression"
)

// slot stands for the result of an expression while text is split. No argument can hold one.
const slot = "\x00"

// split cuts text at each delimiter, tab and line break that is not between double quotes,
// and drops the quotes. Two delimiters in a row have an empty argument between them.
func split(text, delimiter string) []string {
	var arguments []string
	var current strings.Builder
	quoted := false
	for text != "" {
		width := 1
		if strings.HasPrefix(text, delimiter) {
			width = len(delimiter)
		}
		switch c := text[:width]; c {
		case delimiter, "\t", "\r", "\n":
			if quoted {
				current.WriteString(c)
			} else {
				arguments = append(arguments, current.String())
				current.Reset()
			}
		case `"`:
			quoted = !quoted
		default:
			current.WriteString(c)
		}
		text = text[width:]
	}
	return append(arguments, current.String())
}

// splitAround splits only the text that the flow's author wrote, and then puts in what its
// expressions give, so that no attribute can start an argument or a quotation.
// It also returns the evaluated text in one piece.
func splitAround(template *expression.Expr, attributes expression.Attributes, delimiter string) (arguments []string, whole string, err error) {
	var results []string
	outline, err := template.EvalQuoted(attributes, func(result string) string {
		results = append(results, result)
		return slot
	})
	if err != nil {
		return nil, "", err
	}
	if strings.Count(outline, slot) != len(results) || delimiter == slot {
		return nil, "", errors.New("an argument cannot hold a NUL character")
	}
	whole, _ = fill(outline, results)
	if whole == "" || strings.TrimSpace(outline) == "" {
		return nil, whole, nil
	}
	arguments = split(outline, delimiter)
	for i := range arguments {
		arguments[i], results = fill(arguments[i], results)
	}
	return arguments, whole, nil
}

// fill puts results into the slots of text, and returns those that are left.
func fill(text string, results []string) (string, []string) {
	var filled strings.Builder
	for {
		before, after, found := strings.Cut(text, slot)
		filled.WriteString(before)
		if !found {
			return filled.String(), results
		}
		filled.WriteString(results[0])
		text, results = after, results[1:]
	}
}
