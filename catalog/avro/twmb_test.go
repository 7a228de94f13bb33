package avro

import (
	"bytes"
	"errors"
	"io"
	"math/big"
	"slices"
	"testing"
	"time"

	twmb "github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
	"pgregory.net/rapid"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

const everyType = `{"type":"record","name":"every","fields":[
	{"name":"flag","type":"boolean"}, {"name":"count","type":"int"}, {"name":"big","type":"long"},
	{"name":"ratio","type":"float"}, {"name":"share","type":"double"}, {"name":"name","type":["null","string"]},
	{"name":"raw","type":"bytes"}, {"name":"price","type":` + money + `},
	{"name":"day","type":{"type":"int","logicalType":"date"}},
	{"name":"clock","type":{"type":"int","logicalType":"time-millis"}},
	{"name":"at","type":{"type":"long","logicalType":"timestamp-micros"}},
	{"name":"id","type":{"type":"string","logicalType":"uuid"}},
	{"name":"suit","type":{"type":"enum","name":"suit","symbols":["HEARTS","CLUBS"]}},
	{"name":"tags","type":{"type":"array","items":["null","int"]}},
	{"name":"extra","type":{"type":"map","values":"string"}},
	{"name":"next","type":["null","every"]}]}`

const sampleID = "00112233-4455-6677-8899-aabbccddeeff"

var sampleTime = time.Date(2024, 2, 29, 1, 2, 3, 4e6, time.UTC)

// sample is what TestKnownValuesOfAnotherImplementation has another library write.
func sample(t testing.TB) []record.Record {
	return []record.Record{{Schema: parsed(t, everyType), Values: []record.Value{
		record.Bool(true), record.Int(-7), record.Long(1 << 60), record.Float(0.1), record.Double(-2.5), record.String("Zoë"),
		record.Bytes([]byte{0, 255}), record.Textual(record.KindDecimal, "-123456789012345678.91"),
		record.DateOf(sampleTime), record.TimeOf(sampleTime), record.Timestamp(sampleTime),
		record.Textual(record.KindUUID, sampleID), record.Textual(record.KindEnum, "CLUBS"),
		record.Array([]record.Value{record.Int(1), record.Null()}), record.Map([]record.Entry{{Key: "k", Value: record.String("v")}}), record.Null(),
	}}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestKnownValuesOfAnotherImplementation(t *testing.T) {
	price, _ := new(big.Rat).SetString("-123456789012345678.91")
	theirs := must(twmb.MustParse(everyType).Encode(map[string]any{
		"flag": true, "count": -7, "big": 1 << 60, "ratio": float32(0.1), "share": -2.5, "name": "Zoë", "raw": []byte{0, 255}, "price": price,
		"day": sampleTime, "clock": 3723004 * time.Millisecond, "at": sampleTime, "id": sampleID, "suit": "CLUBS",
		"tags": []any{1, nil}, "extra": map[string]any{"k": "v"}, "next": nil,
	}))
	if ours := must(recordtest.WriteAll(bareWriter(t), parsed(t, everyType), sample(t))); !bytes.Equal(ours.Content, theirs) {
		t.Errorf("we write %q, and they %q", ours.Content, theirs)
	}
	_, got, err := recordtest.ReadAll(bareReader(t), recordtest.NewInput(theirs, "avro.schema", everyType), record.ReadOptions{})
	if err != nil || !slices.EqualFunc(got, sample(t), record.Record.Equal) {
		t.Errorf("got %s: %v", recordtest.Lines(got), err)
	}
}

// The other library decodes our files and encodes what it found, with another codec.
func TestAnotherImplementationReadsAndWritesOurFiles(t *testing.T) {
	reader := recordtest.Reader(t, Reader)
	var writers []record.WriterFactory
	for _, name := range []string{"NONE", "DEFLATE", "SNAPPY"} {
		writers = append(writers, recordtest.Writer(t, RecordSetWriter, "Compression Format", name))
	}
	zstandard := ocf.MustZstdCodec(nil, nil)
	codecs := []ocf.Codec{ocf.DeflateCodec(1), ocf.SnappyCodec(), ocf.NopCloser(zstandard)}
	// Maps are left out, since Go's lose their order.
	shape := recordtest.Shape{Kinds: slices.DeleteFunc(slices.Clone(recordtest.AvroKinds), func(k record.Kind) bool { return k == record.KindMap })}
	rapid.Check(t, func(t *rapid.T) {
		s, pick := shape.Schema(t), rapid.IntRange(0, 2).Draw(t, "codec")
		want := shape.Records(t, s)
		in := must(ocf.NewReader(bytes.NewReader(must(recordtest.WriteAll(writers[pick], s, want)).Content)))
		var theirs bytes.Buffer
		out := must(ocf.NewWriter(&theirs, in.Schema(), ocf.WithCodec(codecs[pick]), ocf.WithBlockCount(3)))
		for {
			var value any
			err := in.Decode(&value)
			if errors.Is(err, io.EOF) {
				break
			}
			if err := errors.Join(err, out.Encode(value)); err != nil {
				t.Fatal(err)
			}
		}
		closing := out.Close()
		_, got, err := recordtest.ReadAll(reader, recordtest.NewInput(theirs.Bytes()), record.ReadOptions{})
		if err != nil || closing != nil || !slices.EqualFunc(got, want, record.Record.Equal) {
			t.Fatalf("got %s, want %s: %v, %v", recordtest.Lines(got), recordtest.Lines(want), err, closing)
		}
	})
}
