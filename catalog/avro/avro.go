// Package avro holds the components that read and write Avro's binary encoding.
package avro

import (
	"bufio"
	"io"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record/avroschema"
)

const (
	servicesBundle   = "nifi-record-serialization-services-nar"
	processorsBundle = "nifi-avro-nar"
	processors       = "org.apache.nifi.processors.avro."

	limits = "A header may be 16 MB. A block, compressed or not, may be 256 MB. A record may hold 16 million values, nested 1,000 deep."
)

// All lists the package's components.
var All = []*component.Type{Reader, RecordSetWriter, ExtractMetadata, Split}

// declareCache declares Cache Size, and returns what gives the cache.
func declareCache(s *component.Spec) func() *avroschema.Cache {
	size := component.Prop(s, "Cache Size", component.NonNegativeInt, "How many parsed schemas to keep.").Default("1000").Formerly("cache-size")
	return sync.OnceValue(func() *avroschema.Cache { return avroschema.NewCache(size.Get()) })
}

var inputs = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

func buffered(content io.Reader) *bufio.Reader {
	in := inputs.Get().(*bufio.Reader)
	in.Reset(content)
	return in
}

func release(in *bufio.Reader) {
	in.Reset(nil)
	inputs.Put(in)
}
