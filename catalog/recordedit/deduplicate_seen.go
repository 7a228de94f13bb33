package recordedit

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/bits-and-blooms/bloom/v3"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// seenFunc reports whether a key has come before, and notes it. number is the record's, from 1.
type seenFunc func(key []byte, number int64) (bool, error)

// judgeFunc is a seenFunc for a batch of records, the first of which has that number.
type judgeFunc func(batch []record.Record, first int64) (repeated []bool, err error)

func (seen seenFunc) overBatches(keys *recordKeys) judgeFunc {
	var repeated []bool
	return func(batch []record.Record, first int64) ([]bool, error) {
		repeated = slices.Grow(repeated[:0], len(batch))[:len(batch)]
		for i := range batch {
			key, err := keys.of(&batch[i], first+int64(i))
			if err == nil {
				repeated[i], err = seen(key, first+int64(i))
			}
			if err != nil {
				return nil, err
			}
		}
		return repeated, nil
	}
}

func seenInSet() seenFunc {
	keys := map[string]struct{}{}
	return func(key []byte, _ int64) (bool, error) {
		_, seen := keys[string(key)]
		if !seen {
			keys[string(key)] = struct{}{}
		}
		return seen, nil
	}
}

// seenAmongSuspects reads the FlowFile through a Bloom filter. Every key that repeats is among those
// which the filter takes for repeats, so only they need to be kept.
func (d *deduplicator) seenAmongSuspects(ctx context.Context, f component.FlowFile, keys *recordKeys) (seenFunc, error) {
	in, err := d.reader.Get().NewReader(ctx, f, record.ReadOptions{})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	filter, suspects := bloom.NewWithEstimates(uint(max(d.capacity.Get(), 1)), d.certainty.Get()), map[string]*bool{}
	var number int64
	err = record.Each(ctx, in, func(batch []record.Record) error {
		for i := range batch {
			number++
			key, err := keys.of(&batch[i], number)
			if err != nil {
				return err
			}
			if filter.TestOrAdd(key) {
				suspects[string(key)] = new(bool)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return func(key []byte, _ int64) (seen bool, _ error) {
		if met := suspects[string(key)]; met != nil {
			seen, *met = *met, true
		}
		return seen, nil
	}, nil
}

const (
	hashVariable = "record.hash.value"
	// releaseTimeout bounds the taking back of some keys, which must also happen while the processor stops.
	releaseTimeout = 10 * time.Second
	releasedAtOnce = 1024
)

// seenInCache claims each new key in the name of its record, which so finds its own claim if the FlowFile comes again.
// A batch of records takes one round trip, and so one sync of the cache.
func (d *deduplicator) seenInCache(ctx context.Context, f component.FlowFile, keys *recordKeys) judgeFunc {
	cache, variables, owner := d.cache.Get(), &withHash{Attributes: f}, f.UUID()+"/"
	var claimed []string
	f.Session().OnRollback(func() { d.release(context.WithoutCancel(ctx), claimed, owner) })
	return func(batch []record.Record, first int64) (repeated []bool, err error) {
		names, claims := make([]string, len(batch)), make([]service.CacheEntry, len(batch))
		for i := range batch {
			if names[i], err = d.cacheKey(keys, &batch[i], first+int64(i), variables); err != nil {
				return nil, err
			}
			claims[i] = service.CacheEntry{Key: names[i], Value: strconv.AppendInt([]byte(owner), first+int64(i), 10)}
		}
		var present [][]byte
		if !d.remember.Get() {
			present, err = cache.GetAll(ctx, names)
		} else if present, err = cache.PutAllIfAbsent(ctx, claims); err != nil {
			claimed = append(claimed, names...) // as some may be
		}
		if err != nil {
			return nil, &component.Failure{Err: fmt.Errorf("the cache failed: %w", err), Penalize: true}
		}
		repeated = make([]bool, len(batch))
		for i, value := range present {
			if repeated[i] = value != nil && !bytes.Equal(value, claims[i].Value); !repeated[i] && d.remember.Get() {
				claimed = append(claimed, names[i])
			}
		}
		return repeated, nil
	}
}

func (d *deduplicator) cacheKey(keys *recordKeys, r *record.Record, number int64, variables *withHash) (string, error) {
	key, err := keys.of(r, number)
	if variables.hash = string(key); keys.hash != nil {
		variables.hash = hex.EncodeToString(key)
	}
	if err != nil || !d.identifier.IsSet() {
		return variables.hash, err
	}
	return d.identifier.Eval(variables)
}

// release takes back the claims of records that went nowhere, so that a corrected file is not dropped as their duplicate.
func (d *deduplicator) release(ctx context.Context, claimed []string, owner string) {
	left := len(claimed)
	for some := range slices.Chunk(claimed, releasedAtOnce) {
		if err := d.releaseOwn(ctx, some, owner); err != nil {
			d.log().Warn("Keys of a failed FlowFile stay in the cache, so only that FlowFile can pass their records on.", "keys", left, "error", err)
			return
		}
		left -= len(some)
	}
}

func (d *deduplicator) releaseOwn(ctx context.Context, names []string, owner string) error {
	ctx, cancel := context.WithTimeout(ctx, releaseTimeout)
	defer cancel()
	values, err := d.cache.Get().GetAll(ctx, names)
	if err != nil {
		return err
	}
	var own []string
	for i, value := range values {
		if bytes.HasPrefix(value, []byte(owner)) {
			own = append(own, names[i])
		}
	}
	return d.cache.Get().RemoveAll(ctx, own)
}

// withHash is a FlowFile's attributes, and the key of one of its records.
type withHash struct {
	expression.Attributes
	hash string
}

func (w *withHash) Lookup(name string) (string, bool) {
	if name == hashVariable {
		return w.hash, true
	}
	return w.Attributes.Lookup(name)
}
