package packing

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/avrofile"
)

const longs = `"long"`

// avroFile has one record in each block, and sorts before the schema any metadata that starts with "a".
func avroFile(schema string, marker byte, metadata []string, records ...string) string {
	sync := strings.Repeat(string(marker), 16)
	metadata = append(metadata[:len(metadata):len(metadata)], "avro.schema", schema)
	data := binary.AppendVarint([]byte("Obj\x01"), int64(len(metadata)/2))
	for _, text := range metadata {
		data = append(binary.AppendVarint(data, int64(len(text))), text...)
	}
	data = append(data, "\x00"+sync...)
	for _, record := range records {
		data = append(binary.AppendVarint(append(data, 2), int64(len(record))), record+sync...)
	}
	return string(data)
}

func TestAvroMetadataStrategies(t *testing.T) {
	own := []string{"a", "1"}
	inputs := []string{
		avroFile(longs, 'a', own, "A"), avroFile(longs, 'b', nil, "B"),
		avroFile(longs, 'c', []string{"a", "1", "aa", "2"}, "C"), avroFile(longs, 'd', []string{"a", "2"}, "D"),
	}
	for strategy, want := range map[string]struct {
		metadata []string
		records  string
	}{
		firstMetadata: {own, "ABCD"}, ignoreMetadata: {nil, "ABCD"}, commonMetadata: {own, "ABC"}, sameMetadata: {own, "AB"},
	} {
		run := merging(t, []string{"Merge Format", "Avro", "mergecontent-metadata-strategy", strategy}, inputs...)
		run.Next("merged").Content(avroFile(longs, 'a', want.metadata, strings.Split(want.records, "")...)).
			Attr("merge.count", string(rune('0'+len(want.records)))).Attr("mime.type", "application/avro-binary")
		for _, input := range inputs[len(want.records):] {
			run.Next("failure").Content(input).Reason("its Avro metadata")
		}
		run.None("failure")
	}
}

func TestAvroLeavesOutOtherSchemasAndCodecs(t *testing.T) {
	run := merging(t, []string{"Merge Format", "Avro"},
		avroFile(longs, 'a', nil), avroFile(`"int"`, 'b', nil, "B"),
		avroFile(longs, 'c', []string{"avro.codec", "deflate"}, "C"), avroFile(`{"type": "long"}`, 'd', []string{"avro.codec", "null"}, "D"))
	run.Next("merged").Content(avroFile(longs, 'a', nil, "D"))
	run.Next("failure").Reason("schema differs")
	run.Next("failure").Reason(`codec is "deflate"`)
}

func TestTrapShortAvroFailsTheBin(t *testing.T) {
	good, other := avroFile(longs, 'a', nil, "record"), avroFile(`"int"`, 'a', nil)
	for bad, reason := range map[string]string{
		good[:len(good)-1]: "cut short", good[:len(good)-20]: "cut short", good[:10]: "cut short", "": "not an Avro",
		good[:len(good)-1] + "x": "damaged", good + "\x02\x01": "damaged", "Obj\x01\x02\xfe\xff\xff\x7f": "larger than 16 MB",
	} {
		run := merging(t, []string{"Merge Format", "Avro"}, good, other, bad)
		for _, input := range []string{good, other, bad} {
			run.Next("failure").Content(input).Reason(reason)
		}
		run.None("merged", "original", "failure")
	}
}

func TestSameAvroSchema(t *testing.T) {
	const base = `{"type":"record","name":"R","namespace":"n","fields":[{"name":"f","type":["null","R",{"type":"array","items":"int"}],"default":null}]}`
	for other, want := range map[string]bool{
		`{"name":"n.R", "doc":"d", "type":"record", "fields":[{"doc":"d","default":null,"name":"f","type":["null","n.R",{"type":"array","items":{"type":"int"}}]}]}`: true,
		strings.Replace(base, `"n"`, `"m"`, 1):                                   false,
		strings.Replace(base, `"f"`, `"g"`, 1):                                   false,
		strings.Replace(base, `"int"`, `{"type":"int","logicalType":"date"}`, 1): false,
		strings.Replace(base, `,"default":null`, ``, 1):                          false,
		"{": false,
	} {
		if got := sameAvroSchema(base, other); got != want {
			t.Errorf("%s: got %v", other, got)
		}
	}
}

func TestAvroFilesOfOtherWriters(t *testing.T) {
	if os.Getenv("RUNNEL_SHARED") == "" {
		t.Skip("RUNNEL_SHARED is not set")
	}
	blocks := func(file string) string {
		in, out := buffered(file), &strings.Builder{}
		r, err := avrofile.NewReader(in)
		if err == nil {
			err = r.CopyBlocks(out, [16]byte{})
		}
		if err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for _, name := range []string{"data.avro", "array-and-map-with-null-element.avro", "avro_embed_schema.avro"} {
		data, err := os.ReadFile(filepath.Join(os.Getenv("RUNNEL_SHARED"), "conformance/files/avro", name))
		if err != nil {
			t.Fatal(err)
		}
		merged := merging(t, []string{"Merge Format", "Avro"}, string(data), string(data)).Next("merged").Bytes
		if once := blocks(string(data)); once == "" || blocks(string(merged)) != once+once {
			t.Errorf("%s: the blocks are not there twice", name)
		}
	}
}
