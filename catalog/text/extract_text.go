package text

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// ExtractText copies what regular expressions find in the content to attributes.
var ExtractText = component.Transform("org.apache.nifi.processors.standard.ExtractText",
	"Searches the content with regular expressions, and puts what they capture in attributes.", declareExtractText)

const maxGroups = 40

const extractTextDetails = "With the property `date` set to `(\\d+)-(\\d+)` and the content `2024-05 2025-06`:" + `

| Settings | Attributes |
| --- | --- |
| The defaults | date and date.1 are 2024, date.2 is 05, date.0 is 2024-05 |
| Enable Repeating Capture Group | Also date.3 is 2025, date.4 is 06 |
| Enable Named Groups, with the groups named y and m | date is 2024-05, date.y is 2024, date.m is 05 |
| Both | Also date.y.1 is 2025, date.m.1 is 06 |

A group that captures nothing sets no attribute, and a FlowFile that gets none is unmatched. A pattern may have 40 groups.

Maximum Buffer Size and Maximum Capture Group Length cut without warning, but never inside a character. A byte order mark is skipped, unless the pattern names U+FEFF. In an attribute, U+FFFD stands for bytes that are not valid in the character set. The content is never changed.

If a search times out, or captures more than a FlowFile's attributes can hold, the FlowFile stays in its queue with a penalty.`

