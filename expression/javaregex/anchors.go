package javaregex

// Java's anchors know more line terminators than the engine's, never match
// inside \r\n, and have their own idea of a word.

// lineBreak is \R.
const lineBreak = `(?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}])`

const notInsideCRLF = `(?!(?<=\r)\n)`

// onlyNewline reports whether \n is the one line terminator that can occur.
func (t *translator) onlyNewline() bool { return t.has(UnixLines) || t.alphabet == asciiWithoutCR }

func (t *translator) dot() charSet {
	switch {
	case t.has(DotAll):
		return anyChar
	case t.has(UnixLines):
		return oneOf("\n").complement()
	}
	return lineTerminators.complement()
}

func (t *translator) caret() string {
	switch {
	case !t.has(Multiline):
		return `\A`
	case t.onlyNewline():
		return `(?m:^)(?!\z)`
	}
	return `(?<!` + lineTerminators.complement().source(t.alphabet) + `)(?!\z)` + notInsideCRLF
}

func (t *translator) dollar(multiline bool) string {
	switch {
	case t.onlyNewline() && multiline:
		return `(?m:$)`
	case t.onlyNewline():
		return `\Z`
	case multiline:
		return `(?!` + lineTerminators.complement().source(t.alphabet) + `)` + notInsideCRLF
	}
	return `(?=(?:\r\n|` + lineTerminators.source(t.alphabet) + `)?\z)` + notInsideCRLF
}

// boundary translates \b, or \B if wanted is false.
func (t *translator) boundary(wanted bool) string {
	if t.alphabet != allUnicode {
		if wanted {
			return `\b`
		}
		return `\B`
	}
	set, _ := shorthandClass('w', t.flags)
	before := set.source(allUnicode)
	after := before
	if !t.has(UnicodeCharacterClass) {
		// An accent on a letter or digit counts as part of a word.
		before += `|[\p{L}\p{Nd}]\p{Mn}+`
		after += `|\p{Mn}(?<=[\p{L}\p{Nd}]\p{Mn}+)`
	}
	inWord, outOfWord := `(?!`+after+`)`, `(?=`+after+`)`
	if !wanted {
		inWord, outOfWord = outOfWord, inWord
	}
	return `(?:(?<=` + before + `)` + inWord + `|(?<!` + before + `)` + outOfWord + `)`
}
