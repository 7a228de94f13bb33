package recordedit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"hash"
	"log/slog"
	"strconv"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// DeduplicateRecord parts the records that have been seen before from those that have not.
var DeduplicateRecord = component.Transform(standard+"DeduplicateRecord",
	"Parts repeated records from first ones, within a FlowFile or across many.", declareDeduplicateRecord)

const (
	singleFile    = "single"
	multipleFiles = "multiple"
	bloomFilter   = "bloom-filter"
	// maxCapacityHint keeps a filter below about 1 GB.
	maxCapacityHint = 200_000_000
)

type deduplicator struct {
	strategy, algorithm, filter *component.Property[string]
	cache                       *component.Property[service.MapCacheClient]
	identifier                  *component.Expression[string]
	remember, keepEmpty         *component.Property[bool]
	reader                      *component.Property[record.ReaderFactory]
	writer                      *component.Property[record.WriterFactory]
	capacity                    *component.Property[int]
	certainty                   *component.Property[float64]
	// properties are in NiFi's order, so that a cache which NiFi filled has the same keys.
	properties []pathProperty

	duplicate, first, original *component.Relationship
	log                        func() *slog.Logger
}

var probability = component.NewKind("number", func(text string) (float64, error) {
	p, err := strconv.ParseFloat(text, 64)
	if err != nil || !(p >= 1e-9 && p < 1) {
		return 0, errors.New("must be at least 0.000000001, and below 1")
	}
	return p, nil
})

func declareDeduplicateRecord(s *component.Spec) component.TransformFunc {
	s.Tags("record", "recordpath", "duplicate", "distinct", "unique", "dedupe")
	s.Details("Records are the same if every path selects the same values in them or, with no paths, if all their fields are. " +
		"The first of them goes to non-duplicate. See [RecordPath](../recordpath.md).\n\n" +
		"Within a FlowFile, memory grows with the number of different records. A Bloom filter needs less, and reads the content twice: " +
		"what the filter suspects is then checked, so the result is as exact as with a hash set.\n\n" +
		"Across FlowFiles, each key is stored with the FlowFile's uuid, so a FlowFile that is tried again after a crash is no duplicate of itself. " +
		"One that fails takes its keys out of the cache again.")
	d := deduplicator{log: s.Log}
	d.strategy = component.Prop(s, "Deduplication Strategy", component.Choices(
		component.Choice{Value: singleFile, Label: "Single File", Doc: "Compares the records of one FlowFile, in memory."},
		component.Choice{Value: multipleFiles, Label: "Multiple Files", Doc: "Looks each record up in a cache."},
	), "Where a record may have been seen before.").Default(singleFile).Formerly("deduplication-strategy")
	d.cache = component.Prop(s, "Distributed Map Cache Client", service.MapCache, "Holds the keys of the records that have been seen.").
		Optional().When(d.strategy, multipleFiles).Formerly("distributed-map-cache")
	d.identifier = component.Expr(s, "Cache Identifier", component.NonEmpty, "The key in the cache, in which `${"+hashVariable+"}` is the record's own.").
		Optional().When(d.strategy, multipleFiles).Formerly("cache-identifier")
	d.remember = component.Prop(s, "Cache Entry Identifier", component.Bool, "Whether new keys are put in the cache. If not, something else must put them there.").
		Default("false").When(d.cache).Formerly("put-cache-identifier")
	d.reader, d.writer = declareServices(s)
	d.keepEmpty = component.Prop(s, "Include Zero Record FlowFiles", component.Bool, "Whether an output with no records goes on.").
		Default("true").Formerly("include-zero-record-flowfiles")
	d.algorithm = component.Prop(s, "Record Hashing Algorithm", component.Choices(
		component.Choice{Value: "none", Label: "None", Doc: "The key is the values themselves, joined by ~."},
		component.Choice{Value: "SHA-256"}, component.Choice{Value: "SHA-512"},
	), "What makes a record's key of its values.").Default("SHA-256").Formerly("record-hashing-algorithm")
	d.filter = component.Prop(s, "Filter Type", component.Choices(
		component.Choice{Value: "hash-set", Label: "HashSet", Doc: "Keeps every key."},
		component.Choice{Value: bloomFilter, Label: "BloomFilter", Doc: "Keeps only the keys that a first reading suspects."},
	), "How the keys of one FlowFile are remembered.").Default("hash-set").When(d.strategy, singleFile).Formerly("filter-type")
	d.capacity = component.Prop(s, "Filter Capacity Hint", component.IntBetween(0, maxCapacityHint), "About how many different records a FlowFile has.").
		Default("25000").When(d.filter, bloomFilter).Formerly("filter-capacity-hint")
	d.certainty = component.Prop(s, "Bloom Filter Certainty", probability, "The share of new records that the Bloom filter may wrongly suspect.").
		Default("0.10").Optional().Formerly("bloom-filter-certainty")
	properties := component.DynamicExpr(s, "Name of a part of the key", recordpath.Kind, "Selects values to compare.")
	d.duplicate = s.Relationship("duplicate", "The records that had been seen before.")
	d.first = s.Relationship("non-duplicate", "The other records.")
	d.original = s.Relationship("original", "The FlowFiles that were read.")
	s.Failure("failure", "FlowFiles that could not be read, written or looked up, unchanged.")
	s.Validate(func() error {
		const declared = 11
		d.properties = inNiFiOrder(properties.All(), declared)
		if d.strategy.Get() == multipleFiles && !d.cache.IsSet() {
			return d.cache.Invalidf("is needed to find duplicates across FlowFiles")
		}
		return nil
	})
	return d.transform
}

