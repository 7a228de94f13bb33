package javaregex

import (
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// A Replacement is a parsed replacement text for one pattern, in which $1 and
// ${name} stand for groups and a backslash quotes the next character. It is
// safe for concurrent use.
type Replacement struct {
	re    *Regexp
	parts []replacementPart
	tail  string
}

// A replacementPart is some fixed text followed by a group.
type replacementPart struct {
	text  string
	group int
}

var replacementQuoter = strings.NewReplacer(`\`, `\\`, `$`, `\$`)

// QuoteReplacement returns a replacement text that stands for exactly s.
func QuoteReplacement(s string) string { return replacementQuoter.Replace(s) }

// Replacement parses a replacement text. A malformed one, or one that refers
// to a group the pattern lacks, gives a [*SyntaxError].
func (re *Regexp) Replacement(text string) (*Replacement, error) {
	r := &Replacement{re: re}
	if !strings.ContainsAny(text, `\$`) {
		r.tail = text
		return r, nil
	}
	fail := func(at int, reason string) (*Replacement, error) {
		return nil, &SyntaxError{Pattern: text, Column: utf8.RuneCountInString(text[:at]) + 1, Reason: reason}
	}
	var fixed []byte
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			if i+1 == len(text) {
				return fail(i, "replacement ends in a backslash")
			}
			i++
			fixed = append(fixed, text[i])
		case '$':
			group, length, problem := re.groupReference(text[i+1:])
			if problem != "" {
				return fail(i, problem)
			}
			r.parts = append(r.parts, replacementPart{string(fixed), group})
			fixed = fixed[:0]
			i += length
		default:
			fixed = append(fixed, text[i])
		}
	}
	r.tail = string(fixed)
	return r, nil
}

// groupReference reads what follows a dollar sign.
func (re *Regexp) groupReference(s string) (group, length int, problem string) {
	if rest, ok := strings.CutPrefix(s, "{"); ok {
		name, _, closed := strings.Cut(rest, "}")
		if !closed {
			return 0, 0, "group name has no closing }"
		}
		if group = re.GroupIndex(name); group < 0 {
			return 0, 0, fmt.Sprintf("the pattern has no group named %q", name)
		}
		return group, len(name) + 2, ""
	}
	// Digits after the first belong to the number only while it names a group.
	for ; length < len(s) && isDigit(rune(s[length])); length++ {
		longer := group*10 + int(s[length]-'0')
		if length > 0 && longer > re.NumGroups() {
			break
		}
		group = longer
	}
	switch {
	case length == 0:
		return 0, 0, `$ must be followed by a group number or {name}; write \$ for a dollar sign`
	case group > re.NumGroups():
		return 0, 0, fmt.Sprintf("the pattern has no group %d", group)
	}
	return group, length, ""
}

// Expand appends the replacement for the current match of m, which must
// belong to the same pattern. A group that took no part adds nothing.
func (r *Replacement) Expand(dst []byte, m *Matcher) []byte {
	for _, part := range r.parts {
		group, _ := m.Group(part.group)
		dst = append(append(dst, part.text...), group...)
	}
	return append(dst, r.tail...)
}

// AppendAll appends s with every match replaced, and counts the matches.
// After an error, dst comes back as it was.
func (r *Replacement) AppendAll(dst []byte, s string) (out []byte, matches int, err error) {
	return r.appendUpTo(dst, s, -1)
}

// AppendFirst is [Replacement.AppendAll] for the first match alone.
func (r *Replacement) AppendFirst(dst []byte, s string) (out []byte, matches int, err error) {
	return r.appendUpTo(dst, s, 1)
}

// AppendWithin appends the text of m with its current match and all later ones replaced. Each
// may add a long replacement, so it gives up as soon as dst has more than limit bytes.
func (r *Replacement) AppendWithin(dst []byte, m *Matcher, limit int) (out []byte, whole bool, err error) {
	for copied := 0; len(dst) <= limit; {
		start, end := m.Span(0)
		dst, copied = r.Expand(append(dst, m.text[copied:start]...), m), end
		if found, err := m.Find(); !found {
			return append(dst, m.text[copied:]...), err == nil, err
		}
	}
	return dst, false, nil
}

// ReplaceAll returns s with every match replaced.
func (r *Replacement) ReplaceAll(s string) (string, error) {
	return r.re.replace(s, -1, func() (*Replacement, error) { return r, nil })
}

// ReplaceFirst returns s with its first match replaced.
func (r *Replacement) ReplaceFirst(s string) (string, error) {
	return r.re.replace(s, 1, func() (*Replacement, error) { return r, nil })
}

// ReplaceAll returns s with every match replaced. As in Java, a malformed
// replacement is an error only if something matches.
func (re *Regexp) ReplaceAll(s, replacement string) (string, error) {
	return re.replace(s, -1, func() (*Replacement, error) { return re.Replacement(replacement) })
}

// ReplaceFirst is [Regexp.ReplaceAll] for the first match alone.
func (re *Regexp) ReplaceFirst(s, replacement string) (string, error) {
	return re.replace(s, 1, func() (*Replacement, error) { return re.Replacement(replacement) })
}

// replace asks for the replacement, and allocates, only once something matches.
func (re *Regexp) replace(s string, limit int, replacement func() (*Replacement, error)) (string, error) {
	m := re.Matcher(s)
	defer m.Release()
	found, err := m.Find()
	if err != nil {
		return "", err
	}
	if !found {
		return s, nil
	}
	r, err := replacement()
	if err != nil {
		return "", err
	}
	out, _, err := r.appendFromMatch(make([]byte, 0, len(s)+len(r.tail)), m, limit)
	return unsafe.String(unsafe.SliceData(out), len(out)), err // nothing else refers to out
}

func (r *Replacement) appendUpTo(dst []byte, s string, limit int) ([]byte, int, error) {
	m := r.re.Matcher(s)
	defer m.Release()
	if _, err := m.Find(); err != nil {
		return dst, 0, err
	}
	return r.appendFromMatch(dst, m, limit)
}

// appendFromMatch appends the text of m, whose first search has been made,
// with up to limit matches replaced.
func (r *Replacement) appendFromMatch(dst []byte, m *Matcher, limit int) ([]byte, int, error) {
	out, copied, matches := dst, 0, 0
	var p pace
	for m.found {
		start, end := m.Span(0)
		out = r.Expand(append(out, m.text[copied:start]...), m)
		copied = end
		if matches++; matches == limit {
			break
		}
		if _, err := m.findPaced(&p); err != nil {
			return dst, 0, err
		}
	}
	return append(out, m.text[copied:]...), matches, nil
}
