package text

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
)

// mapping is what ReplaceTextWithMapping looks matches up in.
//
// A key may have any character but a space or a tab, so a file with another separator cannot be
// refused, nor read in another way. It is used as it is, and the user is told of the doubt.
type mapping struct {
	values map[string]string
	// doubt is why it may not say what its writer meant.
	doubt string
	// misread has the keys that it would have with that other separator, each with the reason for a failure.
	misread map[string]string
}

func parseMapping(data []byte) (*mapping, error) {
	lines, err := charset.ListEntries(data)
	if err != nil {
		return nil, err
	}
	m := &mapping{values: map[string]string{}, misread: map[string]string{}}
	for line := range lines {
		key, value := splitEntry(line)
		m.values[key] = value
		if at := strings.IndexFunc(key, charset.IsOddBlank); at > 0 {
			reason := misparted(line, charset.OddBlank)
			// Amid a key that has a value, it may well be meant.
			if m.doubt = cmp.Or(m.doubt, reason); value == "" || strings.TrimSpace(key[at:]) == "" {
				m.misread[key[:at]] = reason
			}
		}
	}
	if len(m.values) == 0 {
		m.doubt = "the mapping has no entries, so nothing will be replaced"
	}
	m.noteTable(lines)
	return m, nil
}

func splitEntry(line string) (key, value string) {
	key = trimBlanks(line)
	if end := strings.IndexAny(key, " \t"); end >= 0 {
		return key[:end], trimBlanks(key[end:])
	}
	return key, ""
}

// noteTable notices a mapping that was saved as comma- or semicolon-separated values.
func (m *mapping) noteTable(lines iter.Seq[string]) {
	separator, name := charset.CommonSeparator(func(yield func(string) bool) {
		for key := range m.values {
			if strings.HasPrefix(key, "&") && strings.HasSuffix(key, ";") {
				key = "" // an entity, such as &amp;
			}
			if !yield(key) {
				return
			}
		}
	})
	if separator == "" {
		return
	}
	var reason string
	for line := range lines {
		m.doubt = cmp.Or(m.doubt, misparted(line, name))
		// Were every key to have a value, they might well be meant as they stand, like 1,000.
		if _, value := splitEntry(line); value == "" {
			reason = misparted(line, name)
			break
		}
	}
	if reason == "" {
		return
	}
	for key := range m.values {
		before, _, _ := strings.Cut(key, separator)
		m.misread[strings.Trim(before, `"`)] = reason
	}
}

func misparted(line, separator string) string {
	return fmt.Sprintf("the mapping has lines like %.60q, in which %s is part of the key; only a space or a tab parts a key from its value", line, separator)
}
