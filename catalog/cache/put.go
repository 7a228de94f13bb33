package cache

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"runnel.example/runnel/catalog/internal/cacheuse"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// PutDistributedMapCache stores content in a cache.
var PutDistributedMapCache = component.Sink(standard+"PutDistributedMapCache", "Stores each FlowFile's content in a cache, under a key.", declarePut)

const keepOriginal = "keeporiginal"

type putter struct {
	key      *component.Expression[string]
	cache    *component.Property[service.MapCacheClient]
	strategy *component.Property[string]
	maxSize  *component.Property[int64]
	cached   string
	success  *component.Relationship
}

// deposit is a FlowFile on its way into the cache.
type deposit struct {
	*component.Parcel
	entry service.CacheEntry
}

func declarePut(s *component.Spec) component.SinkFunc {
	s.Tags("cache", "map", "put", "distributed")
	s.Details("The FlowFiles that wait are sent together, in order. With `keeporiginal`, one that is tried again after a crash, " +
		"and finds its own content under its key, goes to success.\n\nTested with the MapCacheServer of Runnel and of NiFi 2.11.")
	var p putter
	p.key = component.Expr(s, "Cache Entry Identifier", cacheuse.Key, "The key.")
	p.cache = component.Prop(s, "Distributed Cache Service", service.MapCache, "The cache.")
	p.strategy = component.Prop(s, "Cache Update Strategy", component.Choices(
		component.Choice{Value: "replace", Label: "Replace if present", Doc: "The content replaces the value."},
		component.Choice{Value: keepOriginal, Label: "Keep original", Doc: "The value stays, and the FlowFile goes to failure."},
	), "What happens if the key has a value.").Default("replace").Formerly("Cache update strategy")
	p.maxSize = component.Prop(s, "Max Cache Size", component.DataSize, "The largest content to store. The server has a limit of its own.").
		Default("1 MB").Optional().Formerly("Max cache entry size")
	p.cached = s.Writes("cached", "`true` if the content was stored, and `false` if the key kept its value.")
	p.success = s.Relationship("success", "FlowFiles whose content is in the cache.")
	s.Failure("failure", "FlowFiles that are empty or too large, that have no key or one that is taken, or that the cache did not take.")
	return p.deliver
}

func (p *putter) deliver(ctx context.Context, batch []component.Parcel) error {
	deposits := make([]deposit, 0, len(batch))
	for i := range batch {
		d := deposit{Parcel: &batch[i]}
		if d.entry, d.Err = p.entryOf(d.FlowFile); d.Err == nil {
			deposits = append(deposits, d)
		}
	}
	cacheuse.Together(deposits,
		func(deposits []deposit, again bool) error { return p.store(ctx, deposits, again) },
		func(d deposit, err error) { d.Err = cacheuse.Penalized(err) })
	return nil
}

func (p *putter) entryOf(f component.FlowFile) (entry service.CacheEntry, err error) {
	switch entry.Key, err = p.key.Eval(f); {
	case err != nil:
		return entry, cacheuse.Penalized(err)
	case f.Size() == 0:
		return entry, errors.New("the content is empty, and a cache cannot tell that from no value")
	case f.Size() > p.maxSize.Get():
		return entry, fmt.Errorf("the content is %d bytes, more than the %s of %d", f.Size(), p.maxSize.Name(), p.maxSize.Get())
	}
	entry.Value, err = f.Bytes(f.Size())
	return entry, err
}

func (p *putter) store(ctx context.Context, deposits []deposit, again bool) (err error) {
	entries := cacheuse.Column(deposits, func(d deposit) service.CacheEntry { return d.entry })
	present := make([][]byte, len(entries))
	if p.strategy.Get() == keepOriginal {
		present, err = p.cache.Get().PutAllIfAbsent(ctx, entries)
	} else {
		err = p.cache.Get().PutAll(ctx, entries)
	}
	if err != nil {
		return err
	}
	for i, d := range deposits {
		if present[i] == nil || (again || d.Resumed()) && bytes.Equal(present[i], d.entry.Value) {
			d.Set(p.cached, "true")
			d.Route = p.success
		} else {
			d.Err = &component.Failure{Err: errors.New("the cache already has a value for the key"), Attributes: map[string]string{p.cached: "false"}}
		}
	}
	return nil
}
