package javaregex

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// An outline is what is known about a pattern without running the engine.
type outline struct {
	names        []string // of the groups, by number
	required     string   // text that every match contains
	plain        string   // the whole pattern, if it is just text
	usesPrevious bool     // the pattern has a \G
	tree         *node    // nil if only the engine can match the pattern
}

// A translator parses a Java pattern and writes it in the engine's syntax.
// It applies every flag itself, so the result is compiled with none.
type translator struct {
	scanner
	outline
	alphabet  alphabet
	numGroups int // in the whole pattern
	depth     int
}

// An atom is something a quantifier can follow.
type atom struct {
	source string
	isSet  bool   // it matches one character of a set
	text   string // the one character that it matches, if that is all it does
	tree   *node  // nil if only the engine can match it
}

// survey checks a pattern and returns its outline.
func survey(pattern string, flags Flags) (outline, error) {
	t := translator{scanner: newScanner(pattern, flags)}
	if t.run(); t.err != nil {
		return outline{}, t.err
	}
	return t.outline, nil
}

// translate rewrites a pattern that survey has accepted.
func translate(pattern string, flags Flags, a alphabet, numGroups int) string {
	t := translator{scanner: newScanner(pattern, flags), alphabet: a, numGroups: numGroups}
	return t.run()
}

func (t *translator) run() string {
	t.names = []string{""}
	whole := t.alternatives()
	if t.peek() == ')' {
		t.fail(t.pos, ") closes no group")
	}
	t.tree = whole.tree
	return whole.source
}

// nest counts one level of nesting until the returned function is called.
func (t *translator) nest(start int) func() {
	if t.depth++; t.depth > MaxNesting {
		t.fail(start, "pattern nests deeper than %d levels", MaxNesting)
	}
	return func() { t.depth-- }
}

func (t *translator) alternatives() atom {
	var branches []string
	var trees []*node
	for more := true; more; more = t.accept('|') {
		branch := t.sequence()
		branches, trees = append(branches, branch.source), append(trees, branch.tree)
	}
	if t.depth == 0 && len(branches) > 1 {
		t.required, t.plain = "", ""
	}
	return atom{source: strings.Join(branches, "|"), tree: join(choiceNode, trees)}
}

func (t *translator) sequence() atom {
	var source, run strings.Builder // run holds the latest stretch of plain text
	var trees []*node
	longest, allText := "", true
	for r := t.peek(); r != '|' && r != ')' && r != endOfPattern; r = t.peek() {
		a, ok := t.atom()
		if !ok {
			continue
		}
		a = t.quantified(a)
		source.WriteString(a.source)
		trees = append(trees, a.tree)
		if a.text == "" {
			run.Reset()
			allText = false
		}
		if run.WriteString(a.text); run.Len() > len(longest) {
			longest = run.String()
		}
	}
	if t.depth == 0 {
		if t.required = longest; allText {
			t.plain = longest
		}
	}
	return atom{source: source.String(), tree: join(sequenceNode, trees)}
}

// atom reads the next atom. It returns false for a group that only sets flags.
func (t *translator) atom() (atom, bool) {
	start := t.pos
	switch r := t.ahead(0); {
	case t.accept('('):
		return t.group(start)
	case t.accept('['):
		return t.setAtom(t.class(start)), true
	case t.accept('.'):
		return t.setAtom(t.dot()), true
	case t.accept('^'):
		return atom{source: t.caret(), tree: caretTree(t.flags)}, true
	case t.accept('$'):
		return atom{source: t.dollar(t.has(Multiline)), tree: dollarTree(t.flags)}, true
	case r == '{':
		return atom{}, true // Java lets a count repeat the empty string
	case r == '*' || r == '+' || r == '?':
		t.fail(start, `%c has nothing to repeat; write \%[1]c for the character`, r)
		return atom{}, false
	case r == '\\' && strings.ContainsRune("123456789ABGRXZbkz", t.ahead(1)):
		t.pos++
		tree := escapeTree(t.ahead(0), t.flags)
		return atom{source: t.specialEscape(start), tree: tree}, true
	}
	set, ok := t.escapedClass()
	if !ok {
		r := t.char()
		set = charRange{r, r}.withOtherCases(t.flags)
	}
	return t.setAtom(set), true
}

func (t *translator) setAtom(set charSet) atom {
	a := atom{source: set.source(t.alphabet), isSet: true, tree: &node{kind: setNode, set: set}}
	// U+FFFD also matches invalid bytes, which a search for its text would miss.
	if set.size() == 1 && utf8.ValidRune(set[0].first) && set[0].first != utf8.RuneError {
		a.text = string(set[0].first)
	}
	return a
}

