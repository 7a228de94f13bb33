package text

import (
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// RouteText routes each line of a text by conditions.
var RouteText = component.Transform("org.apache.nifi.processors.standard.RouteText",
	"Sorts the lines of a text by conditions, into one FlowFile for each relationship and group.", declareRouteText)

const (
	routeToEach = "Route to each matching Property Name"
	routeIfAll  = "Route to 'matched' if line matches all conditions"
	routeIfAny  = "Route to 'matched' if lines matches any condition"

	lineSatisfies     = "Satisfies Expression"
	lineStartsWith    = "Starts With"
	lineEndsWith      = "Ends With"
	lineContains      = "Contains"
	lineEquals        = "Equals"
	lineMatchesRegex  = "Matches Regular Expression"
	lineContainsRegex = "Contains Regular Expression"

	textRouteAttr = "RouteText.Route"
	textGroupAttr = "RouteText.Group"
)

const routeTextDetails = `| To | Matching Strategy | Set |
| --- | --- | --- |
| Pick out errors | Contains | ` + "`errors` to `ERROR`" + ` |
| Drop blank lines | Matches Regular Expression | ` + "`blank` to `^$`" + `, and terminate it |
| Drop a header | Satisfies Expression | ` + "`header` to `${lineNo:le(1)}`" + `, and terminate it |

LF, CRLF and a lone CR each end a line. Lines come out as they came in, with their endings. Conditions see neither the ending nor a byte order mark, except that the variable ` + "`line`" + ` is never trimmed and has its ending.

The content is streamed. In UTF-8, a result whose lines were all next to each other is not copied, and bytes that are not valid pass through. No FlowFile is made for a relationship that is terminated.

A line may have 64 MB. One input may give 1,000,000 FlowFiles, with 256 MB of group values in all. Past that, or if a condition cannot be evaluated or the content is not in the Character Set, the FlowFile stays in its queue with a penalty.` + testedOnNiFi

func declareRouteText(s *component.Spec) component.TransformFunc {
	s.Tags("route", "text", "lines", "filter", "grep", "regex", "logs")
	s.FreeOfEffects()
	s.Details(routeTextDetails)
	routing := component.Prop(s, "Routing Strategy", component.Choices(
		component.Choice{Value: routeToEach, Doc: "Each condition has a relationship, which gets every line that meets it."},
		component.Choice{Value: routeIfAll, Doc: "A line that meets every condition goes to matched."},
		component.Choice{Value: routeIfAny, Doc: "A line that meets a condition goes to matched."},
	), "How the conditions decide where a line goes.").Default(routeToEach)
	matching := component.Prop(s, "Matching Strategy", component.Choices(
		component.Choice{Value: lineSatisfies, Doc: "The value is an expression that gives true or false. It may use line, and lineNo, which counts from 1."},
		component.Choice{Value: lineStartsWith, Doc: "The line starts with the value."},
		component.Choice{Value: lineEndsWith, Doc: "The line ends with the value."},
		component.Choice{Value: lineContains, Doc: "The value is somewhere in the line."},
		component.Choice{Value: lineEquals, Doc: "The line is the value."},
		component.Choice{Value: lineMatchesRegex, Doc: "The value is a regular expression for the whole line."},
		component.Choice{Value: lineContainsRegex, Doc: "The value is a regular expression for some part of the line."},
	), "How a line is compared with the value of each condition.")
	characterSet := component.Prop(s, "Character Set", charset.Kind, "The character set of the content.").Default("UTF-8")
	trim := component.Prop(s, "Ignore Leading/Trailing Whitespace", component.Bool,
		"Whether a line is compared without the blanks at its ends.").Default("true")
	ignoreCase := component.Prop(s, "Ignore Case", component.Bool,
		"Whether capitals match small letters. It does not apply to Satisfies Expression, or to grouping.").Default("false")
	grouping := component.Prop(s, "Grouping Regular Expression", component.Regex,
		"A pattern for the whole line, such as (.*?),.* for the first column. Lines share a FlowFile only if its groups capture the same, or it matches neither.").Optional()
	byName := func() bool { return routing.Get() != routeIfAll && routing.Get() != routeIfAny }
	conditions := component.DynamicExpr(s, "Route name", component.String, "What a line is compared with.").Routes(byName)

	original := s.Relationship("original", "The input, once its lines are routed.")
	r := &lineRouter{
		spec:      s,
		matched:   s.Relationship("matched", "Lines that meet all conditions, or any, as the strategy asks.").When(func() bool { return !byName() }),
		unmatched: s.Relationship("unmatched", "Lines that go nowhere else."),
	}
	s.Writes(textRouteAttr, "The name of the relationship that the FlowFile took.")
	s.Writes(textGroupAttr, "What the grouping pattern captured, with a comma and a space between groups. Otherwise it is empty.")

	s.Validate(func() (problems error) {
		r.routing, r.matching, r.charset = routing.Get(), matching.Get(), characterSet.Get()
		r.trim, r.ignoreCase, r.grouping = trim.Get(), ignoreCase.Get(), grouping.Get()
		if grouping.IsSet() && r.grouping.NumGroups() == 0 {
			problems = grouping.Invalidf("needs a capturing group")
		}
		if len(conditions.All()) == 0 {
			problems = errors.Join(problems, errors.New("there is no condition: add a property whose value lines are compared with"))
		}
		for _, entry := range conditions.All() {
			if err := r.addCondition(entry); err != nil {
				problems = errors.Join(problems, entry.Value.Invalidf("%v", err))
			}
		}
		return problems
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		if err := r.route(ctx, f); err != nil {
			return nil, err
		}
		return routed(f, textRouteAttr, original), nil
	}
}

func (r *lineRouter) addCondition(entry component.Entry[*component.Expression[string]]) (err error) {
	c := condition{Entry: entry}
	switch text, fixed := entry.Value.Literal(); {
	case fixed && text == "":
		err = errors.New("must not be empty")
	case r.matching == lineSatisfies && !entry.Value.Compiled().IsBoolean():
		err = errors.New("must be one expression that gives true or false, such as ${line:startsWith('#')}, with nothing around it")
	case r.matching == lineMatchesRegex, r.matching == lineContainsRegex:
		// Here, unlike in RouteOnContent, an attribute may hold the pattern.
		c.source = &patternSource{text: entry.Value.Compiled(), quote: func(text string) string { return text }}
		if r.ignoreCase {
			c.source.flags = javaregex.CaseInsensitive
		}
		err = c.source.check()
	}
	r.conditions = append(r.conditions, c)
	return err
}
