package mimeinfo

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/xmltext"
)

// builtin explains its own form.
//
//go:embed builtin.txt
var builtin string

var offsetPrefix = regexp.MustCompile(`^(\d+)(?::(\d+))?@`)

func (t *Table) readBuiltin() error {
	for line := range strings.Lines(builtin) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			if err := t.addBuiltin(words[0], words[1:]); err != nil {
				return fmt.Errorf("%s: %w", words[0], err)
			}
		}
	}
	return nil
}

func (t *Table) addBuiltin(mediaType string, words []string) (err error) {
	priority := usualPriority
	for _, word := range words {
		switch key, value, _ := strings.Cut(word, "="); {
		case word[0] == '.':
			err = t.addGlob(mediaType, "*"+word, false)
		case key == "name":
			err = t.addGlob(mediaType, value, false)
		case key == "is":
			keepFirst(t.parents, mediaType, value)
		case key == "alias":
			keepFirst(t.aliases, value, mediaType)
		case key == "root":
			cut := strings.LastIndexByte(value, '#')
			keepFirst(t.roots, xmltext.Name{Space: value[:cut], Local: value[cut+1:]}, mediaType)
		case key == "priority":
			priority, err = strconv.Atoi(value)
		default:
			t.magics = append(t.magics, magic{signature(word), mediaType, priority})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func signature(text string) *match {
	all := new(match)
	for test := range strings.SplitSeq(text, "&") {
		var first, last int
		if offsets := offsetPrefix.FindStringSubmatch(test); offsets != nil {
			first, _ = strconv.Atoi(offsets[1]) // both are digits
			last, _ = strconv.Atoi(cmp.Or(offsets[2], offsets[1]))
			test = test[len(offsets[0]):]
		}
		test, anyCase := strings.CutPrefix(test, "~")
		either := &match{needed: 1}
		for alternative := range strings.SplitSeq(test, "|") {
			value := unescape(alternative)
			either.children = append(either.children, &match{value: value, anyCase: anyCase, first: first, last: last})
			either.weight = max(either.weight, len(value))
		}
		all.children, all.needed, all.weight = append(all.children, either), all.needed+1, all.weight+either.weight
	}
	return all
}
