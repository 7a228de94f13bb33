package csv

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/csvtext"
	"runnel.example/runnel/component"
)

const (
	wholeFile, lineByLine = "FlowFile validation", "Line by line validation"

	validateDetails = "The schema has one cell processor for each column, as in `ParseInt(), Optional(ParseDate(\"yyyy-MM-dd\")), Null`. " +
		"All but `Null` and `Optional` refuse an empty cell.\n\n" +
		"| Cell processor | The cell must |\n| --- | --- |\n" +
		"| `Null` | Be anything |\n" +
		"| `Optional(other)` | Be empty, or pass the other |\n" +
		"| `NotNull()`, `StrNotNullOrEmpty()` | Not be empty |\n" +
		"| `ParseInt()`, `ParseLong()`, `ParseDouble()`, `ParseBigDecimal()` | Be such a number |\n" +
		"| `ParseBool()` | Be true, false, t, f, y, n, 1 or 0, in any case |\n" +
		"| `ParseChar()` | Be one character |\n" +
		"| `ParseDate(\"pattern\")` | Be a date that exists, with nothing after it |\n" +
		"| `LMinMax(1, 9)`, `DMinMax(0.5, 1)` | Be a whole number, or any number, in the range |\n" +
		"| `Strlen(2, 5)`, `StrMinMax(2, 5)` | Have one of the lengths, or a length in the range |\n" +
		"| `StrRegEx(\"pattern\")` | Match as a whole |\n" +
		"| `IsIncludedIn(\"a\", \"b\")` | Be one of the texts |\n" +
		"| `RequireSubStr(\"a\", \"b\")`, `ForbidSubStr(\"a\", \"b\")` | Hold one of the texts, or none |\n" +
		"| `RequireHashCode(97)` | Have one of these Java hash codes |\n" +
		"| `Equals()` | Equal the column's first value |\n" +
		"| `Unique()`, `UniqueHashCode()` | Be in no earlier row. A FlowFile may have 10 million such values. |\n\n" +
		"The content is UTF-8 of any size, and a row may be 256 MB. A byte order mark, the sort of line break and empty lines make no difference. " +
		"Content that is not UTF-8 or is past a limit goes to invalid whole and unchanged."
)

var (
	rulesKind = component.NewKind("cell processors", parseRules)
	markKind  = component.Convert(csvtext.Escaped, func(text string) (string, error) {
		if utf8.RuneCountInString(text) != 1 || text == "\n" || text == "\r" {
			return "", errors.New("must be one character, and no line break")
		}
		return text, nil
	})
)

// ValidateCsv routes CSV, whole or row by row, by whether its cells keep to a schema.
var ValidateCsv = component.Transform("org.apache.nifi.processors.standard.ValidateCsv",
	"Routes CSV, whole or row by row, by whether its cells keep to a schema.", declareValidate)

type validator struct {
	schema                   *component.Expression[[]cellRule]
	delimiter, quote, ending *component.Expression[string]
	strategy, attribute      *component.Property[string]
	header, allFaults        *component.Property[bool]
	maxLines                 *component.Property[int]
	valid, invalid           *component.Relationship

	message, validCount, invalidCount, totalCount string
}

