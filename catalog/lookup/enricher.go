package lookup

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
	"runnel.example/runnel/record/recordpath"
)

// enricher is LookupRecord at work on one FlowFile.
type enricher struct {
	job
	paths  recordpath.Evaluator
	arena  record.Arena
	merger merger

	keyPaths []*recordpath.Path
	at       service.Coordinates
	nested   []*record.Record
	// matches says which records of the batch have matched.
	matches  []bool
	cacheKey []byte
}

// job is the part of an enricher that the next FlowFile does not use again.
type job struct {
	config       *lookupRecord
	ctx          context.Context
	flowFile     component.FlowFile
	root, result *recordpath.Path
	cache        *lru.Cache[string, record.Value]
}

var enrichers = sync.Pool{New: func() any {
	e := new(enricher)
	e.paths.Arena = &e.arena
	return e
}}

func (e *enricher) giveBack() {
	e.paths.Release()
	e.arena.Reset()
	clear(e.at)
	clear(e.nested[:cap(e.nested)])
	e.job, e.keyPaths, e.at = job{}, e.keyPaths[:0], e.at[:0]
	enrichers.Put(e)
}

func (e *enricher) prepare(ctx context.Context, l *lookupRecord, f component.FlowFile) (err error) {
	e.job = job{config: l, ctx: ctx, flowFile: f}
	for _, key := range l.keys.All() {
		path, err := key.Value.Eval(f)
		if err != nil {
			return err
		}
		e.keyPaths, e.at = append(e.keyPaths, path), append(e.at, record.Entry{Key: key.Name})
	}
	if l.soleKey != "" {
		e.at = append(e.at[:0], record.Entry{Key: l.soleKey})
	}
	if size := l.cacheSize.Get(); size > 0 {
		e.cache = lru.New[string, record.Value](size)
	}
	if e.root, err = l.root.Eval(f); err == nil {
		e.result, err = l.result.Eval(f)
	}
	return err
}

func (e *enricher) partOf(i int) int {
	if e.matches[i] {
		return 0
	}
	return 1
}

func (e *enricher) edit(batch []record.Record, before int64, write func([]record.Record) error) error {
	e.arena.Reset()
	e.matches = e.matches[:0]
	for i := range batch {
		matched, err := e.enrich(&batch[i])
		if err != nil {
			return fmt.Errorf("record %d: %w", before+int64(i)+1, err)
		}
		e.matches = append(e.matches, matched)
	}
	return write(batch)
}

func (e *enricher) enrich(r *record.Record) (matched bool, err error) {
	if e.root == nil {
		return e.enrichOne(r)
	}
	e.paths.Reset()
	fields, err := e.paths.Select(e.root, r)
	if err != nil {
		return false, err
	}
	e.nested = e.nested[:0]
	for _, field := range fields {
		e.gather(field.Value)
		for _, element := range field.Value.Array() {
			e.gather(element)
		}
	}
	matched = len(e.nested) > 0
	for _, nested := range e.nested {
		found, err := e.enrichOne(nested)
		if err != nil {
			return false, err
		}
		matched = matched && found
	}
	return matched, nil
}

func (e *enricher) gather(v record.Value) {
	if nested := v.Record(); nested != nil {
		e.nested = append(e.nested, nested)
	}
}

func (e *enricher) enrichOne(r *record.Record) (matched bool, err error) {
	if e.paths.Reset(); e.config.soleKey != "" {
		return e.replaceValues(r)
	}
	for i, path := range e.keyPaths {
		fields, err := e.paths.Select(path, r)
		if err != nil {
			return false, err
		}
		values := 0
		for _, field := range fields {
			if !field.Value.IsNull() {
				e.at[i].Value, values = field.Value, values+1
			}
		}
		if values != 1 {
			return false, nil
		}
	}
	found, err := e.find()
	if matched = err == nil && !found.IsNull(); matched && e.result != nil {
		err = e.insert(r, found)
	}
	return matched, err
}

// replaceValues takes a path that selects nothing, as in an empty array, for a match.
func (e *enricher) replaceValues(r *record.Record) (matched bool, err error) {
	matched = true
	for _, path := range e.keyPaths {
		fields, err := e.paths.Select(path, r)
		if err != nil {
			return false, err
		}
		if len(fields) > 0 && !slices.ContainsFunc(fields, func(f *recordpath.Field) bool { return !f.Value.IsNull() }) {
			matched = false
		}
		for _, field := range fields {
			if e.at[0].Value = field.Value; field.Value.IsNull() {
				continue
			}
			found, err := e.find()
			if err == nil && !found.IsNull() {
				err = e.paths.Set(field, found, nil)
			}
			if err != nil {
				return false, err
			}
			matched = matched && !found.IsNull()
		}
	}
	return matched, nil
}

func (e *enricher) find() (record.Value, error) {
	if e.cache == nil {
		return e.config.finder.Get().Find(e.ctx, e.at, e.flowFile)
	}
	e.cacheKey = e.cacheKey[:0]
	for _, coordinate := range e.at {
		e.cacheKey = recordio.AppendKey(e.cacheKey, coordinate.Value)
	}
	key := string(e.cacheKey)
	found, known := e.cache.Get(key)
	if known {
		return found, nil
	}
	found, err := e.config.finder.Get().Find(e.ctx, e.at, e.flowFile)
	if err == nil {
		e.cache.Put(key, found, len(key))
	}
	return found, err
}

// rootField is where NiFi puts a result whose path is "/".
var rootField = recordpath.MustCompile("/root")

func (e *enricher) insert(r *record.Record, found record.Value) error {
	spread := found.Kind() == record.KindRecord && e.config.contents.Get() == byFields
	path := e.result
	if !spread && path.IsRoot() {
		path = rootField
	}
	fields, err := e.paths.Select(path, r)
	for _, field := range fields {
		switch into := field.Value.Record(); {
		case err != nil:
			return err
		case spread && into != nil:
			// Only the lookup of a nested record could go on to edit what the service owns.
			err = e.merger.merge(into, found.Record(), &e.arena, e.root != nil)
		default:
			err = e.paths.Set(field, found, nil)
		}
	}
	return err
}
