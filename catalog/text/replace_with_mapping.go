package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/reload"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/javaregex"
)

// ReplaceTextWithMapping replaces what a regular expression finds by looking it up.
var ReplaceTextWithMapping = component.Transform("org.apache.nifi.processors.standard.ReplaceTextWithMapping",
	"Looks up each match of a regular expression in a mapping, and replaces the ones that it finds there.", declareReplaceWithMapping)

const mappingDetails = "A mapping is UTF-8. Each line has a key, then spaces or tabs, then the value:\n\n" +
	"```\nDE  Germany\nGB  United Kingdom\nXX\n```\n\n" +
	"A key without a value is replaced with nothing, and of two lines with one key the last counts. " +
	"In a value, `$1` is what group 1 captured, `\\$` is a dollar sign and `\\\\` is a backslash. Anything else is plain text, as is what an expression in the pattern returns.\n\n" +
	"A comma, a semicolon or a no-break space is no separator. If every key has the same one of the first two, if any key has the third, or if there are no keys, a warning says so and verification fails. " +
	"With a line such as `DE,Germany`, which is then a key without a value, a FlowFile in which `DE` is looked up goes to failure.\n\n" +
	"Mapping File is the mapping itself if it has several lines, or if it has a space or a tab and is neither an absolute path nor a file that exists. " +
	reload.Details + "\n\n" +
	"Content in which nothing is replaced is not written again. In UTF-8, bytes that are not valid pass through; in any other character set they send the FlowFile to failure." + testedOnNiFi

// isInlineMapping tells a mapping from a path. A mistyped path must not pass for a mapping.
func isInlineMapping(value string) bool {
	if strings.ContainsAny(value, "\r\n") {
		return true
	}
	_, err := os.Stat(value)
	return err != nil && !filepath.IsAbs(value) && strings.ContainsAny(value, " \t")
}

func declareReplaceWithMapping(s *component.Spec) component.TransformFunc {
	s.Tags("replace", "regex", "text", "mapping", "lookup", "dictionary")
	s.FreeOfEffects()
	s.Details(mappingDetails)
	search := component.Expr(s, "Regular Expression", component.String, "What to look for in the content.").Default(`\S+`)
	group := component.Prop(s, "Matching Group", component.NonNegativeInt,
		"The group of each match that is looked up and replaced. 0 is the whole match.").Default("0").Environment()
	source := component.Prop(s, "Mapping File", component.NonEmpty, "The path of the mapping, or the mapping itself.")
	refresh := component.Prop(s, "Mapping File Refresh Interval", component.Duration,
		"How often to look for a new version of the file. It is never more often than every 2 seconds.").Default("60s")
	characterSet := component.Prop(s, "Character Set", charset.Kind, "The character set of the content.").Default("UTF-8")
	bufferSize := component.Prop(s, "Maximum Buffer Size", component.DataSize, "The largest content. Anything larger goes to failure.").Default("1 MB")
	success := s.Relationship("success", "The FlowFiles, whether or not anything was replaced.")
	s.Failure("failure", "FlowFiles that could not be rewritten, unchanged.")

	var (
		m      mapper
		inline *mapping
	)
	warn := func(read *mapping) {
		if read != nil && read.doubt != "" {
			s.Log().Warn(read.doubt)
		}
	}
	file := reload.DeclareForProcessor(s, source, func(data []byte) (*mapping, error) {
		read, err := parseMapping(data)
		warn(read)
		return read, err
	})
	s.OnStart(func(context.Context) error { warn(inline); return nil })
	s.Verify("Check its entries", func(context.Context, expression.Attributes) (string, error) {
		switch read := cmp.Or(inline, file.Get()); {
		case read == nil:
			return "", component.Skip("The file was not read.")
		case read.doubt != "":
			return "", errors.New(read.doubt)
		default:
			return fmt.Sprintf("The number of keys is %d.", len(read.values)), nil
		}
	})
	file.Rest, file.Unused = refresh.Get, func() bool { return inline != nil }
	s.Validate(func() (err error) {
		m = mapper{
			rewriter: rewriter{charset: characterSet.Get(), limit: bufferSize.Get()}, group: group.Get(),
			search: &patternSource{text: search.Compiled(), quote: javaregex.Quote},
		}
		if _, fixed := search.Literal(); fixed {
			if _, err := m.pattern(nil); err != nil {
				return search.Invalidf("%v", err)
			}
		}
		if isInlineMapping(source.Get()) {
			inline, err = parseMapping([]byte(source.Get()))
		} else {
			_, err = os.Stat(source.Get())
		}
		if err != nil {
			return source.Invalidf("%v", err)
		}
		return nil
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		return success, m.apply(ctx, f, cmp.Or(inline, file.Get()))
	}
}

type mapper struct {
	rewriter
	search *patternSource
	group  int
}

func (m *mapper) pattern(f component.FlowFile) (*javaregex.Regexp, error) {
	pattern, err := m.search.pattern(f)
	if err == nil && m.group > pattern.NumGroups() {
		err = fmt.Errorf("there is no group %d, which Matching Group names", m.group)
	}
	return pattern, err
}

func (m *mapper) apply(ctx context.Context, f component.FlowFile, entries *mapping) error {
	pattern, err := m.pattern(f)
	if err != nil {
		return fmt.Errorf(`property "Regular Expression": %w`, err)
	}
	data, err := m.readAll(f)
	if err != nil {
		return err
	}
	if startsUTF16(data) {
		return errUTF16
	}
	text := hideMark(view(data), pattern)
	matcher := pattern.Matcher(text)
	defer matcher.Release()
	value, found, err := m.next(matcher, entries, 0)
	if !found {
		return err
	}
	j := jobs.Get().(*job)
	defer j.release()
	j.ctx, j.file = ctx, f
	return m.replaceContent(j, func() error {
		j.write(view(data[:len(data)-len(text)]))
		copied := 0
		for found {
			start, end := matcher.Span(m.group)
			j.write(text[copied:start])
			j.pending, copied = expandValue(j.pending, value, matcher, pattern.NumGroups()), end
			if err := j.spill(); err != nil {
				return err
			}
			value, found, err = m.next(matcher, entries, copied)
		}
		j.write(text[copied:])
		return err
	})
}

// next moves to the next match that has a value. A group in a lookaround may lie in
// text that is replaced already, before from, and is passed over.
func (m *mapper) next(matcher *javaregex.Matcher, entries *mapping, from int) (value string, found bool, err error) {
	for {
		if found, err = matcher.Find(); !found {
			return "", false, err
		}
		key, _ := matcher.Group(m.group)
		if start, _ := matcher.Span(m.group); start >= from {
			if value, found = entries.values[key]; found {
				return value, true, nil
			}
			if reason, misread := entries.misread[key]; misread {
				return "", false, fmt.Errorf("%.60q cannot be replaced: %s", key, reason)
			}
		}
	}
}

func expandValue(dst []byte, value string, matcher *javaregex.Matcher, groups int) []byte {
	for {
		at := strings.IndexAny(value, `\$`)
		if at < 0 || at == len(value)-1 {
			return append(dst, value...)
		}
		dst = append(dst, value[:at]...)
		mark, rest := value[at], value[at+1:]
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
		switch group, err := strconv.Atoi(rest[:digits]); {
		case mark == '\\' && (rest[0] == '\\' || rest[0] == '$'):
			dst, value = append(dst, rest[0]), rest[1:]
		case mark == '$' && err == nil && group <= groups:
			captured, _ := matcher.Group(group)
			dst, value = append(dst, captured...), rest[digits:]
		default:
			dst, value = append(dst, mark), rest
		}
	}
}