// specialEscape reads, after the backslash, an escape that is not a set of characters.
func (t *translator) specialEscape(start int) string {
	switch r := t.take(); r {
	case 'A', 'X', 'z':
		return `\` + string(r)
	case 'G':
		t.usesPrevious = true
		return `\G`
	case 'R':
		return lineBreak
	case 'Z':
		return t.dollar(false)
	case 'b', 'B':
		if t.ahead(0) == '{' && t.ahead(1) == 'g' {
			t.fail(start, `\b{g} is not supported`)
		}
		return t.boundary(r == 'b')
	case 'k':
		if !t.accept('<') {
			t.fail(start, `\k must be followed by <name>`)
		}
		name := t.groupName()
		group := slices.Index(t.names, name)
		if group < 0 {
			t.fail(start, "no earlier group is named %q", name)
		}
		return t.backReference(group)
	default:
		// Further digits belong to the number while it names a group opened so far.
		group := int(r - '0')
		for isDigit(t.peek()) && group*10+int(t.peek()-'0') < len(t.names) {
			group = group*10 + int(t.take()-'0')
		}
		return t.backReference(group)
	}
}

func (t *translator) backReference(group int) string {
	switch {
	case group > t.numGroups:
		return `(?!)` // Java accepts the pattern, and never matches here
	case t.has(CaseInsensitive):
		return fmt.Sprintf(`(?i:\%d)`, group)
	}
	return fmt.Sprintf(`(?:\%d)`, group)
}

// group reads what follows an opening parenthesis. Flags set inside a group
// end with it; a group that only sets flags returns false.
func (t *translator) group(start int) (atom, bool) {
	defer t.nest(start)()
	outerFlags := t.flags
	opening, number := "(", len(t.names)
	switch {
	case !t.accept('?'):
		t.names = append(t.names, "")
	case strings.ContainsRune(":=!>", t.ahead(0)):
		opening = "(?" + string(t.take())
	case !t.accept('<'):
		if t.inlineFlags(); t.accept(')') {
			return atom{}, false
		}
		if !t.accept(':') {
			t.fail(t.pos, "unknown inline flag or kind of group")
		}
		opening = "(?:"
	case t.peek() == '=' || t.peek() == '!':
		opening = "(?<" + string(t.take())
	default:
		name := t.groupName()
		if slices.Contains(t.names, name) {
			t.fail(start, "two groups are named %q", name)
		}
		t.names = append(t.names, name)
	}
	body := t.alternatives()
	if !t.accept(')') {
		t.fail(start, "group has no closing )")
	}
	t.flags = outerFlags
	return atom{source: opening + body.source + ")", tree: groupTree(opening, number, body.tree)}, true
}

// groupName reads a name and the > after it.
func (t *translator) groupName() string {
	start := t.pos
	var name []rune
	for r := t.peek(); isLetter(r) || isDigit(r) && len(name) > 0; r = t.peek() {
		name = append(name, t.take())
	}
	if len(name) == 0 || !t.accept('>') {
		t.fail(start, "a group name is an ASCII letter, then letters or digits, then >")
	}
	return string(name)
}

var flagLetters = map[rune]Flags{
	'd': UnixLines, 'i': CaseInsensitive, 'x': Comments, 'm': Multiline, 's': DotAll,
	'u': UnicodeCase, 'c': CanonEq, 'U': UnicodeCharacterClass | UnicodeCase,
}

func (t *translator) inlineFlags() {
	for flagLetters[t.peek()] != 0 {
		t.flags |= flagLetters[t.take()]
	}
	if t.has(CanonEq) {
		t.fail(t.pos, "canonical equivalence is not supported")
	}
	if t.accept('-') {
		for flagLetters[t.peek()] != 0 {
			t.flags &^= flagLetters[t.take()]
		}
	}
}

// quantified applies to a the quantifier that follows it, if there is one.
func (t *translator) quantified(a atom) atom {
	repeat := node{kind: repeatNode, most: noLimit}
	switch {
	case t.accept('*'):
	case t.accept('+'):
		repeat.least = 1
	case t.accept('?'):
		repeat.most = 1
	case t.peek() == '{':
		repeat.least, repeat.most = t.count()
	default:
		return a
	}
	quantifier, possessive := fmt.Sprintf("{%d,%d}", repeat.least, repeat.most), t.accept('+')
	if repeat.lazy = !possessive && t.accept('?'); repeat.lazy {
		quantifier += "?"
	}
	round := a.source
	if possessive && !a.isSet || round == lineBreak {
		round = `(?>` + round + `)` // Java does not go back into these to make the next round fit
	}
	if strings.Contains(round, `(?>`) {
		round += keepLoopsApart
	}
	source := `(?:` + round + `)` + quantifier
	if possessive {
		source = `(?>` + source + `)`
	}
	return atom{source: source, tree: repeatTree(repeat, possessive, a.tree)}
}

// noLimit is the count that the engine reads as no limit.
const noLimit = math.MaxInt32

// keepLoopsApart always matches. Without it the engine merges a loop into an
// atomic loop inside it, and (?:a++)?a no longer matches "a".
const keepLoopsApart = `(?!\z\n)`

// count reads {n}, {n,} or {n,m}.
func (t *translator) count() (int, int) {
	start := t.pos
	t.pos++
	if !isDigit(t.ahead(0)) {
		t.fail(start, `{ must start a count such as {2,5}; write \{ for the character`)
	}
	least, _ := t.number(10, math.MaxInt, math.MaxInt32)
	most := least
	if t.accept(',') {
		var digits int
		if most, digits = t.number(10, math.MaxInt, math.MaxInt32); digits == 0 {
			most = noLimit
		}
	}
	switch {
	case isDigit(t.peek()):
		t.fail(start, "count is too large")
	case !t.accept('}'):
		t.fail(start, "count has no closing }")
	case most < least:
		t.fail(start, "count runs backwards")
	}
	return int(least), int(most)
}
