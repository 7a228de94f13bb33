package enrich

import (
	"cmp"
	"context"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

// wrap is the strategy Wrapper. A side with no records at all has no field, as in NiFi.
func (p *pair) wrap(ctx context.Context) (int64, error) {
	var sides []*cursor
	var fields []record.Field
	for _, s := range []side{p.original, p.enrichment} {
		c, err := s.open(ctx)
		if err != nil {
			return 0, err
		}
		defer c.Close()
		if err := c.fill(); err != nil {
			return 0, err
		}
		if !c.ended {
			schema := cmp.Or(c.Schema(), c.ready[0].Schema)
			sides, fields = append(sides, c), append(fields, record.Field{Name: s.name, Type: schema.Type(), Nullable: true})
		}
	}
	out, err := recordio.NewOutput(ctx, p.writer, p.joined, record.NewSchema(fields...))
	if err != nil {
		return 0, err
	}
	var arena record.Arena
	var batch []record.Record
	for {
		n, err := inStep(sides)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return 0, err
		} else if n == 0 {
			return out.Finish()
		}
		arena.Reset()
		batch = batch[:0]
		for range n {
			wrapper := arena.Record(out.Schema)
			for i, c := range sides {
				if wrapper.Values[i] = record.Null(); !c.ended {
					wrapper.Values[i] = record.Nested(&c.take(1)[0])
				}
			}
			batch = append(batch, wrapper)
		}
		if err := out.Write(batch); err != nil {
			return 0, err
		}
	}
}

// inStep returns how many records every side that has not ended has ready, or 0 if all have.
func inStep(sides []*cursor) (n int, err error) {
	for _, c := range sides {
		if err := c.fill(); err != nil {
			return 0, err
		}
		if !c.ended && (n == 0 || len(c.ready) < n) {
			n = len(c.ready)
		}
	}
	return n, nil
}
