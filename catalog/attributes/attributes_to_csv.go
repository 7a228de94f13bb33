package attributes

import (
	"context"
	"slices"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/catalog/internal/csvtext"
	"runnel.example/runnel/component"
)

// AttributesToCSV writes attributes as a row of CSV.
var AttributesToCSV = component.Transform(standard+"AttributesToCSV",
	"Writes a FlowFile's attributes as a row of CSV, into an attribute or as the content.", declareAttributesToCSV)

const (
	toAttribute = "flowfile-attribute"
	toContent   = "flowfile-content"

	dataAttribute   = "CSVData"
	schemaAttribute = "CSVSchema"
)

const csvDetails = `The listed attributes come first, in their order. Then come those that the regular expression matches, or all if there is neither it nor a list, in order of name. The core attributes that the FlowFile has come last. Only a list, with Include Core Attributes off, gives every FlowFile the same columns.

A value with a comma, a double quote or a line ending is written in double quotes, in which a quote is doubled. The row has no line ending; the header ends in LF.` + testedOnNiFi

// columnList is the names of Attribute List.
type columnList struct {
	names []string
	has   map[string]bool
}

// parseColumns splits at the commas that are not in quotes.
func parseColumns(text string) (columnList, error) {
	list := columnList{has: map[string]bool{}}
	if text = strings.TrimRight(text, ", \t\r\n"); text == "" {
		return list, nil
	}
	start, quoted := 0, false
	for i, r := range text + "," {
		if quoted = quoted != (r == '"'); r != ',' || quoted && i < len(text) {
			continue
		}
		name := strings.TrimSpace(text[start:i])
		if len(name) >= 2 && name[0] == '"' && name[len(name)-1] == '"' {
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
		if start = i + 1; !list.has[name] {
			list.names, list.has[name] = append(list.names, name), true
		}
	}
	return list, nil
}

type rowWriter struct {
	list                *component.Expression[columnList]
	pattern             *component.Expression[*attrname.Pattern]
	destination         *component.Property[string]
	core, nulls, schema *component.Property[bool]
	printer             *csvtext.Printer
}

func declareAttributesToCSV(s *component.Spec) component.TransformFunc {
	s.Tags("CSV", "attributes")
	s.FreeOfEffects()
	s.Details(csvDetails)
	w := &rowWriter{printer: csvtext.NewPrinter(&csvtext.Dialect{Separator: ",", Quote: `"`, Quoting: csvtext.QuoteMinimal, Sparing: true})}
	w.list = component.Expr(s, "Attribute List", component.Convert(component.String, parseColumns),
		"Names, with commas between them. Put a name that has a comma in double quotes. Each gets a column, even if the attribute does not exist.").
		Optional().Formerly("attribute-list")
	w.pattern = component.Expr(s, "Attributes Regular Expression", attrname.Regex, "A regular expression for the whole names of further attributes.").
		Optional().Formerly("attributes-regex")
	w.destination = component.Prop(s, "Destination", component.Choices(
		component.Choice{Value: toAttribute, Doc: "The attribute " + dataAttribute + "."},
		component.Choice{Value: toContent, Doc: "The content, which is replaced."},
	), "Where the row goes.").Default(toAttribute).Formerly("destination")
	w.core = component.Prop(s, "Include Core Attributes", component.Bool,
		"Whether to add "+strings.Join(attrname.Core, ", ")+". One that is in the list is always written.").Default("true").Formerly("include-core-attributes")
	w.nulls = component.Prop(s, "Null Value", component.Bool,
		"Whether a listed or core attribute that is missing or empty is written as the word null.").Default("false").Formerly("null-value")
	w.schema = component.Prop(s, "Include Schema", component.Bool,
		"Whether to write the names too: in "+schemaAttribute+", or as a header in the content.").Default("false").Formerly("include-schema")
	success := s.Relationship("success", "FlowFiles with the row written.")
	s.Failure("failure", "FlowFiles whose list or regular expression cannot be evaluated, unchanged.")
	s.Writes(dataAttribute, "The values, if the destination is an attribute.")
	s.Writes(schemaAttribute, "The names, if they are included and the destination is an attribute.")
	s.Writes("mime.type", "text/csv, if the destination is the content.")

	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		return success, w.write(f)
	}
}

type row struct {
	names []string
	text  []byte
}

var rows = sync.Pool{New: func() any { return new(row) }}

func (w *rowWriter) write(f component.FlowFile) error {
	list, err := w.list.Eval(f)
	if err != nil {
		return err
	}
	r := rows.Get().(*row)
	defer rows.Put(r)
	if r.names, err = w.columns(r.names[:0], f, list); err != nil {
		return err
	}
	if r.text = r.text[:0]; w.schema.Get() {
		for i, name := range r.names {
			r.text = w.appendCell(r.text, name, i)
		}
		r.text = append(r.text, '\n')
	}
	header := len(r.text)
	for i, name := range r.names {
		value := f.Get(name)
		if value == "" && w.nulls.Get() && (list.has[name] || slices.Contains(attrname.Core, name)) {
			value = "null"
		}
		r.text = w.appendCell(r.text, value, i)
	}
	if w.destination.Get() == toContent {
		f.Set("mime.type", "text/csv")
		_, err = f.Write().Write(r.text)
		return err
	}
	if f.Set(dataAttribute, string(r.text[header:])); header > 0 {
		f.Set(schemaAttribute, string(r.text[:header-1]))
	}
	return nil
}

func (w *rowWriter) appendCell(dst []byte, cell string, column int) []byte {
	if column > 0 {
		dst = append(dst, ',')
	}
	return w.printer.Append(dst, cell, column == 0, false)
}

// columns appends the names of the attributes to write.
func (w *rowWriter) columns(names []string, f component.FlowFile, list columnList) ([]string, error) {
	pattern, err := w.pattern.Eval(f)
	if err != nil {
		return nil, err
	}
	if names = append(names, list.names...); pattern != nil || len(list.names) == 0 {
		for name := range f.All() {
			wanted := !list.has[name] && !slices.Contains(attrname.Core, name)
			if wanted && pattern != nil {
				if wanted, err = pattern.Matches(name); err != nil {
					return nil, err
				}
			}
			if wanted {
				names = append(names, name)
			}
		}
		slices.Sort(names[len(list.names):])
	}
	if w.core.Get() {
		for _, name := range attrname.Core {
			if _, exists := f.Attr(name); exists && !list.has[name] {
				names = append(names, name)
			}
		}
	}
	return names, nil
}
