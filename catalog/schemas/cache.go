package schemas

import (
	"context"
	"crypto/sha256"
	"encoding/base64"

	"github.com/google/uuid"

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

// Put names a schema by the hash of its text, so a name from before a restart finds no other schema.
func (c *cache) Put(s *record.Schema) (string, error) {
	text := avroschema.Text(s)
	sum := sha256.Sum256([]byte(text))
	id := base64.RawStdEncoding.EncodeToString(sum[:])
	switch kept := c.Get(id); {
	case kept != nil && kept.Equal(s):
		return id, nil
	case kept != nil: // Avro has one type for both, as for a byte and an int
		id += "-" + uuid.NewString()
	}
	c.schemas.Put(id, s, len(text))
	return id, nil
}

func (c *cache) Get(id string) *record.Schema {
	s, _ := c.schemas.Get(id)
	return s
}
