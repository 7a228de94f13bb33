package lookup

import (
	"fmt"
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

// merger adds the fields of one record to another. It works out each pair of schemas once.
type merger struct {
	plans lru.Memo[schemaPair, *mergePlan]
}

type schemaPair struct{ into, from *record.Schema }

type mergePlan struct {
	schema *record.Schema
	// places says where in schema each field of from goes.
	places []int
}

func (m *merger) merge(into, from *record.Record, arena *record.Arena, copyNested bool) error {
	plan := m.plans.Get(schemaPair{into.Schema, from.Schema}, newMergePlan)
	if len(plan.schema.Fields) > record.MaxFields {
		return fmt.Errorf("the enriched record would have more than %d fields", record.MaxFields)
	}
	values := arena.Values(len(plan.schema.Fields))
	copy(values, into.Values)
	for i, v := range from.Values {
		if copyNested && v.Kind() >= record.KindRecord {
			v = v.Clone()
		}
		if v.Kind() != record.KindMissing {
			values[plan.places[i]] = v
		}
	}
	into.Schema, into.Values = plan.schema, values
	return nil
}

func newMergePlan(pair schemaPair) *mergePlan {
	plan, fields := &mergePlan{schema: pair.into}, slices.Clip(pair.into.Fields)
	for _, field := range pair.from.Fields {
		place := pair.into.Index(field.Name)
		if place < 0 {
			place, fields = len(fields), append(fields, record.Field{Name: field.Name, Type: field.Type, Nullable: true})
		}
		plan.places = append(plan.places, place)
	}
	if len(fields) > len(pair.into.Fields) {
		id := record.Identity{Name: pair.into.Name, Namespace: pair.into.Namespace}
		plan.schema = record.Define(id, func(*record.Schema) []record.Field { return fields })
	}
	return plan
}
