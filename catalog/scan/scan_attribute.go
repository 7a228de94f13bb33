package scan

import (
	"context"
	"iter"
	"maps"
	"strings"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// ScanAttribute routes FlowFiles by whether attribute values are in a dictionary.
var ScanAttribute = component.Transform(standard+"ScanAttribute",
	"Routes FlowFiles by whether the values of their attributes are in a dictionary file.", declareScanAttribute)

const (
	anyMatches = "At Least 1 Must Match"
	allMatch   = "All Must Match"
)

type termSet map[string]struct{}

// add takes a term with and without the blanks around it, which whoever typed them may not have seen.
func (t termSet) add(term string) {
	t[term] = struct{}{}
	if bare := strings.TrimSpace(term); bare != "" {
		t[bare] = struct{}{}
	}
}

func declareScanAttribute(s *component.Spec) component.TransformFunc {
	s.Tags("scan", "attributes", "dictionary", "allow list", "block list", "route")
	s.FreeOfEffects()
	s.Details("A value must be a whole term, with or without the blanks that are around that in the file. With All Must Match, a FlowFile that has none of the attributes is matched.\n\n" + dictionaryDetails)
	path := component.Prop(s, "Dictionary File", component.File, "The file of terms.").Environment()
	names := component.Prop(s, "Attribute Pattern", attrname.Regex, "A regular expression for the whole names of the attributes to look up.").Default(".*")
	criteria := component.Prop(s, "Match Criteria", component.OneOf(anyMatches, allMatch), "How many of those attributes must be in the dictionary.").Default(anyMatches)
	filter := component.Prop(s, "Dictionary Filter Pattern", component.Regex,
		"A regular expression for the whole lines of the dictionary that count. If it has a group, the term is what that captures.").Optional()
	route := verdict(s, "FlowFiles whose attributes are in the dictionary.")
	s.Validate(func() error {
		if filter.IsSet() && filter.Get().NumGroups() > 1 {
			return filter.Invalidf("may have only one capturing group")
		}
		return nil
	})
	dictionary := declareDictionary(s, path, func(data []byte) (termSet, string, error) {
		lines, err := charset.ListEntries(data)
		if err != nil {
			return nil, "", err
		}
		terms, err := newTermSet(lines, filter.Get())
		if len(terms) == 0 {
			return terms, noTerms, err
		}
		return terms, tableDoubt(maps.Keys(terms)), err
	})

	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		terms, all := dictionary(), criteria.Get() == allMatch
		found := all
		for name, value := range f.All() {
			chosen, err := names.Get().Matches(name)
			if err != nil {
				return nil, err
			}
			if !chosen {
				continue
			}
			if _, found = terms[value]; found != all {
				break
			}
		}
		return route(f, found), nil
	}
}

func newTermSet(lines iter.Seq[string], filter *javaregex.Regexp) (termSet, error) {
	terms := termSet{}
	if filter == nil {
		for line := range lines {
			terms.add(line)
		}
		return terms, nil
	}
	matcher := filter.Matcher("")
	defer matcher.Release()
	for line := range lines {
		matcher.Reset(line)
		matches, err := matcher.Matches()
		if err != nil {
			return nil, err
		}
		if term, captured := matcher.Group(filter.NumGroups()); matches && captured {
			terms.add(term)
		}
	}
	return terms, nil
}
