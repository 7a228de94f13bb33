package text

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

// CountText counts lines, words and characters.
var CountText = component.Transform("org.apache.nifi.processors.standard.CountText",
	"Counts the lines, words and characters of the content, into attributes and counters.", declareCountText)

const countTextDetails = `LF, CRLF and a lone CR each end a line, and a last line needs no ending. Characters are counted as Java counts them, so one beyond U+FFFF, such as an emoji, is two. A byte order mark is not counted. In UTF-8, a byte that is not valid is one character.

Each count is added to a counter too: Lines Counted, Lines (non-empty) Counted, Words Counted and Characters Counted. The content is streamed, however long its lines.` + testedOnNiFi

// The things that are counted.
const (
	lineTally = iota
	filledLineTally
	wordTally
	characterTally
	tallies
)

var tallyNames = [tallies]struct{ property, formerly, attribute, counter, what string }{
	{"Count Lines", "text-line-count", lineCountAttr, "Lines Counted", "lines"},
	{"Count Non-Empty Lines", "text-line-nonempty-count", "text.line.nonempty.count", "Lines (non-empty) Counted", "lines that have more than white space"},
	{"Count Words", "text-word-count", "text.word.count", "Words Counted", "words, which have white space between them"},
	{"Count Characters", "text-character-count", "text.character.count", "Characters Counted", "characters, without line endings"},
}

func declareCountText(s *component.Spec) component.TransformFunc {
	s.Tags("count", "text", "lines", "words", "characters", "wc")
	s.FreeOfEffects()
	s.Details(countTextDetails)
	var wanted [tallies]*component.Property[bool]
	for i, t := range tallyNames {
		wanted[i] = component.Prop(s, t.property, component.Bool, "Whether to count the "+t.what+".").
			Default(strconv.FormatBool(i == lineTally)).Formerly(t.formerly)
		s.Writes(t.attribute, "The number of "+t.what+", if they are counted.")
	}
	symbols := component.Prop(s, "Split Words on Symbols", component.Bool, "Whether a hyphen, a full stop and an underscore end a word too.").
		Default("false").Formerly("split-words-on-symbols")
	characterSet := component.Prop(s, "Character Encoding",
		component.Convert(component.OneOf("UTF-8", "US-ASCII", "ISO-8859-1", "UTF-16", "UTF-16LE", "UTF-16BE"), charset.Named),
		"The character set of the content.").Default("UTF-8").Formerly("character-encoding")
	component.Prop(s, "Call Immediate Adjustment", component.Bool, "Whether counters also count work that is rolled back.").
		Default("false").Formerly("ajust-immediately").Unsupported("counting work that is rolled back")
	success := s.Relationship("success", "FlowFiles with their counts.")
	s.Failure("failure", "FlowFiles that are not in the Character Encoding, unchanged.")

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		c := counter{classes: &plainClasses}
		if symbols.Get() {
			c.classes = &symbolClasses
		}
		c.thorough = wanted[filledLineTally].Get() || wanted[wordTally].Get() || wanted[characterTally].Get()
		if err := c.count(ctx, characterSet.Get().Reader(f.Open())); err != nil {
			return nil, err
		}
		for i, t := range tallyNames {
			if wanted[i].Get() {
				f.Set(t.attribute, strconv.FormatInt(c.counts[i], 10))
			} else {
				c.counts[i] = 0
			}
			f.Session().Count(t.counter, c.counts[i])
		}
		return success, nil
	}
}

// What a character does, as bits. One with none, such as an em space, neither starts a word nor ends it.
const (
	startsWord = 1 << iota
	staysInWord
	fillsLine
)

var plainClasses, symbolClasses = asciiClasses(""), asciiClasses("-._")

func asciiClasses(separators string) (classes [utf8.RuneSelf]uint8) {
	for b := range classes {
		classes[b] = startsWord | staysInWord | fillsLine
	}
	for _, b := range " \t\v\f" {
		classes[b] = 0
	}
	for _, b := range "\x1c\x1d\x1e\x1f" {
		classes[b] = staysInWord
	}
	for _, b := range separators {
		classes[b] = fillsLine
	}
	return classes
}

// classOf is for characters beyond ASCII. Spaces that forbid a break are not white space.
func classOf(r rune) uint8 {
	if r >= '\u1680' && r != '\u2007' && r != '\u202f' && unicode.IsSpace(r) {
		return staysInWord
	}
	return startsWord | staysInWord | fillsLine
}

type counter struct {
	classes *[utf8.RuneSelf]uint8
	// thorough is whether more than lines is counted.
	thorough bool
	counts   [tallies]int64
	// inWord is 1 or 0, and seen has the classes of the line so far.
	inWord, seen uint8
}

func (c *counter) count(ctx context.Context, in io.Reader) error {
	lines := lineReaders.Get().(*lineReader)
	defer lineReaders.Put(lines)
	lines.reset(in)
	var cut []byte // a character that the end of the buffer has cut
	for n, inLine := 0, false; ; n++ {
		part, err := lines.next()
		if err == nil && (part.partial || n%(1<<14) == 0) {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		if n == 0 {
			if startsUTF16(part.data) {
				return errUTF16
			}
			part.data = bytes.TrimPrefix(part.data, []byte(byteOrderMark))
		}
		if len(part.data) == 0 && !inLine {
			return nil
		}
		if text := part.data[:len(part.data)-part.ending]; c.thorough {
			if len(cut) > 0 {
				text, cut = append(cut, text...), nil
			}
			if part.partial {
				whole := charset.WholeCharacters(text)
				text, cut = whole, bytes.Clone(text[len(whole):])
			}
			c.add(text)
		}
		if inLine = part.partial; !inLine {
			c.counts[lineTally]++
			c.counts[filledLineTally] += int64(c.seen / fillsLine)
			c.inWord, c.seen = 0, 0
		}
	}
}

// add counts some whole characters of a line, without a branch that depends on where words end.
func (c *counter) add(text []byte) {
	classes, inWord, seen := c.classes, c.inWord, c.seen
	words, characters := 0, len(text)
	for i := 0; i < len(text); i++ {
		var class uint8
		if b := text[i]; b < utf8.RuneSelf {
			class = classes[b]
		} else {
			r, size := utf8.DecodeRune(text[i:])
			class, characters, i = classOf(r), characters-size+utf16.RuneLen(r), i+size-1
		}
		words += int(class & startsWord &^ inWord)
		inWord, seen = (inWord|class)&(class/staysInWord)&1, seen|class
	}
	c.inWord, c.seen = inWord, seen
	c.counts[wordTally] += int64(words)
	c.counts[characterTally] += int64(characters)
}
