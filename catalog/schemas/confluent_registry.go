package schemas

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/lru"
)

const avroLanguage = "AVRO"

// confluentRegistry is a [record.SchemaRegistry] and a [service.SchemaDefinitions].
type confluentRegistry struct {
	client   *confluentClient
	cache    *lru.Cache[record.SchemaID, *fetched]
	lifetime time.Duration
}

type fetched struct {
	at         time.Time
	definition *service.SchemaDefinition
	// schema is nil, and unusable says why, if the definition is not that of an Avro record.
	schema   *record.Schema
	unusable error
}

func (r *confluentRegistry) Schema(ctx context.Context, id record.SchemaID) (*record.Schema, error) {
	f, err := r.fetch(ctx, id)
	if err != nil {
		return nil, err
	}
	return f.schema, f.unusable
}

func (r *confluentRegistry) Definition(ctx context.Context, id record.SchemaID) (*service.SchemaDefinition, error) {
	f, err := r.fetch(ctx, id)
	if err != nil {
		return nil, err
	}
	return f.definition, nil
}

func (r *confluentRegistry) fetch(ctx context.Context, id record.SchemaID) (*fetched, error) {
	if f, found := r.cache.Get(id); found && time.Since(f.at) < r.lifetime {
		return f, nil
	}
	d, err := r.client.definition(ctx, id, map[record.SchemaID]*service.SchemaDefinition{})
	if err != nil {
		return nil, err
	}
	f := &fetched{at: time.Now(), definition: d}
	if f.schema, err = recordSchema(d); err != nil {
		f.unusable = fmt.Errorf("%s: %w", describe(id), err)
	}
	r.cache.Put(id, f, len(d.Text))
	return f, nil
}

func recordSchema(d *service.SchemaDefinition) (*record.Schema, error) {
	if d.Language != avroLanguage {
		return nil, fmt.Errorf("it is a %.20s schema, and an Avro one is needed", d.Language)
	}
	texts := inOrderOfUse(nil, d, map[*service.SchemaDefinition]bool{})
	s, err := avroschema.ParseWith(d.Text, texts[:len(texts)-1])
	switch {
	case err != nil:
		return nil, err
	case len(texts) > 1:
		return avroschema.Registered(s, d.ID, s.Avro), nil
	}
	return avroschema.Registered(s, d.ID, d.Text), nil
}

// inOrderOfUse appends the text of a schema, after those of all that it refers to.
func inOrderOfUse(texts []string, d *service.SchemaDefinition, seen map[*service.SchemaDefinition]bool) []string {
	if seen[d] {
		return texts
	}
	seen[d] = true
	for _, name := range slices.Sorted(maps.Keys(d.References)) {
		texts = inOrderOfUse(texts, d.References[name], seen)
	}
	return append(texts, d.Text)
}
