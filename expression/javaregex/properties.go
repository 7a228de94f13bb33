package javaregex

import (
	_ "embed" // for the block table
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dlclark/regexp2/v2"
)

var (
	anyChar         = charSet{{0, unicode.MaxRune}}
	lineTerminators = oneOf("\n\r\u0085\u2028\u2029")
	horizontalSpace = union(oneOf(" \t\u00a0\u1680\u180e\u202f\u205f\u3000"), between("\u2000\u200a"))
	verticalSpace   = union(lineTerminators, oneOf("\v\f"))
	asciiWord       = between("09AZ__az")
)

// asciiClasses are the POSIX classes without UnicodeCharacterClass, as bounds.
var asciiClasses = map[string]string{
	"ASCII": "\x00\x7f", "Alnum": "09AZaz", "Alpha": "AZaz", "Blank": "\t\t  ",
	"Cntrl": "\x00\x1f\x7f\x7f", "Digit": "09", "Graph": "!~", "Lower": "az", "Print": " ~",
	"Punct": "!/:@[`{~", "Space": "\t\r  ", "Upper": "AZ", "XDigit": "09AFaf",
	"L1": "\x00\u00ff", "all": "\x00\U0010ffff",
}

// posixNames are the classes that UnicodeCharacterClass widens.
var posixNames = strings.Fields("ALNUM ALPHA BLANK CNTRL DIGIT GRAPH LOWER PRINT PUNCT SPACE UPPER XDIGIT")

// characterTests maps the methods of Java's Character, as in \p{javaDigit},
// to the Unicode properties that they test.
var characterTests = map[string]string{
	"javaLowerCase": "LOWERCASE", "javaUpperCase": "UPPERCASE", "javaTitleCase": "TITLECASE",
	"javaAlphabetic": "ALPHABETIC", "javaIdeographic": "IDEOGRAPHIC", "javaDigit": "DIGIT",
	"javaDefined": "ASSIGNED", "javaLetter": "LETTER", "javaISOControl": "CONTROL",
}

// engineProperties are those that Go's tables lack, by their Unicode names.
var engineProperties = map[string]string{
	"EMOJI": "Emoji", "EMOJI_PRESENTATION": "Emoji_Presentation", "EMOJI_MODIFIER": "Emoji_Modifier",
	"EMOJI_MODIFIER_BASE": "Emoji_Modifier_Base", "EMOJI_COMPONENT": "Emoji_Component",
	"EXTENDED_PICTOGRAPHIC": "Extended_Pictographic",
}

// shorthandClass returns the set of \d, \h, \s, \v, \w or one of their
// upper-case complements, and false for any other letter.
func shorthandClass(letter rune, flags Flags) (charSet, bool) {
	var s charSet
	switch letter {
	case 'd', 'D':
		s = property("Digit", flags)
	case 's', 'S':
		s = property("Space", flags)
	case 'h', 'H':
		s = horizontalSpace
	case 'v', 'V':
		s = verticalSpace
	case 'w', 'W':
		if s = asciiWord; flags&UnicodeCharacterClass != 0 {
			s = unicodeWord()
		}
	default:
		return nil, false
	}
	if letter < 'a' {
		s = s.complement()
	}
	return s, true
}

// property returns the set that \p{name} stands for, or nil.
func property(name string, flags Flags) charSet {
	anyCase := flags&CaseInsensitive != 0
	if key, value, ok := strings.Cut(name, "="); ok {
		switch strings.ToLower(key) {
		case "sc", "script":
			return script(value)
		case "blk", "block":
			return block(value)
		case "gc", "general_category":
			return plainProperty(value, anyCase)
		}
		return nil
	}
	if rest, ok := strings.CutPrefix(name, "In"); ok {
		return block(rest)
	}
	if rest, ok := strings.CutPrefix(name, "Is"); ok {
		if s := unicodeProperty(strings.ToUpper(rest), anyCase); s != nil {
			return s
		}
		if s := plainProperty(rest, anyCase); s != nil {
			return s
		}
		return script(rest)
	}
	if flags&UnicodeCharacterClass != 0 {
		if upper := strings.ToUpper(name); slices.Contains(posixNames, upper) {
			return unicodeProperty(upper, anyCase)
		}
	}
	return plainProperty(name, anyCase)
}

// plainProperty looks up the names that need no prefix and are case-sensitive.
func plainProperty(name string, anyCase bool) charSet {
	if anyCase {
		switch name {
		case "Lower", "Upper":
			name = "Alpha"
		case "Lu", "Ll", "Lt":
			name = "LC"
		}
	}
	if bounds, ok := asciiClasses[name]; ok {
		return between(bounds)
	}
	if category, ok := unicode.Categories[name]; ok {
		return fromTables(category)
	}
	if tested, ok := characterTests[name]; ok {
		return unicodeProperty(tested, anyCase)
	}
	ignorable := func() charSet { return union(between("\x00\x08\x0e\x1b\x7f\u009f"), fromTables(unicode.Cf)) }
	switch name {
	case "LD", "javaLetterOrDigit":
		return fromTables(unicode.L, unicode.Nd)
	case "javaSpaceChar":
		return fromTables(unicode.Z)
	case "javaWhitespace":
		return union(fromTables(unicode.Z), between("\t\r\x1c\x1f")).minus(oneOf("\u00a0\u2007\u202f"))
	case "javaIdentifierIgnorable":
		return ignorable()
	case "javaJavaIdentifierStart":
		return fromTables(unicode.L, unicode.Nl, unicode.Sc, unicode.Pc)
	case "javaJavaIdentifierPart":
		return union(ignorable(), fromTables(unicode.L, unicode.Nl, unicode.Sc, unicode.Pc, unicode.Nd, unicode.Mc, unicode.Mn))
	case "javaUnicodeIdentifierStart":
		return fromTables(unicode.L, unicode.Nl, unicode.Other_ID_Start)
	case "javaUnicodeIdentifierPart":
		return union(ignorable(), fromTables(unicode.L, unicode.Nl, unicode.Other_ID_Start,
			unicode.Pc, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Other_ID_Continue))
	case "javaMirrored":
		return askEngine("Bidi_Mirrored")
	}
	return nil
}

