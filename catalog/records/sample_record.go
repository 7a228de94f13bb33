package records

import (
	"context"
	"math/rand/v2"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// SampleRecord picks some of a FlowFile's records.
var SampleRecord = component.Transform("org.apache.nifi.processors.standard.SampleRecord",
	"Picks some of a FlowFile's records: at an interval, by number, or at random.", declareSampleRecord)

const sampleDetails = "With a Random Seed, the records picked are those that NiFi picks. " +
	"A reservoir is held in memory, may have 10,000,000 records, and does not keep their order. The other strategies stream, and keep it.\n\n" +
	"All the records are read, and a malformed one fails the FlowFile even if it would not be picked."

// The values of Sampling Strategy.
const (
	byInterval    = "interval"
	byRange       = "range"
	byProbability = "probabilistic"
	byReservoir   = "reservoir"
)

const largestReservoir = 10_000_000

type sampleRecord struct {
	reader                             *component.Property[record.ReaderFactory]
	writer                             *component.Property[record.WriterFactory]
	strategy                           *component.Property[string]
	interval, percent, reservoir, seed *component.Expression[int]
	ranges                             *component.Expression[[]span]
}

func declareSampleRecord(s *component.Spec) component.TransformFunc {
	s.Tags("record", "sample", "reservoir", "range", "interval", "random")
	s.Details(sampleDetails)
	s.FreeOfEffects()
	p := &sampleRecord{
		reader: recordio.DeclareReader(s, "Record Reader").Formerly("record-reader"),
		writer: recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer"),
		strategy: component.Prop(s, "Sampling Strategy", component.Choices(
			component.Choice{Value: byInterval, Label: "Interval Sampling", Doc: "Every so many records."},
			component.Choice{Value: byRange, Label: "Range Sampling", Doc: "Records by their numbers."},
			component.Choice{Value: byProbability, Label: "Probabilistic Sampling", Doc: "Each record by chance."},
			component.Choice{Value: byReservoir, Label: "Reservoir Sampling", Doc: "A fixed number of records, all equally likely."},
		), "How records are picked.").Default(byReservoir).Formerly("sample-record-sampling-strategy"),
	}
	p.interval = component.Expr(s, "Sampling Interval", component.NonNegativeInt, "With 3, the third record, the sixth and so on. With 0, none.").
		When(p.strategy, byInterval).Formerly("sample-record-interval")
	p.ranges = component.Expr(s, "Sampling Range", component.NewKind("list of ranges", parseSpans),
		"Numbers of records, from 1, such as -2,5,7-9,20-. Empty text picks all.").When(p.strategy, byRange).Formerly("sample-record-range")
	p.percent = component.Expr(s, "Sampling Probability", component.IntBetween(0, 100), "A record's chance of being picked, in percent.").
		When(p.strategy, byProbability).Formerly("sample-record-probability")
	p.reservoir = component.Expr(s, "Reservoir Size", component.IntBetween(0, largestReservoir), "How many records are picked, if there are so many.").
		When(p.strategy, byReservoir).Formerly("sample-record-reservoir")
	p.seed = component.Expr(s, "Random Seed", component.Int, "Makes the same input give the same sample.").
		Optional().When(p.strategy, byProbability, byReservoir).Formerly("sample-record-random-seed")
	success := s.Relationship("success", "The samples, even those with no records.").AutoTerminated()
	original := s.Relationship("original", "The FlowFiles that were sampled.").AutoTerminated()
	s.Failure("failure", "FlowFiles that could not be read or written, unchanged.")
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		sample := f.Session().Child(f)
		if err := p.sample(ctx, f, sample); err != nil {
			return nil, err
		}
		return original, f.Session().Transfer(sample, success)
	}
}

func (p *sampleRecord) sample(ctx context.Context, from, to component.FlowFile) error {
	var picked recordio.Selection
	offer, err := p.sampler(from, &picked)
	if err != nil {
		return err
	}
	in, err := p.reader.Get().NewReader(ctx, from, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := recordio.NewOutput(ctx, p.writer.Get(), to, in.Schema())
	if err != nil {
		return err
	}
	var place int64
	err = record.Each(ctx, in, func(batch []record.Record) error {
		for i := range batch {
			place++
			offer(&batch[i], place)
		}
		if p.strategy.Get() == byReservoir { // a later record may replace any
			return nil
		}
		return picked.Flush(out)
	})
	if err == nil {
		err = picked.Flush(out)
	}
	if err == nil {
		_, err = out.Finish()
	}
	return err
}

func (p *sampleRecord) sampler(f component.FlowFile, picked *recordio.Selection) (sampler, error) {
	seed, err := p.seed.Eval(f)
	if err != nil {
		return nil, err
	}
	if !p.seed.IsSet() {
		seed = rand.Int()
	}
	switch p.strategy.Get() {
	case byInterval:
		n, err := p.interval.Eval(f)
		return pickWhere(picked, func(place int64) bool { return n > 0 && place%int64(n) == 0 }), err
	case byRange:
		spans, err := p.ranges.Eval(f)
		return pickWhere(picked, within(spans)), err
	case byProbability:
		percent, err := p.percent.Eval(f)
		random := newJavaRandom(int64(seed))
		return pickWhere(picked, func(int64) bool { return random.below(100) < int64(percent) }), err
	}
	size, err := p.reservoir.Eval(f)
	return pickReservoir(picked, int64(size), newJavaRandom(int64(seed))), err
}
