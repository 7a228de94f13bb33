package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/component"
)

// surround puts text before and after the old text, or with discard in its place.
type surround struct {
	before, after *component.Expression[string] // either may be nil
	discard       bool
}

func (e surround) prepare(j *job) (err error) {
	j.before, j.after = "", ""
	if e.before != nil {
		j.before, err = e.before.Eval(j.file)
	}
	if e.after != nil && err == nil {
		j.after, err = e.after.Eval(j.file)
	}
	return err
}

func (e surround) apply(j *job, text string, ending int) error {
	body, end := text[:len(text)-ending], text[len(text)-ending:]
	if e.discard {
		body = ""
	}
	body = j.passMark(body)
	j.write(j.before)
	j.write(body)
	j.write(j.after)
	j.write(end)
	return nil
}

// literalEdit replaces each occurrence of some text.
type literalEdit struct{ search, replacement *component.Expression[string] }

func (e literalEdit) prepare(j *job) (err error) {
	if j.search, err = e.search.Eval(j.file); err != nil {
		return err
	}
	if j.search == "" {
		return errors.New("the Search Value is empty for this FlowFile")
	}
	j.after, err = e.replacement.Eval(j.file)
	return err
}

func (literalEdit) apply(j *job, text string, _ int) error {
	for {
		before, rest, found := strings.Cut(text, j.search)
		if j.write(before); !found {
			return nil
		}
		j.write(j.after)
		if err := j.spill(); err != nil {
			return err
		}
		text = rest
	}
}

// substitution replaces ${name} with an attribute, in whose value it goes on replacing.
type substitution struct{}

// maxNestedVariables is how many further variables one variable may lead to.
const maxNestedVariables = 1000

func (substitution) prepare(*job) error { return nil }

func (substitution) apply(j *job, text string, _ int) error {
	return (&expansion{job: j}).expand(text)
}

type expansion struct {
	*job
	open   []string // the variables whose values are being expanded
	nested int
}

func (x *expansion) expand(text string) error {
	for end := -1; ; {
		start := strings.Index(text, "${")
		if start >= 0 && end < start {
			end = start + strings.IndexByte(text[start:], '}')
		}
		if start < 0 || end < start {
			x.write(text)
			return nil
		}
		used := end + 1
		if start > 0 && text[start-1] == '$' {
			x.write(text[:start-1])
			x.write("${")
			used = start + len("${")
		} else {
			x.write(text[:start])
			if err := x.variable(text[start:used]); err != nil {
				return err
			}
		}
		text, end = text[used:], end-used
	}
}

// variable writes the value of ${name} or ${name:-default}, or itself if it has none.
func (x *expansion) variable(reference string) error {
	inner := reference[len("${") : len(reference)-len("}")]
	name, fallback, known := strings.Cut(inner, ":-")
	if strings.Contains(name, "${") {
		name, known = inner, false
	}
	value, ok := x.file.Attr(name)
	switch {
	case !ok && !known:
		x.write(reference)
		return nil
	case !ok:
		value = fallback
	}
	if len(x.open) == 0 {
		x.nested = 0
	} else if x.nested++; x.nested > maxNestedVariables {
		return fmt.Errorf("the variable %q leads to more than %d others", x.open[0], maxNestedVariables)
	}
	if slices.Contains(x.open, name) {
		return fmt.Errorf("the variable %q refers to itself", name)
	}
	x.open = append(x.open, name)
	if err := x.expand(value); err != nil {
		return err
	}
	x.open = x.open[:len(x.open)-1]
	return x.spill()
}
