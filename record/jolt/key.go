package jolt

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A term is a key of a specification, or one step of a path.
type term struct {
	kind termKind
	// text is a literal's or a constant's. For the others it is the spelling that orders them.
	text string
	// pieces are what lies around the stars of a pattern, or around the references of a template.
	pieces []string
	refs   []reference
	// number is an explicit index, or how many levels up a count or a lookup starts.
	number int
	path   path
	// inArray marks a step in brackets.
	inArray bool
}

type termKind uint8

const (
	literal  termKind = iota // name
	template                 // a-&1
	pattern                  // a-*
	anyKey                   // *
	self                     // @
	lookup                   // @(1,a.b)
	keyOf                    // $(1,2)
	constant                 // #text
	position                 // [2]
	count                    // [#2]
	newPlace                 // []
)

// A reference is to the key that matched some levels up, or to what one of its stars matched.
type reference struct{ up, star int }

// cutUnescaped splits at each separator that has no backslash, and takes the backslashes out.
func cutUnescaped(s string, separator byte) []string {
	var pieces []string
	var piece []byte
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			if i++; i < len(s) {
				piece = append(piece, s[i])
			}
		case separator:
			pieces, piece = append(pieces, string(piece)), piece[:0]
		default:
			piece = append(piece, s[i])
		}
	}
	return append(pieces, string(piece))
}

func has(s string, operator byte) bool { return len(cutUnescaped(s, operator)) > 1 }

func unescape(s string) string { return strings.Join(cutUnescaped(s, '*'), "*") }

// alternatives splits a|b.
func alternatives(key string) []string { return strings.Split(strings.TrimRight(key, "|"), "|") }

func parseTerm(s string) (term, error) {
	switch {
	case s == "@":
		return term{kind: self, text: s}, nil
	case strings.HasPrefix(s, "$"):
		ref, err := parseReference(s[1:])
		return term{kind: keyOf, text: fmt.Sprint("$", ref), refs: []reference{ref}}, err
	case strings.HasPrefix(s, "#"):
		return parseConstant(unescape(s[1:]))
	case strings.HasPrefix(s, "["):
		return parseBrackets(s)
	case strings.HasPrefix(s, "@"):
		return parseLookup(s[1:])
	case has(s, '@'):
		return term{}, errors.New(`@ must come first; write \\@ for the character`)
	case has(s, '&') && has(s, '*'):
		return term{}, errors.New("a key cannot have both & and *")
	case has(s, '&'):
		return parseTemplate(s)
	}
	return wildcard(cutUnescaped(s, '*')), nil
}

// wildcard makes the term that has a star between each two pieces.
func wildcard(pieces []string) term {
	switch spelled := strings.Join(pieces, "*"); {
	case len(pieces) == 1:
		return term{kind: literal, text: spelled}
	case spelled == "*":
		return term{kind: anyKey, text: spelled}
	default:
		return term{kind: pattern, text: spelled, pieces: pieces}
	}
}

func unwrap(s string) (string, error) {
	if !strings.HasPrefix(s, "(") {
		return s, nil
	}
	if !strings.HasSuffix(s, ")") {
		return "", errors.New("a ( is not closed")
	}
	return s[1 : len(s)-1], nil
}

func parseConstant(s string) (term, error) {
	if s == "" {
		return term{}, errors.New("# must be followed by the text to write")
	}
	s, err := unwrap(s)
	return term{kind: constant, text: s}, err
}

// parseIndex reads a whole number that is not negative.
func parseIndex(s string) (int, bool) {
	if s == "" || s[0] > '9' { // spares the error's allocation
		return 0, false
	}
	n, err := strconv.ParseInt(s, 10, 32)
	return int(n), err == nil && n >= 0
}

// parseReference reads what follows & or $: nothing, 1, (1) or (1,2).
func parseReference(s string) (reference, error) {
	if s == "" {
		return reference{}, nil
	}
	inside, _ := unwrap(s)
	first, second, both := strings.Cut(inside, ",")
	up, upOK := parseIndex(first)
	star, starOK := parseIndex(second)
	if !upOK || both && (!starOK || inside == s) {
		return reference{}, fmt.Errorf("%q is no reference; write one like &, &1 or &(1,2)", s)
	}
	return reference{up, star}, nil
}

