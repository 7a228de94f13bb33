package files

import (
	"errors"
	"path"
	"slices"
	"strings"
)

const (
	stemVariable = "${filename}"
	// stemSlot stands for that variable in a parsed pattern. No file name has one.
	stemSlot        = "\x00"
	maxAlternatives = 256
)

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// rollingPattern is a glob in Java's syntax, as patterns for [path.Match], which has no braces.
type rollingPattern struct {
	text         string
	alternatives []string
}

func parseRollingPattern(text string) (*rollingPattern, error) {
	if text == "" || strings.Contains(text, stemSlot) {
		return nil, errors.New("must not be empty, or hold a NUL character")
	}
	globs := []string{""}
	for rest := strings.NewReplacer(stemVariable, stemSlot, "[!", "[^").Replace(text); rest != ""; {
		open := indexUnescaped(rest, '{')
		choices, after := []string{rest}, ""
		if open > 0 {
			choices, after = []string{rest[:open]}, rest[open:]
		} else if open == 0 {
			end := indexUnescaped(rest, '}')
			if end < 0 || indexUnescaped(rest[1:end], '{') >= 0 {
				return nil, errors.New("each { needs a } before the next {")
			}
			choices, after = strings.Split(rest[1:end], ","), rest[end+1:]
		}
		if len(globs)*len(choices) > maxAlternatives {
			return nil, errors.New("its braces give more than 256 alternatives")
		}
		var longer []string
		for _, glob := range globs {
			for _, choice := range choices {
				longer = append(longer, glob+choice)
			}
		}
		globs, rest = longer, after
	}
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return nil, errors.New(`it has a [ with no ], or ends in \`)
		}
	}
	return &rollingPattern{text, globs}, nil
}

func indexUnescaped(text string, c byte) int {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case c:
			return i
		case '\\':
			i++
		}
	}
	return -1
}

// splitExtension cuts a name before its last dot.
func splitExtension(name string) (stem, extension string) {
	extension = path.Ext(name)
	return name[:len(name)-len(extension)], extension
}

// pick returns the sorted names that are rolled files of the one that is tailed.
func (p *rollingPattern) pick(sorted []string, tailed string) (names []string) {
	stem, _ := splitExtension(tailed)
	for _, glob := range p.alternatives {
		// Only names with the literal start are tried, or many logs in one directory would cost its square.
		prefix := strings.ReplaceAll(glob[:strings.IndexAny(glob+"*", `*?[\`)], stemSlot, stem)
		glob = strings.ReplaceAll(glob, stemSlot, globEscaper.Replace(stem))
		first, _ := slices.BinarySearch(sorted, prefix)
		for _, name := range sorted[first:] {
			if !strings.HasPrefix(name, prefix) {
				break
			}
			if matches, _ := path.Match(glob, name); matches && name != tailed {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
