package packing

import (
	"bufio"
	"maps"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record/avroschema"
)

const (
	firstMetadata  = "Use First Metadata"
	commonMetadata = "Keep Only Common Metadata"
	ignoreMetadata = "Ignore Metadata"
	sameMetadata   = "Do Not Merge Uncommon Metadata"

	avroMIMEType = avrofile.MIMEType
)

// avroFormat joins Avro container files by copying their blocks.
type avroFormat struct{ strategy string }

func (a avroFormat) write(out component.ContentWriter, members *members) error {
	var first *avrofile.Header
	in := bufio.NewReaderSize(nil, 32<<10)
	return members.each(func(member component.FlowFile) error {
		in.Reset(member.Open())
		file, err := avrofile.NewReader(in)
		switch {
		case err != nil:
		case first == nil:
			if first = &file.Header; a.strategy == ignoreMetadata {
				maps.DeleteFunc(first.Metadata, func(key, _ string) bool { return isCustom(key) })
			}
			_, err = out.Write(first.Append(nil))
		default:
			err = a.compare(first, &file.Header)
		}
		if err != nil {
			return err
		}
		return file.CopyBlocks(out, first.Marker)
	})
}

func isCustom(key string) bool { return !strings.HasPrefix(key, "avro.") }

func (a avroFormat) compare(first, other *avrofile.Header) error {
	if !sameAvroSchema(first.Schema(), other.Schema()) {
		return refuse("its Avro schema differs from that of the first file")
	}
	if first.Codec() != other.Codec() {
		return refuse("its Avro codec is %q, and that of the first file is %q", other.Codec(), first.Codec())
	}
	for _, key := range slices.Sorted(maps.Keys(other.Metadata)) {
		value, shared := first.Metadata[key]
		differs := !shared || value != other.Metadata[key]
		if isCustom(key) && differs && (a.strategy == sameMetadata || a.strategy == commonMetadata && shared) {
			return refuse("its Avro metadata %q differs from that of the first file", key)
		}
	}
	return nil
}

func sameAvroSchema(a, b string) bool {
	if a == b {
		return true
	}
	one, _ := avroschema.Shared.Tree(a) // one that is not valid is nil, and like no other
	other, _ := avroschema.Shared.Tree(b)
	return one != nil && one.Same(other)
}
