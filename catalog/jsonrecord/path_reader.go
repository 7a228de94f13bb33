package jsonrecord

import (
	"errors"

	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/jsonpath"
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