func parseTemplate(s string) (term, error) {
	parts := cutUnescaped(s, '&')
	t := term{kind: template, text: parts[0], pieces: parts[:1:1]}
	for _, part := range parts[1:] {
		rest := strings.TrimLeft(part, "0123456789(),")
		ref, err := parseReference(part[:len(part)-len(rest)])
		if err != nil {
			return t, err
		}
		t.refs, t.pieces = append(t.refs, ref), append(t.pieces, rest)
		t.text += fmt.Sprintf("&(%d,%d)%s", ref.up, ref.star, rest)
	}
	return t, nil
}

func parseLookup(s string) (t term, err error) {
	if s, err = unwrap(s); err != nil {
		return t, err
	}
	if s == "" || has(s, '@') || strings.Contains(s, "[]") {
		return t, errors.New("a lookup is written like @(1,a.b), and cannot have @ or [] in it")
	}
	if '0' <= s[0] && s[0] <= '9' {
		up, rest, _ := strings.Cut(s, ",")
		var ok bool
		if t.number, ok = parseIndex(up); !ok {
			return t, fmt.Errorf("%q is not a number of levels", up)
		}
		s = rest
	}
	t.kind, t.text = lookup, fmt.Sprintf("@(%d,%s)", t.number, s)
	t.path, err = parsePath(s)
	return t, err
}

func parseBrackets(s string) (t term, err error) {
	inside, ok := strings.CutSuffix(s[1:], "]")
	switch {
	case !ok:
	case inside == "":
		t.kind = newPlace
	case inside[0] == '&':
		t, err = parseTemplate(inside)
		ok = err != nil || len(t.refs) == 1 && t.pieces[1] == ""
	case inside[0] == '@':
		t, err = parseLookup(inside[1:])
	case inside[0] == '#':
		t.kind = count
		t.number, ok = parseIndex(cmp.Or(inside[1:], "0"))
	default:
		t.kind = position
		t.number, ok = parseIndex(inside)
	}
	if !ok {
		return t, fmt.Errorf("%s is no index; write one like [], [0], [&1], [#2] or [@(1,a)]", s)
	}
	t.text, t.inArray = s, true
	return t, err
}

// matches reports whether a literal or a wildcard accepts a key. Each star of a pattern takes as
// little as it can, and at least one character; what they took goes to stars, unless that is nil.
func (t *term) matches(key string, stars []string) bool {
	if t.kind != pattern {
		return t.kind == anyKey || t.kind == literal && t.text == key
	}
	last := len(t.pieces) - 1
	key, starts := strings.CutPrefix(key, t.pieces[0])
	key, ends := strings.CutSuffix(key, t.pieces[last])
	if !starts || !ends {
		return false
	}
	for i, piece := range t.pieces[1:last] {
		_, first := utf8.DecodeRuneInString(key)
		at := strings.Index(key[first:], piece)
		if at < 0 {
			return false
		}
		if stars != nil {
			stars[i] = key[:first+at]
		}
		key = key[first+at+len(piece):]
	}
	if stars != nil {
		stars[last-1] = key
	}
	return key != ""
}

// bySpecificity is the order in which keys that are not literal get their chance.
func bySpecificity(a, b *term) int {
	const manyPieces = 4 // three stars and more rank alike
	stars := func(t *term) int {
		if t.kind != pattern {
			return 0
		}
		return min(len(t.pieces), manyPieces)
	}
	return cmp.Or(cmp.Compare(a.kind, b.kind), stars(b)-stars(a), len(b.text)-len(a.text), strings.Compare(a.text, b.text))
}

// eachKey parses the keys of a shift or modify specification, and calls add for each alternative.
// bare takes off what is not part of the term.
func eachKey(spec *box, bare func(string) string, add func(spelled string, key term, value Value) error) error {
	type identity struct {
		kind termKind
		text string
	}
	seen := map[identity]bool{}
	for i, name := range spec.names {
		for _, spelled := range alternatives(name) {
			key, err := parseTerm(bare(spelled))
			if err == nil && seen[identity{key.kind, key.text}] {
				err = errors.New("the key is given twice")
			}
			if seen[identity{key.kind, key.text}] = true; err == nil {
				err = add(spelled, key, spec.values[i])
			}
			if err != nil {
				return under(name, err)
			}
		}
	}
	return nil
}
