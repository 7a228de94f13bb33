package text

import (
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

// ReplaceText rewrites text, whole or line by line.
var ReplaceText = component.Transform("org.apache.nifi.processors.standard.ReplaceText",
	"Replaces, adds to or fills in the text of the content, whole or line by line.", declareReplaceText)

const (
	strategyPrepend    = "Prepend"
	strategyAppend     = "Append"
	strategySurround   = "Surround"
	strategyRegex      = "Regex Replace"
	strategyLiteral    = "Literal Replace"
	strategyAlways     = "Always Replace"
	strategySubstitute = "Substitute Variables"

	lineByLine = "Line-by-Line"
	entireText = "Entire text"

	allLines    = "All"
	firstLine   = "First-Line"
	lastLine    = "Last-Line"
	exceptFirst = "Except-First-Line"
	exceptLast  = "Except-Last-Line"

	wholeTextPattern = "(?s)(^.*$)"
)

const replaceTextDetails = "With Regex Replace, the Replacement Value is read like this:\n" + `
| You write | You get |
| --- | --- |
| ` + "`$1`" + ` | What group 1 captured. A number that is not a group stays as written, but is an error if the pattern has no groups. |
| ` + "`${'$1':toUpper()}`" + ` | The same, through an expression, which is evaluated for each match |
| ` + "`\\$1`, `\\\\`" + ` | The text $1, and one backslash. Any other backslash is dropped. |
| ` + "`$`" + ` before anything but a digit | The whole value as plain text, with no groups or escapes |

What an expression returns is always plain text, in the Search Value and in the Replacement Value. The Search Value ` + "`.*`" + ` works as Always Replace.

Line by line, the content is streamed, and a search sees each line with its ending: LF, CRLF or CR. Empty content has no lines, so it stays empty.

In UTF-8, bytes that are not valid pass through unchanged. In any other character set they send the FlowFile to failure, and so does a character that the set cannot hold. A byte order mark stays at the start, unless it is replaced.`

func declareReplaceText(s *component.Spec) component.TransformFunc {
	s.Tags("replace", "regex", "text", "template", "prepend", "append")
	s.FreeOfEffects()
	s.Details(replaceTextDetails)
	strategy := component.Prop(s, "Replacement Strategy", component.Choices(
		component.Choice{Value: strategyPrepend, Doc: "Puts the Replacement Value before the text."},
		component.Choice{Value: strategyAppend, Doc: "Puts the Replacement Value after the text, but before a line's ending."},
		component.Choice{Value: strategySurround, Doc: "Prepends one text and appends another."},
		component.Choice{Value: strategyRegex, Doc: "Replaces each match of a regular expression."},
		component.Choice{Value: strategyLiteral, Doc: "Replaces each occurrence of some text."},
		component.Choice{Value: strategyAlways, Doc: "Replaces the whole text, but keeps a line's ending."},
		component.Choice{Value: strategySubstitute, Doc: "Replaces ${name} or ${name:-default} in the text with that attribute. $${name} gives ${name}."},
	), "What to do with the text.").Default(strategyRegex)
	search := component.Expr(s, "Search Value", component.String, "The regular expression or text to look for.").
		Default(wholeTextPattern).When(strategy, strategyRegex, strategyLiteral).Formerly("Regular Expression")
	replacement := component.Expr(s, "Replacement Value", component.String, "The new text.").
		Default("$1").When(strategy, strategyRegex, strategyLiteral, strategyAlways, strategyPrepend, strategyAppend)
	before := component.Expr(s, "Text to Prepend", component.String, "What goes before the text.").When(strategy, strategySurround)
	after := component.Expr(s, "Text to Append", component.String, "What goes after the text.").When(strategy, strategySurround)
	characterSet := component.Prop(s, "Character Set", charset.Kind, "The character set of the content.").Default("UTF-8")
	bufferSize := component.Prop(s, "Maximum Buffer Size", component.DataSize,
		"The longest line, or the largest content that is searched whole. Anything longer goes to failure. Lines of 8,192 characters always fit.").Default("1 MB")
	mode := component.Prop(s, "Evaluation Mode", component.OneOf(lineByLine, entireText),
		"Whether the text is each line in turn, or the whole content.").Default(lineByLine)
	lines := component.Prop(s, "Line-by-Line Evaluation Mode", component.OneOf(allLines, firstLine, lastLine, exceptFirst, exceptLast),
		"Which lines are changed, when working line by line.").Default(allLines).Optional()
	success := s.Relationship("success", "The FlowFiles, whether or not anything was replaced.")
	s.Failure("failure", "FlowFiles that could not be rewritten, unchanged.")

	var r rewriter
	s.Validate(func() (err error) {
		r = rewriter{charset: characterSet.Get(), limit: bufferSize.Get(), lines: lines.Get()}
		if mode.Get() == entireText {
			r.lines = ""
		}
		searched, fixed := search.Literal()
		replaced, plain := replacement.Literal()
		switch name := strategy.Get(); {
		case name == strategyPrepend:
			r.edit = surround{before: replacement}
		case name == strategyAppend:
			r.edit = surround{after: replacement}
		case name == strategySurround:
			r.edit = surround{before: before, after: after}
		case name == strategySubstitute:
			r.edit = substitution{}
		case name == strategyLiteral:
			if r.edit = (literalEdit{search, replacement}); fixed && searched == "" {
				err = errors.New("must not be empty")
			}
		case name == strategyAlways, searched == ".*", searched == wholeTextPattern && r.lines == "" && plain && replaced == "":
			r.edit = surround{before: replacement, discard: true}
		default:
			r.edit, err = newRegexEdit(search.Compiled(), replacement.Compiled())
		}
		if err != nil {
			return search.Invalidf("%v", err)
		}
		return nil
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		return success, r.rewrite(ctx, f)
	}
}