func declareExtractText(s *component.Spec) component.TransformFunc {
	s.Tags("extract", "regex", "text", "attributes")
	s.FreeOfEffects()
	s.Details(extractTextDetails)
	charset := component.Prop(s, "Character Set", component.Charset, "The character set of the content.").Default("UTF-8")
	bufferSize := component.Prop(s, "Maximum Buffer Size", component.DataSize,
		"How much of the content is searched, up to 2 GB. The rest is not looked at.").Default("1 MB")
	maxLength := component.Prop(s, "Maximum Capture Group Length", component.PositiveInt,
		"The most characters in a captured value. A longer one is cut.").Default("1024").Optional()
	flagProperties := map[javaregex.Flags]*component.Property[bool]{}
	flag := func(flag javaregex.Flags, name, doc string) *component.Property[bool] {
		flagProperties[flag] = component.Prop(s, name, component.Bool, doc).Default("false")
		return flagProperties[flag]
	}
	flag(javaregex.CanonEq, "Enable Canonical Equivalence", "Whether composed and decomposed letters match each other.").
		Unsupported("matching by canonical equivalence")
	flag(javaregex.CaseInsensitive, "Enable Case-insensitive Matching", "Whether ASCII letters match in either case, as with (?i).")
	flag(javaregex.Comments, "Permit Whitespace and Comments in Pattern", "Whether blanks and # comments in a pattern are ignored, as with (?x).")
	flag(javaregex.DotAll, "Enable DOTALL Mode", "Whether a dot matches line endings too, as with (?s).")
	flag(javaregex.Literal, "Enable Literal Parsing of the Pattern", "Whether patterns are plain text.")
	flag(javaregex.Multiline, "Enable Multiline Mode", "Whether ^ and $ match at every line, as with (?m).")
	flag(javaregex.UnicodeCase, "Enable Unicode-aware Case Folding", "Whether case-insensitive matching covers all letters, as with (?u).")
	flag(javaregex.UnicodeCharacterClass, "Enable Unicode Predefined Character Classes", `Whether \w, \d and the like cover all of Unicode, as with (?U).`)
	flag(javaregex.UnixLines, "Enable Unix Lines Mode", "Whether only LF ends a line, as with (?d).")
	groupZero := component.Prop(s, "Include Capture Group 0", component.Bool, "Whether the whole match gets an attribute too.").Default("true")
	repeat := component.Prop(s, "Enable Repeating Capture Group", component.Bool, "Whether every match counts, or only the first.").
		Default("false").Formerly("extract-text-enable-repeating-capture-group", "Enable repeating capture group")
	named := component.Prop(s, "Enable Named Groups", component.Bool,
		"Whether attributes are named after the groups instead of numbered. Every group then needs a name.").
		Default("false").Optional().Formerly("extract-text-enable-named-groups", "Enable named group support")
	patterns := component.DynamicProp(s, "Attribute name", component.String, "A regular expression, whose groups go to attributes that start with this name.")
	matched := s.Relationship("matched", "FlowFiles that got at least one attribute.")
	unmatched := s.Relationship("unmatched", "FlowFiles that got none.")

	var extractors []*extractor
	s.Validate(func() error {
		var problems []error
		if bufferSize.Get() > math.MaxInt32 {
			problems = append(problems, bufferSize.Invalidf("must be less than 2 GB"))
		}
		var flags javaregex.Flags
		for flag, property := range flagProperties {
			if property.Get() {
				flags |= flag
			}
		}
		for _, pattern := range patterns.All() {
			e := &extractor{name: pattern.Name, maxLength: maxLength.Get(), groupZero: groupZero.Get(), repeat: repeat.Get(), named: named.Get()}
			if err := e.compile(pattern.Value.Get(), flags); err != nil {
				problems = append(problems, pattern.Value.Invalidf("%v", err))
			}
			extractors = append(extractors, e)
		}
		return errors.Join(problems...)
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		text, err := readStart(f, bufferSize.Get(), charset.Get())
		if err != nil {
			return nil, err
		}
		route := unmatched
		for _, e := range extractors {
			found, err := e.extract(text, f)
			if err != nil {
				return nil, err
			}
			if found {
				route = matched
			}
		}
		return route, nil
	}
}

// readStart returns the whole characters in the first limit bytes of the content.
func readStart(f component.FlowFile, limit int64, charset encoding.Encoding) (string, error) {
	if f.Size() <= limit {
		data, err := f.Bytes(limit)
		if err == nil && charset != unicode.UTF8 {
			data, err = charset.NewDecoder().Bytes(data)
		}
		return string(data), err
	}
	// Left unclosed, the decoder holds back a character that the limit cuts.
	var text strings.Builder
	_, err := io.CopyN(transform.NewWriter(&text, charset.NewDecoder()), f.Open(), limit)
	return text.String(), err
}

// extractor is one pattern and the attributes that it fills.
type extractor struct {
	name                     string
	maxLength                int
	groupZero, repeat, named bool

	pattern  *javaregex.Regexp
	keys     []string // for the groups of the first match
	seesMark bool
}

func (e *extractor) compile(pattern string, flags javaregex.Flags) (err error) {
	if e.pattern, err = javaregex.Compile(pattern, flags); err != nil {
		return err
	}
	switch groups := e.pattern.NumGroups(); {
	case groups > maxGroups:
		return errors.New("has more than " + strconv.Itoa(maxGroups) + " capturing groups")
	case groups == 0 && !e.groupZero:
		return errors.New("needs a capturing group, since Include Capture Group 0 is false")
	case e.named && slices.Contains(e.pattern.GroupNames()[1:], ""):
		return errors.New("has a group without a name, and Enable Named Groups is true")
	}
	for group, name := range e.pattern.GroupNames() {
		if !e.named {
			name = strconv.Itoa(group)
		}
		e.keys = append(e.keys, e.name+"."+name)
	}
	e.seesMark = namesMark(pattern)
	return nil
}

// key names the attribute of a group in the match with that number, from 0.
func (e *extractor) key(match, group int) string {
	switch {
	case match == 0 || group == 0:
		return e.keys[group]
	case e.named:
		return e.keys[group] + "." + strconv.Itoa(match)
	}
	return e.name + "." + strconv.Itoa(match*e.pattern.NumGroups()+group)
}

// extract reports whether it set any attribute.
func (e *extractor) extract(text string, f component.FlowFile) (set bool, err error) {
	if !e.seesMark {
		text = strings.TrimPrefix(text, byteOrderMark)
	}
	m := e.pattern.Matcher(text)
	defer m.Release()
	groups := e.pattern.NumGroups()
	for match := 0; match == 0 || e.repeat; match++ {
		if found, err := m.Find(); !found {
			return set, err
		}
		first := 1
		switch {
		case !e.groupZero:
		case e.named && match == 0:
			whole, _ := m.Group(0)
			f.Set(e.name, clip(whole, math.MaxInt))
			set = true
		case !e.named && (match == 0 || groups == 0):
			first = 0
		}
		for group := first; group <= groups; group++ {
			value, _ := m.Group(group)
			if value == "" {
				continue
			}
			value, set = clip(value, e.maxLength), true
			f.Set(e.key(match, group), value)
			if match == 0 && group == 1 && !e.named {
				f.Set(e.name, value)
			}
		}
	}
	return set, nil
}

// clip returns valid UTF-8 of at most limit characters, counted as Java does.
func clip(value string, limit int) string {
	if len(value) > limit {
		for i, r := range value {
			if limit -= utf16.RuneLen(r); limit < 0 {
				value = value[:i]
				break
			}
		}
	}
	if !utf8.ValidString(value) {
		value, _ = unicode.UTF8.NewDecoder().String(value)
	}
	return value
}
