package text

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// RouteOnContent routes FlowFiles by regular expressions on their content.
var RouteOnContent = component.Transform("org.apache.nifi.processors.standard.RouteOnContent",
	"Sends a FlowFile to each relationship whose regular expression matches its content.", declareRouteOnContent)

const (
	matchWhole = "content must match exactly"
	matchPart  = "content must contain match"

	contentRouteAttr = "RouteOnContent.Route"

	testedOnNiFi = "\n\nIts flow tests also run on Apache NiFi 2.11."
)

const routeOnContentDetails = "A property `errors` with the value `ERROR|FATAL` adds the relationship `errors`. " +
	"What an expression in a pattern returns is plain text. A dot matches a line ending only after `(?s)`." + `

Only the first Content Buffer Size bytes are looked at, even for an exact match. A byte order mark is skipped, unless the pattern names U+FEFF. Bytes that are not valid in the character set match as U+FFFD.

Of several routes that match, the first by name gets the FlowFile itself and the others get clones. If a search times out, the FlowFile stays in its queue with a penalty.` + testedOnNiFi

func declareRouteOnContent(s *component.Spec) component.TransformFunc {
	s.Tags("route", "content", "regex", "search", "filter")
	s.FreeOfEffects()
	s.Details(routeOnContentDetails)
	requirement := component.Prop(s, "Match Requirement", component.OneOf(matchWhole, matchPart),
		"Whether a pattern must match all of the content, or some part of it.").Default(matchWhole)
	characterSet := component.Prop(s, "Character Set", component.Charset, "The character set of the content.").Default("UTF-8")
	bufferSize := component.Prop(s, "Content Buffer Size", component.DataSize,
		"How much of the content is searched, up to 2 GB. The rest is not looked at.").Default("1 MB")
	routes := component.DynamicExpr(s, "Route name", component.String, "A regular expression.").Routes(nil)
	unmatched := s.Relationship("unmatched", "FlowFiles that no pattern matches.")
	s.Writes(contentRouteAttr, "The name of the relationship that the FlowFile took.")

	var patterns []*patternSource
	s.Validate(func() (problems error) {
		if bufferSize.Get() > math.MaxInt32 {
			problems = bufferSize.Invalidf("must be less than 2 GB")
		}
		for _, route := range routes.All() {
			source := &patternSource{text: route.Value.Compiled(), quote: javaregex.Quote}
			if err := source.check(); err != nil {
				problems = errors.Join(problems, route.Value.Invalidf("%v", err))
			}
			patterns = append(patterns, source)
		}
		return problems
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		buffer := startBuffers.Get().(*[]byte)
		defer startBuffers.Put(buffer)
		text, err := borrowStart(f, buffer, bufferSize.Get(), characterSet.Get())
		if err != nil {
			return nil, err
		}
		to := unmatched
		for i, route := range routes.All() {
			switch found, err := search(f, patterns[i], text, requirement.Get() == matchWhole); {
			case err != nil:
				return nil, fmt.Errorf("property %q: %w", route.Name, err)
			case !found:
			case to == unmatched:
				to = route.Route
			default:
				clone := f.Session().Clone(f)
				if err := f.Session().Transfer(clone, routed(clone, contentRouteAttr, route.Route)); err != nil {
					return nil, err
				}
			}
		}
		return routed(f, contentRouteAttr, to), nil
	}
}

func search(f component.FlowFile, source *patternSource, text string, whole bool) (bool, error) {
	pattern, err := source.pattern(f)
	if err != nil {
		return false, err
	}
	if text = hideMark(text, pattern); whole {
		return pattern.Matches(text)
	}
	return pattern.Find(text)
}

// routed records a decision on the FlowFile and in provenance.
func routed(f component.FlowFile, attribute string, to *component.Relationship) *component.Relationship {
	f.Set(attribute, to.Name)
	f.Report(component.Event{Type: component.Route})
	return to
}

var startBuffers = sync.Pool{New: func() any { return new([]byte) }}

// borrowStart is [readStart] for text that is not kept, which may then stay in a buffer.
func borrowStart(f component.FlowFile, buffer *[]byte, limit int64, set encoding.Encoding) (string, error) {
	if set != unicode.UTF8 {
		return readStart(f, limit, set)
	}
	size := int(min(f.Size(), limit))
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	_, err := io.ReadFull(f.Open(), *buffer)
	if f.Size() > limit {
		return view(charset.WholeCharacters(*buffer)), err
	}
	return view(*buffer), err
}
