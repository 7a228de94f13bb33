package parquetfile

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

var compact = new(thrift.CompactProtocol)

const (
	maxThriftDepth = 32
	// maxThriftStructs is for those in lists: chiefly the chunks of all columns, and their kinds of page.
	maxThriftStructs = 2_000_000
)

// thriftReader checks what the library takes on trust: the length of a list, which it
// allocates at once, and the nesting of unknown fields, which it skips by recursion.
type thriftReader struct {
	thrift.BytesReader
	size, structs int
	// open has, for each level, how many structs are still to end.
	open []int32
}

// decode returns how many bytes the value took. Its strings share the data's memory.
func (r *thriftReader) decode(data []byte, into any) (int, error) {
	if r.BytesReader == nil {
		r.BytesReader = compact.NewReaderFromBytes(nil)
	}
	r.ResetBytes(data)
	r.size, r.structs, r.open = len(data), 0, append(r.open[:0], 1)
	err := thrift.NewDecoder(r).Decode(into)
	for errors.Unwrap(err) != nil { // the path of field numbers would tell a user nothing
		err = errors.Unwrap(err)
	}
	return r.BytesRead(), err
}

var errStructure = errors.New("it has a structure that Parquet does not")

func (r *thriftReader) ReadField() (thrift.Field, error) {
	field, err := r.BytesReader.ReadField()
	switch last := len(r.open) - 1; {
	case err != nil:
	case last < 0, last >= maxThriftDepth, field.Type == thrift.MAP, field.Type == thrift.SET:
		err = errStructure
	case field.Type == thrift.STRUCT:
		r.open = append(r.open, 1)
	case field.Type == thrift.STOP:
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return field, err
}

func (r *thriftReader) ReadList() (thrift.List, error) {
	list, err := r.BytesReader.ReadList()
	switch {
	case err != nil, list.Size == 0:
	case int(list.Size) > r.size-r.BytesRead():
		err = io.ErrUnexpectedEOF
	case list.Type == thrift.LIST, list.Type == thrift.MAP, list.Type == thrift.SET:
		err = errStructure
	case list.Type == thrift.STRUCT:
		r.open = append(r.open, list.Size)
		if r.structs += int(list.Size); r.structs > maxThriftStructs {
			err = errors.New("it has more than two million entries")
		}
	}
	return list, err
}

// Discard is how the library skips bytes. Without it, it would skip them in a copy.
func (r *thriftReader) Discard(n int) (int, error) {
	return r.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}