func declareValidate(s *component.Spec) component.TransformFunc {
	v := &validator{
		schema: component.Expr(s, "Schema", rulesKind, "A cell processor for each column. Without one, each row must have as many cells as the header.").
			Optional().Formerly("validate-csv-schema"),
		attribute: component.Prop(s, "CSV Source Attribute", component.NonEmpty, "An attribute to check in place of the content.").Environment().Optional(),
		header:    component.Prop(s, "Header", component.Bool, "Whether the first row is a header, which is not checked.").Default("true").Formerly("validate-csv-header"),
		delimiter: component.Expr(s, "Delimiter Character", markKind, `What separates cells. \t is a tab.`).Default(",").Formerly("validate-csv-delimiter"),
		quote:     component.Expr(s, "Quote Character", markKind, "What a cell may be enclosed in.").Default(`"`).Formerly("validate-csv-quote"),
		maxLines:  component.Prop(s, "Max Lines Per Row", component.NonNegativeInt, "A row is cut after so many lines, and is invalid. 0 is no limit.").Default("0"),
		ending: component.Expr(s, "End of Line Symbols", csvtext.Escaped, "What is written between rows when they are routed line by line.").
			Default(`\n`).Formerly("validate-csv-eol"),
		strategy: component.Prop(s, "Validation Strategy", component.Choices(
			component.Choice{Value: lineByLine, Doc: "The valid rows make one FlowFile and the others a second, each with the header."},
			component.Choice{Value: wholeFile, Doc: "One faulty row makes the FlowFile invalid."},
		), "What is routed.").Default(wholeFile).Formerly("validate-csv-strategy"),
		allFaults: component.Prop(s, "Include Violations", component.Bool, "Whether the message names every faulty cell of the first faulty row, and not just one.").
			Default("false").Formerly("validate-csv-violations"),
		valid:        s.Relationship("valid", "CSV that keeps to the schema."),
		invalid:      s.Failure("invalid", "CSV that does not, or that cannot be checked."),
		message:      s.Writes("validation.error.message", "On an invalid FlowFile: the first fault, and its place."),
		validCount:   s.Writes("count.valid.lines", "Line by line: the number of valid rows."),
		invalidCount: s.Writes("count.invalid.lines", "Line by line: the number of invalid rows."),
		totalCount:   s.Writes("count.total.lines", "Line by line: the number of rows in the input, without the header."),
	}
	v.attribute.When(v.strategy, wholeFile)
	s.Tags("CSV", "schema", "validation")
	s.Details(validateDetails)
	s.FreeOfEffects()
	s.Validate(func() error {
		if !v.schema.IsSet() && !v.header.Get() {
			return v.schema.Invalidf("is needed when there is no header")
		}
		if delimiter, fixed := v.delimiter.Literal(); fixed {
			if quote, _ := v.quote.Literal(); quote == delimiter {
				return v.quote.Invalidf("must differ from Delimiter Character")
			}
		}
		return nil
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		route, err := v.transform(ctx, f)
		if err != nil {
			err = &component.Failure{Err: err, Attributes: map[string]string{v.message: err.Error()}}
		}
		return route, err
	}
}

func (v *validator) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	c := rowChecker{header: v.header.Get(), allFaults: v.allFaults.Get(), maxLines: v.maxLines.Get(), size: f.Size()}
	var errs [4]error
	var ending string
	c.rules, errs[0] = v.schema.Eval(f)
	c.dialect.Separator, errs[1] = v.delimiter.Eval(f)
	c.dialect.Quote, errs[2] = v.quote.Eval(f)
	ending, errs[3] = v.ending.Eval(f)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	if c.dialect.RecordSeparator = "\n"; v.strategy.Get() == lineByLine {
		return component.Drop, v.divide(ctx, &c, f, ending)
	}
	var in io.Reader = f.Open()
	if v.attribute.IsSet() {
		text := f.Get(v.attribute.Get())
		in, c.size = strings.NewReader(text), int64(len(text))
	}
	if err := c.run(ctx, in, func(_ string, kind rowKind) bool { return kind != invalidRow }); err != nil {
		return nil, err
	}
	f.Report(component.Event{Type: component.Route})
	if c.fault == "" {
		return v.valid, nil
	}
	f.Set(v.message, c.fault)
	return v.invalid, nil
}

// divide reads the content once for each result, so that neither is held in memory.
func (v *validator) divide(ctx context.Context, c *rowChecker, f component.FlowFile, ending string) error {
	for _, wanted := range []rowKind{validRow, invalidRow} {
		part, before := f.Session().Child(f), ""
		out := part.Write()
		err := c.run(ctx, f.Open(), func(text string, kind rowKind) bool {
			if kind == wanted || kind == headerRow {
				_, _ = out.WriteString(before) // the writer keeps its error
				_, _ = out.WriteString(text)
				before = ending
			}
			return true
		})
		if err != nil {
			return err
		}
		route := v.valid
		part.Set(v.totalCount, strconv.Itoa(c.rows))
		switch {
		case wanted == invalidRow:
			route = v.invalid
			part.Set(v.invalidCount, strconv.Itoa(c.invalid))
			part.Set(v.message, c.fault)
		case c.invalid > 0 && c.invalid == c.rows:
			route = component.Drop
		default:
			part.Set(v.validCount, strconv.Itoa(c.rows-c.invalid))
		}
		if route != component.Drop {
			part.Report(component.Event{Type: component.Route})
		}
		if err := f.Session().Transfer(part, route); err != nil || c.invalid == 0 {
			return err
		}
	}
	return nil
}
