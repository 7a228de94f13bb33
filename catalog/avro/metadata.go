package avro

import (
	"context"
	"crypto/md5" //nolint:gosec // a fingerprint that Avro defines
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc64"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record/avroschema"
)

// ExtractMetadata is the processor ExtractAvroMetadata.
var ExtractMetadata = component.Transform(processors+"ExtractAvroMetadata",
	"Puts what the header of an Avro container file says into attributes.", declareExtractMetadata).In(processorsBundle)

func declareExtractMetadata(s *component.Spec) component.TransformFunc {
	algorithm := component.Prop(s, "Fingerprint Algorithm", component.OneOf(rabin, "MD5", "SHA-256"), "How the schema's fingerprint is made.").Default(rabin)
	keys := component.Prop(s, "Metadata Keys", component.NonEmpty,
		"Keys of the header, separated by commas, to copy to attributes of the same names. avro.schema is the schema and avro.codec the codec.").Optional()
	countItems := component.Prop(s, "Count Items", component.Bool, "Whether to count the top-level items. Their blocks are read, but not decoded.").Default("false")
	success := s.Relationship("success", "FlowFiles with the attributes added.")
	s.Failure("failure", "FlowFiles that are not Avro container files or, if items are counted, not whole ones, unchanged.")
	schemaType := s.Writes("schema.type", "The schema's type, such as record.")
	schemaName := s.Writes("schema.name", "The name of a record, an enum or a fixed type, without its namespace. Otherwise the type.")
	schemaFingerprint := s.Writes("schema.fingerprint", "The fingerprint of the schema's canonical form, in hex.")
	itemCount := s.Writes("item.count", "The number of items, if they are counted.")
	s.Tags("avro", "schema", "metadata")
	s.FreeOfEffects()
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		in := buffered(f.Open())
		defer release(in)
		file, err := avrofile.NewReader(in)
		if err != nil {
			return nil, err
		}
		node, err := avroschema.Shared.Tree(file.Schema())
		if err != nil {
			return nil, err
		}
		for key := range strings.SplitSeq(keys.Get(), ",") {
			key = strings.TrimSpace(key)
			if value, found := file.Metadata[key]; found && key != "" {
				f.Set(key, asText(value))
			}
		}
		f.Set(schemaType, node.Kind.String())
		f.Set(schemaName, nameOf(node))
		f.Set(schemaFingerprint, hex.EncodeToString(fingerprint(algorithm.Get(), node.Canonical())))
		if !countItems.Get() {
			return success, nil
		}
		count, err := file.Count()
		f.Set(itemCount, strconv.FormatInt(count, 10))
		return success, err
	}
}

func nameOf(n *avroschema.Node) string {
	if n.Name != "" {
		return n.Name
	}
	return n.Kind.String()
}

const (
	rabin = "CRC-64-AVRO"
	// rabinEmpty is both the polynomial and the fingerprint of no bytes.
	rabinEmpty uint64 = 0xc15d213aa4d7a795
)

var rabinTable = crc64.MakeTable(rabinEmpty)

func fingerprint(algorithm string, canonical []byte) []byte {
	switch algorithm {
	case rabin: // Go's CRC inverts the state before and after, and Avro's does not
		return binary.LittleEndian.AppendUint64(nil, ^crc64.Update(^rabinEmpty, rabinTable, canonical))
	case "MD5":
		sum := md5.Sum(canonical) //nolint:gosec // see the import
		return sum[:]
	}
	sum := sha256.Sum256(canonical)
	return sum[:]
}
