package parquet

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"
	"unsafe"

	"github.com/parquet-go/parquet-go/format"

	"runnel.example/runnel/catalog/internal/avrovalue"
	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

var errNullInOldList = errors.New("it is null, which the old structure of lists cannot hold: set " + oldListStructure + " to false")

// shredder takes values apart into the entries of columns. Its methods take the
// repetition level for the first entry of each column.
type shredder struct {
	avrovalue.Fitter
	file  parquetfile.Writer
	int96 []byte
	// bytes counts those of the record's byte arrays so far.
	bytes int
}

func (d *shredder) record(s *slot, values []record.Value, sources []int, rep byte) (err error) {
	for i, part := range s.parts {
		v := avrovalue.Field(s.avro, i, values, sources[i])
		if part != nil {
			err = d.value(part, v, rep)
		} else {
			_, err = avrovalue.Convert(s.avro.Fields[i].Node, v)
		}
		if err != nil {
			return record.InField(s.avro.Fields[i].Name, err)
		}
	}
	return nil
}

// absent gives each column in a node the one entry of a value that is null or empty.
func (d *shredder) absent(n *parquetfile.Node, rep, def byte) {
	for i := n.First; i < n.End; i++ {
		d.file.Columns[i].Null(rep, def)
	}
}

func (d *shredder) value(s *slot, v record.Value, rep byte) (err error) {
	branch := 0
	switch {
	case s.form != formUnion && v.Kind() == s.avro.Type.Kind:
	case s.declared.Kind == avroschema.Union:
		branch, v, err = d.Branch(s.declared, v)
	default:
		v, err = avrovalue.Convert(s.avro, v)
	}
	switch {
	case err != nil:
		return err
	case v.IsNull() && s.node.Repetition == format.Repeated:
		return errNullInOldList
	case v.IsNull():
		d.absent(s.node, rep, s.node.Def-1)
		return nil
	case s.form == formColumn:
		return d.column(s, v, rep)
	case s.form == formRecord:
		return d.record(s, v.Record().Values, d.Sources(s.avro, v.Record().Schema), rep)
	case s.form == formUnion:
		for i, member := range s.parts {
			if member != nil && i != branch {
				d.absent(member.node, rep, s.node.Def)
			}
		}
		return d.value(s.parts[branch], v, rep)
	}
	return d.collection(s, v, rep)
}

func (d *shredder) collection(s *slot, v record.Value, rep byte) error {
	if len(v.Array())+len(v.Map()) == 0 {
		d.absent(s.node, rep, s.node.Def)
	}
	later := s.node.Children[0].Rep
	for i, element := range v.Array() {
		if err := d.value(s.parts[0], element, rep); err != nil {
			return record.InField("["+strconv.Itoa(i)+"]", err)
		}
		rep = later
	}
	for _, entry := range v.Map() {
		err := d.text(&d.file.Columns[s.node.First], entry.Key, rep)
		if err == nil {
			err = d.value(s.parts[0], entry.Value, rep)
		}
		if err != nil {
			return record.InField(entry.Key, err)
		}
		rep = later
	}
	return nil
}

func (d *shredder) column(s *slot, v record.Value, rep byte) (err error) {
	c := &d.file.Columns[s.node.First]
	var x int64
	switch s.node.Type {
	case format.Boolean:
		if v.Bool() {
			x = 1
		}
	case format.Int32, format.Int64:
		x, err = s.avro.ToLong(v)
	case format.Float:
		x = int64(math.Float32bits(float32(v.Float())))
	case format.Double:
		x = int64(math.Float64bits(v.Float()))
	default:
		data, err := d.bytesOf(s.avro, v)
		if err != nil {
			return err
		}
		return d.text(c, data, rep)
	}
	c.Number(rep, x)
	return err
}

// bytesOf returns what is valid until its next call.
func (d *shredder) bytesOf(avro *avroschema.Node, v record.Value) (_ string, err error) {
	switch avro.Kind {
	case avroschema.String:
	case avroschema.Enum:
		_, err = avrovalue.Symbol(avro, v)
	case avroschema.Long:
		d.int96, err = appendInt96(d.int96[:0], v.Time(time.Local))
		return unsafe.String(unsafe.SliceData(d.int96), len(d.int96)), err
	default:
		return d.Bytes(avro, v)
	}
	return v.Text(), err
}

// maxRecordBytes leaves room in a page that is nearly full when the record comes.
const maxRecordBytes = parquetfile.MaxPageBytes / 2

func (d *shredder) text(c *parquetfile.ColumnWriter, text string, rep byte) error {
	if d.bytes += len(text); d.bytes > maxRecordBytes {
		return fmt.Errorf("the record has more than %d MB of text and bytes", maxRecordBytes>>20)
	}
	c.Text(rep, text)
	return nil
}
