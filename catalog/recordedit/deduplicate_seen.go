package recordedit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"strconv"
	"time"

	"github.com/bits-and-blooms/bloom/v3"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// seenFunc reports whether a key has come before, and notes it. number is the record's, from 1.
type seenFunc func(key []byte, number int64) (bool, error)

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
	for batch, err := range record.Batches(in) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i := range batch {
			number++
			key, err := keys.of(&batch[i], number)
			if err != nil {
				return nil, err
			}
			if filter.TestOrAdd(key) {
				suspects[string(key)] = new(bool)
			}
		}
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
	// releaseTimeout bounds the taking back of one key, which must also happen while the processor stops.
	releaseTimeout = 10 * time.Second
)

// seenInCache claims each new key in the name of its record, which so finds its own claim if the FlowFile comes again.
func (d *deduplicator) seenInCache(ctx context.Context, f component.FlowFile, hashed bool) seenFunc {
	cache, variables := d.cache.Get(), &withHash{Attributes: f}
	var claimed []string
	f.Session().OnRollback(func() { d.release(context.WithoutCancel(ctx), claimed) })
	return func(key []byte, number int64) (seen bool, err error) {
		name := string(key)
		if hashed {
			name = hex.EncodeToString(key)
		}
		if d.identifier.IsSet() {
			variables.hash = name
			if name, err = d.identifier.Eval(variables); err != nil {
				return false, err
			}
		}
		if !d.remember.Get() {
			_, seen, err = cache.Get(ctx, name)
			return seen, cacheFailure(err)
		}
		claim := strconv.AppendInt([]byte(f.UUID()+"/"), number, 10)
		owner, seen, err := cache.PutIfAbsent(ctx, name, claim)
		if err != nil || seen && !bytes.Equal(owner, claim) {
			return seen, cacheFailure(err)
		}
		claimed = append(claimed, name)
		return false, nil
	}
}

func cacheFailure(err error) error {
	if err == nil {
		return nil
	}
	return &component.Failure{Err: fmt.Errorf("the cache failed: %w", err), Penalize: true}
}

// release takes back the claims of records that went nowhere, so that a corrected file is not dropped as their duplicate.
func (d *deduplicator) release(ctx context.Context, claimed []string) {
	for i, name := range claimed {
		ctx, cancel := context.WithTimeout(ctx, releaseTimeout)
		err := d.cache.Get().Remove(ctx, name)
		cancel()
		if err != nil {
			d.log().Warn("Keys of a failed FlowFile stay in the cache, so only that FlowFile can pass their records on.", "keys", len(claimed)-i, "error", err)
			return
		}
	}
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