var alphabetic = sync.OnceValue(func() charSet {
	return fromTables(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
})

var unicodeWord = sync.OnceValue(func() charSet {
	return union(alphabetic(), fromTables(unicode.Nd, unicode.M, unicode.Pc, unicode.Join_Control))
})

// unicodeProperty looks up a binary property, or the Unicode meaning of a
// POSIX class, by its name in upper case.
func unicodeProperty(name string, anyCase bool) charSet {
	cased := func(own ...*unicode.RangeTable) charSet {
		if anyCase {
			return fromTables(unicode.LC, unicode.Other_Lowercase, unicode.Other_Uppercase)
		}
		return fromTables(own...)
	}
	switch name {
	case "ALPHA", "ALPHABETIC":
		return alphabetic()
	case "ALNUM":
		return union(alphabetic(), fromTables(unicode.Nd))
	case "LOWER", "LOWERCASE":
		return cased(unicode.Ll, unicode.Other_Lowercase)
	case "UPPER", "UPPERCASE":
		return cased(unicode.Lu, unicode.Other_Uppercase)
	case "TITLECASE":
		return cased(unicode.Lt)
	case "LETTER":
		return fromTables(unicode.L)
	case "DIGIT":
		return fromTables(unicode.Nd)
	case "XDIGIT", "HEXDIGIT", "HEX_DIGIT":
		return fromTables(unicode.Nd, unicode.Hex_Digit)
	case "SPACE", "WHITESPACE", "WHITE_SPACE":
		return fromTables(unicode.White_Space)
	case "BLANK":
		return union(fromTables(unicode.Zs), oneOf("\t"))
	case "PUNCT", "PUNCTUATION":
		return fromTables(unicode.P)
	case "CNTRL", "CONTROL":
		return fromTables(unicode.Cc)
	case "GRAPH":
		return fromTables(unicode.Z, unicode.Cc, unicode.Cs, unicode.Cn).complement()
	case "PRINT":
		return fromTables(unicode.Zl, unicode.Zp, unicode.Cc, unicode.Cs, unicode.Cn).complement()
	case "ASSIGNED":
		return fromTables(unicode.Cn).complement()
	case "IDEOGRAPHIC":
		return fromTables(unicode.Ideographic)
	case "JOINCONTROL", "JOIN_CONTROL":
		return fromTables(unicode.Join_Control)
	case "NONCHARACTERCODEPOINT", "NONCHARACTER_CODE_POINT":
		return fromTables(unicode.Noncharacter_Code_Point)
	case "WORD":
		return unicodeWord()
	}
	if known, ok := engineProperties[name]; ok {
		return askEngine(known)
	}
	return nil
}

func script(name string) charSet {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) {
			return fromTables(table)
		}
	}
	if len(name) == 4 && !strings.ContainsFunc(name, func(r rune) bool { return !isLetter(r) }) {
		return askEngine("Script=" + strings.ToUpper(name[:1]) + strings.ToLower(name[1:])) // an ISO 15924 code
	}
	return nil
}

//go:embed blocks.txt
var blockTable string

var blockSeparators = strings.NewReplacer("_", "", " ", "", "-", "")

// renamedBlocks leads from Unicode's present names to those in the table.
var renamedBlocks = map[string]string{
	"GREEKANDCOPTIC":                      "GREEK",
	"CYRILLICSUPPLEMENT":                  "CYRILLICSUPPLEMENTARY",
	"COMBININGDIACRITICALMARKSFORSYMBOLS": "COMBININGMARKSFORSYMBOLS",
}

func block(name string) charSet {
	name = strings.ToUpper(blockSeparators.Replace(name))
	if older, ok := renamedBlocks[name]; ok {
		name = older
	}
	for line := range strings.Lines(blockTable) {
		if bounds, ok := strings.CutSuffix(line, " "+name+"\n"); ok {
			var r charRange
			if _, err := fmt.Sscanf(bounds, "%X %X", &r.first, &r.last); err == nil {
				return charSet{r}
			}
		}
	}
	return nil
}

// engineAnswers caches askEngine, whose known names are few.
var engineAnswers sync.Map

// askEngine learns a property from the engine's tables by trying every code
// point. It returns nil if the engine does not know the name.
func askEngine(name string) charSet {
	if cached, ok := engineAnswers.Load(name); ok {
		s, _ := cached.(charSet)
		return s
	}
	re, err := regexp2.Compile(`\p{`+name+`}+`, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil
	}
	all := make([]rune, unicode.MaxRune+1)
	for r := range rune(unicode.MaxRune + 1) {
		all[r] = r
	}
	runs, err := re.FindAllRunesIndex(all, -1)
	if err != nil {
		return nil
	}
	var s charSet
	for _, run := range runs {
		s = append(s, charRange{all[run[0]], all[run[1]-1]})
	}
	engineAnswers.Store(name, s)
	return s
}
