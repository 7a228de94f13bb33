package csvtext

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// Properties is CSV Format, and those that spell out a custom one.
type Properties struct {
	// Format is for the When of further properties.
	Format *component.Property[string]

	spec                              *component.Spec
	separator, quote, escape, comment *component.Expression[string]
	trim                              *component.Property[bool]
	adjust                            func(*Dialect)
	// fixed is the dialect if it is the same for every FlowFile.
	fixed *Dialect
}

// Escaped is the kind of text in which \t, \n and \u0001 stand for those characters.
var Escaped = component.Convert(component.NonEmpty, func(text string) (string, error) { return unescape(text), nil })

var mark = component.NewKind("character", func(text string) (string, error) {
	switch text = unescape(text); {
	case utf8.RuneCountInString(text) > 1:
		return "", fmt.Errorf("%.20q is more than one character", text)
	case strings.ContainsAny(text, "\r\n\x00"):
		return "", errors.New("must not be a line break or NUL")
	}
	return text, nil
})

func unescape(text string) string {
	if len(text) < 2 || !strings.Contains(text, `\`) {
		return text
	}
	var out []byte
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		if err != nil { // as in Java, a backslash before anything else is dropped
			out, text = append(out, text[1:min(2, len(text))]...), text[min(2, len(text)):]
			continue
		}
		out, text = utf8.AppendRune(out, r), rest
	}
	return string(out)
}

// DeclareFormat declares CSV Format. All the Declare methods must follow, in the order that the
// form is to have. adjust, which may be nil, applies the caller's own properties to a dialect.
func DeclareFormat(s *component.Spec, adjust func(*Dialect)) *Properties {
	p := &Properties{spec: s, adjust: adjust}
	p.Format = component.Prop(s, "CSV Format", component.Choices(formatChoices...), "The way the CSV is spelled.").Default(Custom)
	s.Validate(p.validate)
	return p
}

func (p *Properties) declare(name, doc string) *component.Expression[string] {
	return component.Expr(p.spec, name, mark, doc).When(p.Format, Custom)
}

// DeclareSeparator declares Value Separator.
func (p *Properties) DeclareSeparator() {
	p.separator = p.declare("Value Separator", `The character between cells. \t is a tab. An expression that gives nothing means a comma.`).Default(",")
}

// DeclareQuote declares Quote Character.
func (p *Properties) DeclareQuote() {
	p.quote = p.declare("Quote Character", "The character around a cell that holds separators or line breaks. An expression that gives nothing means a double quote.").Default(`"`)
}

// DeclareEscape declares Escape Character.
func (p *Properties) DeclareEscape() {
	p.escape = p.declare("Escape Character", "The character that takes the special meaning from the next one, and makes a line break or a tab of n, r or t. "+
		"Set it to the empty string for files that hold Windows paths.").Default(`\`)
}

// DeclareComment declares Comment Marker.
func (p *Properties) DeclareComment() {
	p.comment = p.declare("Comment Marker", "A line that starts with this character is no row.").Optional()
}

// DeclareTrim declares Trim Fields.
func (p *Properties) DeclareTrim() {
	p.trim = component.Prop(p.spec, "Trim Fields", component.Bool, "Whether white space is removed from both ends of each cell.").Default("true").When(p.Format, Custom)
}

func (p *Properties) validate() (err error) {
	varies := false
	for _, each := range []*component.Expression[string]{p.separator, p.quote, p.escape, p.comment} {
		text, literal := each.Literal()
		if each.IsSet() && literal && text == "" && each != p.escape {
			return each.Invalidf("must be one character")
		}
		varies = varies || each.IsSet() && !literal
	}
	if !varies {
		p.fixed, err = p.Dialect(nil)
	}
	return err
}

// Dialect returns the dialect for a FlowFile, which may be nil. It must not be changed.
func (p *Properties) Dialect(attributes expression.Attributes) (*Dialect, error) {
	if p.fixed != nil {
		return p.fixed, nil
	}
	d, named := Named(p.Format.Get())
	if !named {
		var errs [4]error
		d.Separator, errs[0] = p.separator.Eval(attributes)
		d.Quote, errs[1] = p.quote.Eval(attributes)
		d.Escape, errs[2] = p.escape.Eval(attributes)
		d.Comment, errs[3] = p.comment.Eval(attributes)
		if err := errors.Join(errs[:]...); err != nil {
			return nil, err
		}
		d.Separator, d.Quote, d.RecordSeparator, d.Trim = cmp.Or(d.Separator, ","), cmp.Or(d.Quote, `"`), "\n", p.trim.Get()
	}
	if p.adjust != nil {
		p.adjust(&d)
	}
	return &d, d.check()
}
