package enrich

import (
	"cmp"
	"context"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
	"runnel.example/runnel/record/recordpath"
)

// insert is the strategy Insert Enrichment Fields.
func (j *joinEnrichment) insert(ctx context.Context, p *pair, both bothAttributes) (int64, error) {
	path, err := j.path.Eval(both)
	if err != nil {
		return 0, err
	}
	in := &inserter{path: path}
	defer in.close()
	rewrite := recordio.Rewrite{Reader: p.original, Writer: p.writer}
	rewrite.Edit = func(batch []record.Record, before int64, write func([]record.Record) error) error {
		if before == 0 {
			if err := in.open(ctx, p.enrichment); err != nil {
				return err
			}
		}
		return in.edit(batch, before, write)
	}
	read, written, err := rewrite.Run(ctx, p.original.file, p.joined)
	if err == nil && read == 0 {
		err = in.open(ctx, p.enrichment)
	}
	if err != nil {
		return 0, err
	}
	surplus, err := in.countRest(ctx)
	if err == nil && surplus > 0 {
		j.log.Warn("the enrichment has more records than the original, and those are left out",
			"filename", p.original.file.Get("filename"), "original", read, "enrichment", read+surplus)
	}
	return written, err
}

type inserter struct {
	path       *recordpath.Path
	enrichment *cursor
	evaluator  recordpath.Evaluator
	arena      record.Arena
	layouts    lru.Memo[schemaPair, *layout]
}

type schemaPair struct{ into, from *record.Schema }

// layout is where the fields of one schema go when they are inserted in a record of another.
type layout struct {
	result *record.Schema
	places []int
}

func (in *inserter) open(ctx context.Context, enrichment side) (err error) {
	in.close()
	in.enrichment, err = enrichment.open(ctx)
	return err
}

func (in *inserter) close() {
	if in.enrichment != nil {
		in.enrichment.Close()
		in.enrichment = nil
	}
}

// edit writes a batch in pieces, since the records share values with the enrichment's batches.
func (in *inserter) edit(batch []record.Record, before int64, write func([]record.Record) error) error {
	for len(batch) > 0 {
		if err := in.enrichment.fill(); err != nil {
			return err
		}
		added := in.enrichment.take(len(batch))
		if len(added) == 0 {
			return write(batch)
		}
		in.arena.Reset()
		for i := range added {
			if err := in.insertAtPath(&batch[i], &added[i]); err != nil {
				return &record.Malformed{Record: before + int64(i) + 1, Err: err}
			}
		}
		if err := write(batch[:len(added)]); err != nil {
			return err
		}
		batch, before = batch[len(added):], before+int64(len(added))
	}
	return nil
}

func (in *inserter) insertAtPath(r, added *record.Record) error {
	in.evaluator.Reset()
	targets, err := in.evaluator.Select(in.path, r)
	for _, target := range targets {
		if into := target.Value.Record(); into != nil {
			in.insert(into, added)
		}
	}
	return err
}

func (in *inserter) insert(into, added *record.Record) {
	l := in.layouts.Get(schemaPair{into.Schema, added.Schema}, newLayout)
	values := in.arena.Values(len(l.result.Fields))
	copy(values, into.Values)
	for i, v := range added.Values {
		if v.Kind() != record.KindMissing {
			values[l.places[i]] = v
		}
	}
	*into = record.Record{Schema: l.result, Values: values}
}

func newLayout(pair schemaPair) *layout {
	l := &layout{result: record.MergeSchemas(pair.into, pair.from)}
	for _, field := range pair.from.Fields {
		l.places = append(l.places, l.result.Index(field.Name))
	}
	return l
}

// countRest reads the records of the enrichment that no original has taken.
func (in *inserter) countRest(ctx context.Context) (n int64, err error) {
	for c := in.enrichment; !c.ended; {
		if err := cmp.Or(c.fill(), ctx.Err()); err != nil {
			return 0, err
		}
		n += int64(len(c.take(len(c.ready))))
	}
	return n, nil
}
