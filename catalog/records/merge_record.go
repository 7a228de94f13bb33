package records

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"runnel.example/runnel/catalog/internal/binning"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// MergeRecord gathers FlowFiles in bins and makes one set of records of each bin.
var MergeRecord = component.Transform("org.apache.nifi.processors.standard.MergeRecord",
	"Gathers FlowFiles whose records have the same schema, and merges them into one.", declareMergeRecord)

const mergeDetails = `FlowFiles share a bin if they have the same schema, get the same one from the writer, and agree on the correlation attribute. Inferred schemas count as the same if they differ only in the precision of fractions or times. A FlowFile is never divided, so the last one may take a bin past a maximum. Sizes are those of the input.

| merge.completion.reason | When |
| --- | --- |
| Bin is full | It has both minimums and either maximum, or all its fragments. |
| Bin is full enough | It has both minimums, and no input is waiting. |
| Bin has reached Max Bin Age | That, or the input of a run until idle has ended. |
| Maximum number of bins has been exceeded | It is the oldest, and there are too many bins. |

A FlowFile is read when it comes, and goes to failure alone if it is malformed. A record that the writer refuses sends its whole bin there. The writer's expressions see the first FlowFile of the bin.

FlowFiles in bins stay safely queued, do not count towards back pressure, and are kept on disk when there are many. After a restart they are binned again, so ages start afresh.

**Defragment** merges only complete sets, in the order of fragment.index, and in a schema that has the fields of all. A fragment goes to failure at once if it lacks an identifier, or if its index is taken. A whole set goes to failure if its fragments disagree on the count, or if it times out or is pushed out while incomplete. At the end of a run until idle, an incomplete set stays queued.`

const completionAttr = "merge.completion.reason"

// completionReasons has NiFi's values of the attribute.
var completionReasons = map[binning.Reason]string{
	binning.FullOfBytes:   "Bin is full",
	binning.FullOfEntries: "Bin is full",
	binning.FullEnough:    "Bin is full enough",
	binning.TimedOut:      "Bin has reached Max Bin Age",
	binning.PushedOut:     "Maximum number of bins has been exceeded",
}

// recordBin notes the schema to write its members in.
type recordBin = binning.Bin[*record.Schema]

type mergeRecord struct {
	reader                            *component.Property[record.ReaderFactory]
	writer                            *component.Property[record.WriterFactory]
	strategy, correlation, attributes *component.Property[string]
	minRecords, maxRecords, maxBins   *component.Property[int]
	minSize, maxSize                  *component.Property[int64]
	maxAge                            *component.Property[time.Duration]
	merged, original                  *component.Relationship

	bins *binning.Set[*record.Schema]
	keys schemaKeys
}

func declareMergeRecord(s *component.Spec) component.TransformFunc {
	s.Tags("merge", "record", "defragment", "batch", "correlation")
	s.Details(mergeDetails)
	s.FreeOfEffects()
	m := &mergeRecord{
		reader:   recordio.DeclareReader(s, "Record Reader").Formerly("record-reader"),
		writer:   recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer"),
		strategy: binning.DeclareStrategy(s).Formerly("merge-strategy"),
		correlation: component.Prop(s, "Correlation Attribute Name", component.NonEmpty,
			"For bin packing: the name of an attribute. Only FlowFiles with the same value of it share a bin.").Optional().Formerly("correlation-attribute-name"),
		attributes: binning.DeclareAttributeStrategy(s),
		minRecords: component.Prop(s, "Minimum Number of Records", component.PositiveInt, "For bin packing: a bin waits until it has this many records.").
			Default("1").Environment().Formerly("min-records"),
		maxRecords: component.Prop(s, "Maximum Number of Records", component.PositiveInt, "For bin packing: a bin with this many records takes no more.").
			Default("1000").Optional().Environment().Formerly("max-records"),
		minSize: component.Prop(s, "Minimum Bin Size", component.DataSize, "For bin packing: a bin waits until it has this much content.").
			Default("0 B").Formerly("min-bin-size"),
		maxSize: component.Prop(s, "Maximum Bin Size", component.DataSize, "For bin packing: a bin with this much content takes no more.").
			Optional().Formerly("max-bin-size"),
		maxAge: component.Prop(s, "Max Bin Age", component.Duration, "How long a bin may wait to be filled.").Optional().Formerly("max-bin-age"),
		maxBins: component.Prop(s, "Maximum Number of Bins", component.PositiveInt, "How many bins may be waiting. Beyond that, the oldest is merged as it is.").
			Default("10").Formerly("max.bin.count"),
		merged:   s.Relationship("merged", "The merged FlowFiles."),
		original: s.Relationship("original", "The FlowFiles of each merged bin."),
		bins:     binning.NewSet[*record.Schema](s.NewBin),
	}
	s.Failure("failure", "FlowFiles that could not be merged.")
	s.Reads(fragment.ID, "For Defragment: what the fragments of one whole share.")
	s.Reads(fragment.Index, "For Defragment: the fragment's place, a whole number from 0 up. Those without one come last.")
	s.Reads(fragment.Count, "For Defragment: how many fragments there are. At least one of them must say.")
	s.Writes(binning.CountAttr, "How many FlowFiles were merged.")
	s.Writes(binning.AgeAttr, "How many milliseconds the bin waited.")
	s.Writes(binning.UUIDAttr, "On originals: the uuid of the merged FlowFile.")
	s.Writes(completionAttr, "Why the bin was merged.")
	s.Validate(m.validate)
	s.OnStart(func(context.Context) error {
		m.bins.Limits = m.limits()
		return nil
	})
	s.AfterBatch(func(ctx context.Context, tick component.Tick) (time.Time, error) {
		return m.bins.MergeDue(tick, func(b *recordBin, now time.Time) error {
			return b.Complete(now, m.original, func(merged component.FlowFile) (*component.Relationship, error) {
				return m.merged, m.build(ctx, b, merged)
			})
		})
	})
	return m.add
}