func (d *deduplicator) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	paths, err := pathsFor(f, d.properties)
	if err != nil {
		return nil, err
	}
	keys := &recordKeys{workspace: borrowWorkspace(), properties: d.properties, paths: paths, hash: d.newHash()}
	defer keys.giveBack()
	keys.MatchNull = true
	judge, err := d.memory(ctx, f, keys)
	if err != nil {
		return nil, err
	}
	return d.original, d.part(ctx, f, judge)
}

func (d *deduplicator) newHash() hash.Hash {
	switch d.algorithm.Get() {
	case "SHA-256":
		return sha256.New()
	case "SHA-512":
		return sha512.New()
	}
	return nil
}

func (d *deduplicator) memory(ctx context.Context, f component.FlowFile, keys *recordKeys) (judgeFunc, error) {
	switch {
	case d.cache.IsSet():
		return d.seenInCache(ctx, f, keys), nil
	case d.filter.Get() == bloomFilter:
		seen, err := d.seenAmongSuspects(ctx, f, keys)
		return seen.overBatches(keys), err
	}
	return seenInSet().overBatches(keys), nil
}

// side is the records of one relationship.
type side struct {
	to       *component.Relationship
	flowFile component.FlowFile
	out      *recordio.Output
	pending  recordio.Selection
}

func (d *deduplicator) part(ctx context.Context, f component.FlowFile, judge judgeFunc) error {
	in, err := d.reader.Get().NewReader(ctx, f, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer in.Close()
	sides := map[bool]*side{true: {to: d.duplicate}, false: {to: d.first}}
	both := []*side{sides[true], sides[false]}
	for _, s := range both {
		s.flowFile = f.Session().Child(f)
		if s.out, err = recordio.NewOutput(ctx, d.writer.Get(), s.flowFile, in.Schema()); err != nil {
			return err
		}
	}
	var number int64
	err = record.Each(ctx, in, func(batch []record.Record) error {
		repeated, err := judge(batch, number+1)
		if err != nil {
			return err
		}
		for i := range batch {
			number++
			sides[repeated[i]].pending.Add(batch[i], number)
		}
		return cmp.Or(both[0].pending.Flush(both[0].out), both[1].pending.Flush(both[1].out))
	})
	if err != nil {
		return err
	}
	f.Session().Count(recordsProcessed, number)
	for _, s := range both {
		count, err := s.out.Finish()
		if err != nil {
			return err
		}
		if count == 0 && !d.keepEmpty.Get() {
			s.to = component.Drop
		}
		if err := f.Session().Transfer(s.flowFile, s.to); err != nil {
			return err
		}
	}
	return nil
}
