package protobuf

import (
	"context"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/reflect/protoreflect"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record/lru"
)

const (
	language = "PROTOBUF"
	// rootFile is what the compiler's messages call the schema itself.
	rootFile       = "schema"
	maxSchemaBytes = 16 << 20
)

// schema is a compiled .proto file with all that it imports. It is immutable.
type schema struct {
	definition *service.SchemaDefinition
	file       protoreflect.FileDescriptor
	messages   map[string]*message
}

// A registry mostly hands out the same definition again, which spares hashing its text.
var (
	byDefinition = lru.New[*service.SchemaDefinition, *schema](1000)
	bySources    = lru.New[string, *schema](1000)
)

var schemaText = component.NewKind("Protocol Buffers schema", func(text string) (*schema, error) {
	if s, found := bySources.Get(text); found {
		return s, nil
	}
	return compiled(&service.SchemaDefinition{Language: language, Text: strings.Clone(text)})
})

func compiled(d *service.SchemaDefinition) (*schema, error) {
	if s, found := byDefinition.Get(d); found {
		return s, nil
	}
	if d.Language != language {
		return nil, fmt.Errorf("the schema's type is %s, not %s", d.Language, language)
	}
	sources := map[string]string{}
	addImports(sources, d)
	var key strings.Builder
	key.WriteString(d.Text)
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		fmt.Fprintf(&key, "\x00%s\x00%s", name, sources[name])
	}
	if key.Len() > maxSchemaBytes {
		return nil, fmt.Errorf("the schema and its imports are larger than the limit of %d MB", maxSchemaBytes>>20)
	}
	s, found := bySources.Get(key.String())
	if !found {
		sources[rootFile] = d.Text
		file, err := compile(sources)
		if err != nil {
			return nil, err
		}
		s = &schema{definition: d, file: file, messages: plan(file)}
		bySources.Put(key.String(), s, key.Len())
	}
	byDefinition.Put(d, s, key.Len())
	return s, nil
}

func addImports(sources map[string]string, d *service.SchemaDefinition) {
	for _, name := range slices.Sorted(maps.Keys(d.References)) {
		if _, known := sources[name]; !known {
			sources[name] = d.References[name].Text
			addImports(sources, d.References[name])
		}
	}
}

// Confluent's serializers register a map as a list of messages that have this option, which
// a compiler accepts only from itself. Without the option they read as what they are declared to be.
var mapEntryOption = regexp.MustCompile(`\boption[ \t]+map_entry[ \t]*=[ \t]*true[ \t]*;`)

// compile reads no file: an import is one of the sources, or of google/protobuf.
func compile(sources map[string]string) (protoreflect.FileDescriptor, error) {
	open := func(name string) (io.ReadCloser, error) {
		text, found := sources[name]
		if !found {
			return nil, fmt.Errorf("the import %.200q is neither one of google/protobuf nor a reference of the schema in a registry", name)
		}
		return io.NopCloser(strings.NewReader(mapEntryOption.ReplaceAllString(text, ""))), nil
	}
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(&protocompile.SourceResolver{Accessor: open})}
	files, err := compiler.Compile(context.Background(), rootFile)
	if err != nil {
		return nil, err
	}
	return files[0], nil
}

// message returns the message of a full name.
func (s *schema) message(name string) (*message, error) {
	if m := s.messages[strings.TrimPrefix(name, ".")]; m != nil {
		return m, nil
	}
	for _, known := range slices.Sorted(maps.Keys(s.messages)) {
		if strings.HasSuffix(known, "."+name) {
			return nil, fmt.Errorf("the schema has no message %.200q; its full name may be %q", name, known)
		}
	}
	return nil, fmt.Errorf("the schema has no message %.200q", name)
}