func (m *mergeRecord) validate() error {
	var problems []error
	if m.minRecords.Get() > m.maxRecords.Get() {
		problems = append(problems, m.minRecords.Invalidf("is more than the %s", m.maxRecords.Name()))
	}
	if m.maxSize.IsSet() && m.minSize.Get() > m.maxSize.Get() {
		problems = append(problems, m.minSize.Invalidf("is more than the %s", m.maxSize.Name()))
	}
	return errors.Join(problems...)
}

func (m *mergeRecord) limits() binning.Limits {
	defragment := m.strategy.Get() == binning.Defragment
	l := binning.Limits{
		Whole: defragment, OutlastFlush: defragment, MaxBins: m.maxBins.Get(),
		MinEntries: int64(m.minRecords.Get()), MaxEntries: int64(m.maxRecords.Get()), MinSize: m.minSize.Get(), MaxSize: math.MaxInt64,
	}
	if m.maxSize.IsSet() {
		l.MaxSize = m.maxSize.Get()
	}
	if m.maxAge.IsSet() {
		l.MaxAge = max(m.maxAge.Get(), time.Nanosecond)
	}
	return l
}

// add reads all of a FlowFile, so that one which is malformed spoils no bin.
func (m *mergeRecord) add(ctx context.Context, f component.FlowFile) (route *component.Relationship, err error) {
	var valued valuedFields
	own, count, err := countRecords(ctx, m.reader.Get(), f, record.ReadOptions{}, valued.note)
	if err != nil {
		return nil, err
	}
	wanted, err := m.writer.Get().SchemaFor(ctx, f, own)
	if err != nil {
		return nil, err
	}
	var b *recordBin
	if m.bins.Whole {
		if b, route, err = m.bins.AddFragment(f, false); err != nil {
			return nil, err
		}
		if wanted == own && isInferred(own) {
			wanted = valued.untypeOthers(own)
		}
	} else {
		key := binning.Group{Content: m.keys.of(own, wanted)}
		if m.correlation.IsSet() {
			key.Value = f.Get(m.correlation.Get())
		}
		b, route = m.bins.Fill(f, key, count)
	}
	b.Notes = holding(b.Notes, wanted)
	return route, nil
}

// holding returns a schema for the records of two others, of which the first may be nil.
func holding(so, added *record.Schema) *record.Schema {
	switch {
	case so == nil:
		return added
	case so.Equal(added):
		return so
	}
	return record.MergeSchemas(so, added)
}

func (m *mergeRecord) build(ctx context.Context, b *recordBin, merged component.FlowFile) error {
	unique := binning.UniqueFor(m.attributes.Get())
	var out *recordio.Output
	var written int64
	err := b.Each(func(member component.FlowFile) (err error) {
		if out == nil {
			if out, err = recordio.NewOutputIn(ctx, m.writer.Get(), merged, member, typed(b.Notes)); err != nil {
				return err
			}
		}
		if written, err = m.copy(ctx, member, out, written); err != nil {
			return fmt.Errorf("merging %q: %w", member.Get("filename"), err)
		}
		return unique.Add(member)
	})
	if err != nil {
		return err
	}
	unique.SetOn(merged)
	if _, err := out.Finish(); err != nil {
		return err
	}
	reason := completionReasons[b.Reason]
	merged.Set(binning.CountAttr, strconv.Itoa(b.Len()))
	merged.Set(completionAttr, reason)
	merged.Session().Count("Records Merged", written)
	return nil
}

// copy takes and returns how many records the output has.
func (m *mergeRecord) copy(ctx context.Context, member component.FlowFile, out *recordio.Output, before int64) (int64, error) {
	in, err := m.reader.Get().NewReader(ctx, member, record.ReadOptions{})
	if err != nil {
		return 0, err
	}
	defer in.Close()
	// A registry may have moved on to a version with more fields.
	wanted, err := m.writer.Get().SchemaFor(ctx, member, in.Schema())
	if err != nil {
		return 0, err
	}
	if m.bins.Whole && isInferred(wanted) {
		wanted = valuedFields(nil).untypeOthers(wanted) // add has seen which of its strings count
	}
	if !holding(out.Schema, wanted).Equal(out.Schema) {
		return 0, errors.New("its schema changed while it waited in the bin")
	}
	written := before
	err = record.Each(ctx, in, func(batch []record.Record) error {
		written += int64(len(batch))
		return recordio.Renumber(out.Write(batch), func(n int64) int64 { return n - before })
	})
	return written, err
}
