package schemas

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strconv"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/lru"
)

// VolatileCache is the service VolatileSchemaCache.
var VolatileCache = component.Service("org.apache.nifi.schema.inference.VolatileSchemaCache",
	"Keeps the schemas that writers used, in memory, so that readers need not infer them again.", declareCache).
	In("nifi-record-serialization-services-nar")

type cache struct {
	schemas *lru.Cache[string, *record.Schema]
}

func declareCache(s *component.Spec) record.SchemaCache {
	size := component.Prop(s, "Maximum Cache Size", component.PositiveInt, "How many schemas to keep. The one used longest ago goes first.").
		Environment().Default("100").Formerly("max-cache-size")
	c := &cache{}
	s.OnStart(func(context.Context) error {
		c.schemas = lru.New[string, *record.Schema](size.Get())
		return nil
	})
	s.Provides(service.SchemaCacheAPI)
	s.Tags("schema", "cache", "record")
	s.Details("A writer with this Schema Cache sets `" + record.SchemaCacheAttribute + "`, by which a reader with this Schema Inference Cache finds the schema. " +
		"The cache is empty after a restart, and readers then infer again. It holds at most 32 MB of schema text.")
	return c
}

// Put names a schema by a hash of all that it says, so a name from before a restart finds no other schema.
func (c *cache) Put(ctx context.Context, s *record.Schema) (string, error) {
	text := avroschema.Text(s)
	said := []byte(text) // which alone gives NiFi's identifier
	if reread, err := avroschema.Parse(text); err != nil || !reread.Equal(s) {
		said = appendTypes(said, s.Type(), map[*record.Schema]bool{})
	}
	sum := sha256.Sum256(said)
	id := base64.RawStdEncoding.EncodeToString(sum[:])
	if !component.InPreview(ctx) && c.Get(id) == nil {
		c.schemas.Put(id, s, len(text))
	}
	return id, nil
}

// appendTypes appends what Avro's text leaves out, which has one type for a bigint and a string, or a byte and an int.
func appendTypes(dst []byte, t *record.Type, seen map[*record.Schema]bool) []byte {
	if t == nil {
		return append(dst, byte(record.KindMissing))
	}
	dst = binary.AppendVarint(append(dst, byte(t.Kind), byte(len(t.Choices))), int64(t.Unit))
	for _, symbol := range t.Symbols {
		dst = strconv.AppendQuote(dst, symbol)
	}
	for _, choice := range t.Choices {
		dst = appendTypes(dst, choice, seen)
	}
	if t.Schema != nil && !seen[t.Schema] {
		seen[t.Schema] = true
		for _, field := range t.Schema.Fields {
			dst = appendTypes(dst, field.Type, seen)
		}
	}
	return appendTypes(dst, t.Elem, seen)
}

func (c *cache) Get(id string) *record.Schema {
	s, _ := c.schemas.Get(id)
	return s
}
