//go:build integration

package integration

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/parquet"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// The first record of each set of data is spelled out, so that a fault in a reader cannot hide behind the same one in a writer.
var firstRecords = map[string]string{
	"avro": `
boolean: boolean = true
int: int = -2147483648
long: long = 9223372036854775807
float: float = 1.5
double: double = 0.1
string: string = né
bytes: bytes = 00ff
fixed: bytes = 6162
enum: enum = b
decimal: decimal(30,2) = -123456789012345678.91
fixed_decimal: decimal(20,2) = -123456789012345678.91
uuid: uuid = 00112233-4455-6677-8899-aabbccddeeff
date: date = 1969-12-31T00:00:00Z
time_ms: time = 1970-01-01T12:00:01.123Z
time_us: time = 1970-01-01T12:00:01.123456Z
at_ms: timestamp = 1969-12-31T12:00:01.123Z
at_us: timestamp = 1969-12-31T12:00:01.123456Z
local: long = -43198876544
optional: string = null
choice: long or string = 7
record: record = MapRecord[{x=1, tags=[t]}]
records: array of record = [MapRecord[{x=1, tags=[t]}]]
lists: array of array of int = [[1, 2], []]
map: map of record = {k=null}`,
	"arrow": `
null: int = null
boolean: boolean = true
int8: int = -128
int16: int = -32768
int32: int = -2147483648
int64: long = -9223372036854775808
uint8: int = 255
uint16: int = 65535
uint32: long = 4294967295
uint64: decimal(20,0) = 18446744073709551615
half: float = -2.5
float: float = 1.5
double: double = 0.1
string: string = né
json: string = [1]
bytes: bytes = 00ff
fixed: bytes = 6162
uuid: uuid = 00112233-4455-6677-8899-aabbccddeeff
decimal9: decimal(9,3) = -0.005
decimal18: decimal(18,0) = 7
decimal38: decimal(38,2) = -123456789012345678.91
decimal76: decimal(76,40) = 0.0000000000000000000000000000000000000001
date: date = 1969-12-31T00:00:00Z
time_ms: time = 1970-01-01T12:00:01.123Z
time_us: time = 1970-01-01T12:00:01.123456Z
time_ns: time = 1970-01-01T00:00:00.123456789Z
at_ms: timestamp = 1969-12-31T12:00:01.123Z
at_us: timestamp = 1969-12-31T12:00:01.123456Z
at_ns: timestamp = 1969-12-31T23:59:59.999999999Z
local: timestamp = 1969-12-31T12:00:01.123456Z
record: record = MapRecord[{x=1, tags=[t]}]
records: array of record = [MapRecord[{x=1, tags=[t]}], null]
lists: array of array of int = [[1, null], [], null]
map: map of record = {k=null}`,
}

func spell(r record.Record) (text string) {
	for i, v := range r.Values {
		value := v.String()
		switch {
		case v.IsNull():
			value = "null"
		case v.Kind().IsTemporal():
			value = v.Time(time.UTC).Format(time.RFC3339Nano)
		case v.Kind() == record.KindBytes:
			value = hex.EncodeToString([]byte(v.Text()))
		}
		text += fmt.Sprintf("\n%s: %s = %s", r.Schema.Fields[i].Name, r.Schema.Fields[i].Type, value)
	}
	return text
}

// writersFor returns a writer for each file to make of a set of data.
func writersFor(t *testing.T, data string) map[string]record.WriterFactory {
	writers := map[string]record.WriterFactory{}
	for _, codec := range []string{"NONE", "DEFLATE", "SNAPPY", "BZIP2", "LZO"} {
		writers[codec+".avro"] = recordtest.Writer(t, avro.RecordSetWriter, "Compression Format", codec)
	}
	add := func(name string, properties ...string) {
		writers[name+".parquet"] = recordtest.Writer(t, parquet.RecordSetWriter, slices.Concat([]string{"Avro Write Old List Structure", "false"}, properties)...)
	}
	for _, codec := range []string{"UNCOMPRESSED", "SNAPPY", "GZIP", "BROTLI", "LZ4", "ZSTD", "LZ4_RAW"} {
		add(codec, "Compression Type", codec)
	}
	add("v2", "Writer Version", "PARQUET_2_0", "Compression Type", "SNAPPY")
	add("deltas", "Writer Version", "PARQUET_2_0", "Enable Dictionary Encoding", "false")
	add("small", "Row Group Size", "100 KB", "Page Size", "1 KB", "Dictionary Page Size", "300 B")
	add("int96", "INT96 Fields", "at_us,at_ns")
	if data == "avro" { // the other has nulls in its lists
		add("old", "Avro Write Old List Structure", "true")
	}
	return writers
}

func exchange(t *testing.T, command, dir string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), fromMake(t, "RUNNEL_PYTHON"), "testdata/exchange.py", command, dir).CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return string(output)
}

// sameRecords takes a local timestamp for the instant in UTC, since INT96 cannot tell them apart.
func sameRecords(a, b []record.Record) bool {
	return slices.EqualFunc(a, b, func(a, b record.Record) bool {
		return slices.EqualFunc(a.Values, b.Values, func(a, b record.Value) bool {
			return a.Equal(b) || a.IsLocal() != b.IsLocal() && a.Time(time.UTC).Equal(b.Time(time.UTC))
		})
	})
}

func TestAvroAndParquetAreExchangedWithFastavroAndPyarrow(t *testing.T) {
	theirs, ours := t.TempDir(), t.TempDir()
	exchange(t, "write", theirs)
	readers := map[string]record.ReaderFactory{
		"avro":  recordtest.Reader(t, avro.Reader),
		"arrow": recordtest.Reader(t, parquet.Reader, "Avro Add List Element Records", "false"),
	}
	var written []string
	for data, reader := range readers {
		paths, err := filepath.Glob(filepath.Join(theirs, data+"-*"))
		if must(t, err); len(paths) < 2 {
			t.Fatalf("the files of %s are %v", data, paths)
		}
		var schema *record.Schema
		var want []record.Record
		for _, path := range paths {
			content, err := os.ReadFile(path)
			must(t, err)
			s, got, err := recordtest.ReadAll(reader, recordtest.NewInput(content), record.ReadOptions{})
			switch {
			case err != nil || len(got) == 0:
				t.Fatalf("%s: %d records, %v", filepath.Base(path), len(got), err)
			case spell(got[0]) != firstRecords[data]:
				t.Errorf("%s starts with%s", filepath.Base(path), spell(got[0]))
			case want == nil:
				schema, want = s, got
			case !sameRecords(got, want):
				t.Errorf("%s has other records than %s", filepath.Base(path), filepath.Base(paths[0]))
			}
		}
		if t.Failed() {
			return
		}
		// A writer would place a local timestamp in this machine's zone.
		for _, r := range want {
			if local := r.Get("local"); local.IsLocal() {
				r.Set("local", record.Timestamp(local.Time(time.UTC)))
			}
		}
		for name, writer := range writersFor(t, data) {
			file, err := recordtest.WriteAll(writer, schema, want)
			must(t, err)
			written = append(written, data+"-"+name)
			must(t, os.WriteFile(filepath.Join(ours, data+"-"+name), file.Content, 0o600))
		}
	}
	slices.Sort(written)
	if checked := strings.Fields(exchange(t, "check", ours)); !slices.Equal(checked, written) {
		t.Errorf("checked %v, want %v", checked, written)
	}
}
