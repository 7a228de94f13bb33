package recordedit

import (
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
	"runnel.example/runnel/record/recordpath"
)

// parentFields adds to an element the fields of the records around it.
type parentFields struct {
	// whole also adds the fields through which the element was reached.
	whole bool
	joins lru.Memo[joinKey, *join]
}

type joinKey struct {
	inner, outer *record.Schema
	through      string
}

// join is the schema of a record with its parent's fields, and where each of those goes, or -1.
type join struct {
	schema *record.Schema
	places []int
}

// addTo returns the record as it is if p is nil.
func (p *parentFields) addTo(r record.Record, array *recordpath.Field, arena *record.Arena) record.Record {
	for f := array; p != nil && f.Parent() != nil; f = f.Parent() {
		outer := f.Parent().Value.Record()
		if outer == nil {
			continue
		}
		j := p.joins.Get(joinKey{r.Schema, outer.Schema, f.Name}, p.join)
		joined := arena.Record(j.schema)
		copy(joined.Values, r.Values)
		for i, place := range j.places {
			if place >= 0 && joined.Values[place].Kind() == record.KindMissing {
				joined.Values[place] = outer.Values[i]
			}
		}
		r = joined
	}
	return r
}

func (p *parentFields) join(key joinKey) *join {
	fields, places := slices.Clone(key.inner.Fields), make([]int, len(key.outer.Fields))
	for i, field := range key.outer.Fields {
		switch places[i] = key.inner.Index(field.Name); {
		case field.Name == key.through && !p.whole:
			places[i] = -1
		case places[i] < 0:
			places[i], fields = len(fields), append(fields, field)
		}
	}
	return &join{record.NewSchema(fields...), places}
}
