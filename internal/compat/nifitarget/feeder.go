package nifitarget

import (
	"encoding/binary"
	"maps"
	"math"
	"regexp"
	"strings"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flowtest"
)

// NiFi has no call that puts a FlowFile in a queue. So a feeder picks up a file that holds
// all of a round's inputs, unpacks it, and removes the attributes that this added.
const (
	feederName = "flow test feeder"
	// surplusAttribute holds a pattern for the attributes to remove, itself included.
	surplusAttribute = "flowtest.surplus"
	// unnamed stands for the filename that is the FlowFile's uuid.
	unnamed = "flowtest.unnamed"
)

// withFeeder puts a feeder in the place of an inlet's funnel.
func withFeeder(doc *flow.Document, inletID, dir string) *flow.Document {
	inlet := *doc.Get(inletID).(*flow.Connection)
	doc, inlet.SourceID = doc.Without(inlet.SourceID), ""
	add := func(class, artifact string, properties map[string]string, terminated ...string) {
		p := flow.NewProcessor(&flow.Type{
			Name:   "org.apache.nifi.processors." + class,
			Bundle: flow.Bundle{Group: "org.apache.nifi", Artifact: artifact, Version: plan.ReferenceVersion},
		})
		p.Meta = flow.Meta{ID: flow.DeriveID(inletID, flow.KindProcessor, class), GroupID: inlet.GroupID, Name: feederName}
		p.Properties, p.AutoTerminated, p.Yield = flow.Properties{}, terminated, "10 ms"
		for name, value := range properties {
			p.Properties[name] = &value
		}
		if inlet.SourceID == "" {
			p.Schedule = once
		} else {
			pipe := flowtest.Pipe(inlet.GroupID, p.ID)
			pipe.SourceID, pipe.DestinationID, pipe.Relationships = inlet.SourceID, p.ID, []string{"success"}
			doc = doc.With(pipe)
		}
		doc, inlet.SourceID = doc.With(p), p.ID
	}
	add("standard.GetFile", "nifi-standard-nar", map[string]string{"Input Directory": dir, "Polling Interval": "0 sec"})
	add("standard.UnpackContent", "nifi-standard-nar", map[string]string{"Packaging Format": "flowfile-stream-v3"}, "failure", "original")
	add("attributes.UpdateAttribute", "nifi-update-attribute-nar", map[string]string{
		"Delete Attributes Expression": "${" + surplusAttribute + "}",
		"filename":                     "${filename:equals('" + unnamed + "'):ifElse(${uuid}, ${filename})}",
	})
	inlet.Relationships = []string{"success"}
	return doc.With(&inlet)
}

// pack returns the file that a feeder picks up, in NiFi's FlowFile stream format, version 3.
func pack(samples []engine.Sample) (out []byte) {
	length := func(n int) {
		if out = binary.BigEndian.AppendUint16(out, uint16(min(n, math.MaxUint16))); n >= math.MaxUint16 {
			out = binary.BigEndian.AppendUint32(out, uint32(n))
		}
	}
	for _, sample := range samples {
		attributes, kept := map[string]string{"filename": unnamed, "path": "./"}, []string{"uuid"}
		maps.Copy(attributes, sample.Attributes)
		for name := range attributes {
			kept = append(kept, regexp.QuoteMeta(name))
		}
		attributes[surplusAttribute] = `(?!(?:` + strings.Join(kept, "|") + `)\z).*`

		out = append(out, "NiFiFF3"...)
		length(len(attributes))
		for name, value := range attributes {
			for _, text := range []string{name, value} {
				length(len(text))
				out = append(out, text...)
			}
		}
		out = append(binary.BigEndian.AppendUint64(out, uint64(len(sample.Content))), sample.Content...)
	}
	return out
}
