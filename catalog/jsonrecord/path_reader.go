package jsonrecord

import (
	"errors"
	"strings"

	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

// JsonPathReader makes a record of what some paths find in each JSON object.
//
//nolint:revive // NiFi's spelling
var JsonPathReader = component.Service("org.apache.nifi.json.JsonPathReader",
	"Reads JSON objects, and makes a record of what some JSONPaths find in each.", func(s *component.Spec) record.ReaderFactory {
		s.Tags("json", "jsonpath", "record", "reader")
		s.Provides(service.RecordReaderAPI)
		s.Details(pathDetails)
		f := &readerFactory{access: recordio.DeclareSchemaAccess(s, infer.Strategy.Value, infer.Strategy)}
		f.maxString, f.parsing, f.formats = declareMaxString(s), declareParsing(s), recordio.DeclareFormats(s)
		paths := component.DynamicProp(s, "Field name", component.NewKind("JSONPath", jsonpath.Compile), "Where in each object the field's value is.")
		s.Validate(func() error {
			f.paths = nil
			for _, each := range paths.All() {
				f.paths = append(f.paths, namedPath{each.Name, each.Value.Get()})
			}
			if f.paths == nil {
				return errors.New("add a property for each field, with a JSONPath as its value")
			}
			return nil
		})
		return f
	}).In(bundle)

const pathDetails = "The content, its limits and the types are as for JsonTreeReader. `$` is one object, even if the content is an array of them. " +
	"A path that finds nothing, or null, gives the field's default or else null. One that can match several values gives an array. " +
	"Of two members with one name, a path sees the last.\n\n" +
	"An inferred schema has a field for each path, in order of name."

type namedPath struct {
	name string
	path *jsonpath.Path
}

// projector writes what the paths find as an object, which is then read as any other.
type projector struct {
	scanner scanner
	doc     jsonpath.Document
	printer jsontext.Printer
	// kept holds the objects, which records refer to. It is only ever added to.
	kept strings.Builder
}

// projecting turns a parser of the projector's text into one of the stream's. The schema is nil while it is inferred.
func (r *reader) projecting(schema *record.Schema, parse func(start int) int) func(start int) int {
	s, p := &r.stream, &r.projector
	return func(start int) int {
		end := s.skip(start, 0)
		if end == failed {
			return failed
		}
		if err := p.project(s.text[start:end], r.syntax.paths, schema, r.decoder.fit.Options); err != nil {
			return s.fail(start, err)
		}
		if parse(0) == failed {
			return s.fail(start, p.scanner.err)
		}
		return end
	}
}

func (p *projector) project(object string, paths []namedPath, schema *record.Schema, opts record.ReadOptions) error {
	if err := p.doc.ParseString(object); err != nil {
		return err
	}
	out, first := &p.printer, true
	out.Out = out.Out[:0]
	out.OpenObject()
	for _, each := range paths {
		hasDefault := false
		if schema != nil {
			at := schema.Index(each.name)
			if at < 0 && !opts.KeepUnknown || at >= 0 && opts.Only != nil && !opts.Only(schema.Fields[at].Name) {
				continue
			}
			hasDefault = at >= 0 && !schema.Fields[at].Default.IsNull()
		}
		found, err := each.path.Read(&p.doc)
		if err != nil && !errors.Is(err, jsonpath.ErrNotFound) {
			return record.InField(each.name, err)
		}
		isNull := err != nil || found.Kind() == jsonpath.Null
		if isNull && hasDefault {
			continue
		}
		if out.Name(each.name, first); isNull {
			out.Out = append(out.Out, "null"...)
		} else {
			out.Out = found.AppendJSON(out.Out)
		}
		first = false
	}
	out.CloseObject(first)
	if p.kept.Cap()-p.kept.Len() < len(out.Out) {
		p.kept = strings.Builder{}
		p.kept.Grow(max(len(out.Out), chunkSize/4))
	}
	p.kept.Write(out.Out)
	p.scanner.reset(p.kept.String()[p.kept.Len()-len(out.Out):])
	return nil
}
