package packing

import (
	"context"
	"time"

	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/component"
)

// PackageFlowFile writes FlowFiles, with their attributes, into a package.
var PackageFlowFile = component.Transform("org.apache.nifi.processors.standard.PackageFlowFile",
	"Writes the attributes and content of FlowFiles into a package that UnpackContent or ListenHTTP restores.", declarePackageFlowFile)

func declarePackageFlowFile(s *component.Spec) component.TransformFunc {
	s.Tags("flowfile", "flowfile-stream-v3", "package", "attributes", "export")
	s.FreeOfEffects()
	s.PerRun(0)
	s.Details("A package takes the FlowFiles that are queued, in order, and never waits for more. It has the attributes that all of them share. To wait for a full package, use MergeContent.")
	maxCount := component.Prop(s, "Maximum Batch Size", component.IntBetween(1, 10_000), "How many FlowFiles a package may hold.").
		Default("1").Formerly("max-batch-size")
	maxSize := component.Prop(s, "Maximum Batch Content Size", component.DataSize,
		"How much content a package may hold. A larger FlowFile gets a package of its own.").Default("1 GB")
	success := s.Relationship("success", "The packages.")
	original := s.Relationship("original", "The FlowFiles that were packaged, unchanged.")
	s.Writes(filenameAttr, "The package's own uuid.")
	s.Writes(mimeTypeAttr, "`application/flowfile-v3`")

	start := func(pack component.FlowFile) func(member component.FlowFile) error {
		pack.Set(filenameAttr, pack.UUID())
		pack.Set(mimeTypeAttr, flowfilev3.V3.MIMEType())
		w := flowfilev3.NewWriter(pack.Write(), flowfilev3.V3)
		return func(member component.FlowFile) error { return w.Write(member.All(), member.Size(), member.Open()) }
	}
	var bins []component.Bin // only the last takes more
	s.AfterBatch(func(_ context.Context, tick component.Tick) (time.Time, error) {
		for len(bins) > 1 || len(bins) == 1 && (tick.Drained || bins[0].Len() >= maxCount.Get()) {
			bin := bins[0]
			if bins = bins[1:]; bin.Len() == 0 { // a unit that is being retried holds nothing
				continue
			}
			err := bin.Merge(
				func(pack component.FlowFile) (*component.Relationship, error) { return success, bin.Each(start(pack)) },
				func(_, _ component.FlowFile) *component.Relationship { return original })
			if err != nil {
				return tick.Now, err
			}
		}
		return time.Time{}, nil
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if maxCount.Get() == 1 {
			pack := f.Session().Child(f)
			if err := start(pack)(f); err != nil {
				return nil, err
			}
			return original, f.Session().Transfer(pack, success)
		}
		if n := len(bins); n == 0 || bins[n-1].Len() >= maxCount.Get() || f.Size() > maxSize.Get()-bins[n-1].Size() {
			bins = append(bins, s.NewBin())
		}
		bin := bins[len(bins)-1]
		return bin.Hold(f, int64(bin.Len())), nil
	}
}
