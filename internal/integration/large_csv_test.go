//go:build integration

package integration

import (
	"bufio"
	"flag"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"runnel.example/runnel/internal/store/vfs"
)

var csvMegabytes = flag.Int64("csv-megabytes", 10<<10, "the size of the large CSV")

func TestATenGigabyteCSVConvertsInLittleMemory(t *testing.T) {
	size, dir := *csvMegabytes<<20, t.TempDir()
	// The CSV is there twice while it is fetched. Then it is there once, and the JSON, a third larger, twice.
	if free, err := vfs.OS.Free(dir); err != nil || free < 4*size+2<<30 {
		t.Skipf("it needs %d GB of disk, and there are %d MB (%v)", 4*size>>30+2, free>>20, err)
	}
	must(t, os.Mkdir(filepath.Join(dir, "in"), 0o700))
	in, err := os.Create(filepath.Join(dir, "in", "large"))
	must(t, err)
	rows, want := bufio.NewWriterSize(in, 1<<20), crc32.NewIEEE()
	_, _ = rows.WriteString("id,zip,price,ok,note\n") // the writer keeps its first error
	const note = `"paid on delivery, and then sent by post to the address in Tromsø that the customer gave us last winter"`
	var csvSize, jsonSize int64
	row, object := []byte(nil), []byte("[")
	for n := int64(0); csvSize < size; n++ {
		row = append(strconv.AppendInt(row[:0], n, 10), ",00731,19.99,true,"+note+"\n"...)
		object = append(strconv.AppendInt(append(object, `{"id":`...), n, 10), `,"zip":"00731","price":19.99,"ok":true,"note":`+note+"}"...)
		_, _ = rows.Write(row)
		want.Write(object)
		csvSize, jsonSize, object = csvSize+int64(len(row)), jsonSize+int64(len(object)), append(object[:0], ',')
	}
	want.Write([]byte("]"))
	must(t, rows.Flush())
	must(t, in.Close())

	passesInLittleMemory(t, dir, jsonSize+1, want.Sum32(), `
services: [CSVReader, JsonRecordSetWriter]
processors:
  GetFile: {properties: {Input Directory: in}, to: ConvertRecord}
  ConvertRecord: {properties: {Record Reader: CSVReader, Record Writer: JsonRecordSetWriter}, terminate: failure, to: PutFile}
  PutFile: {properties: {Directory: out}, terminate: [success, failure]}`)
}
