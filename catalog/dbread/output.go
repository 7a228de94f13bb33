package dbread

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

const valuesDoc = "Values are never rounded or shifted. A timestamp without a time zone keeps its reading, whatever the machine's zone. " +
	"A value that the output cannot hold, such as a decimal with more digits than its Avro type, is an error that names the column."

// format is the properties that say how rows are written.
type format struct {
	// writer is nil for the processors that write Avro themselves, and compression for those that have no choice of it.
	writer             *component.Property[record.WriterFactory]
	compression        *component.Property[string]
	normalize, logical *component.Property[bool]
	precision, scale   *component.Expression[int]
	maxRows, batchSize *component.Expression[int]
}

func (o *format) declareAvro(s *component.Spec) {
	s.Tags("Avro")
	s.Writes(recordio.MIMEType, "application/avro-binary.")
	o.normalize = component.Prop(s, "Normalize Table and Column Names", component.Bool, "Whether characters that Avro forbids in names become underscores.").
		Default("false").Formerly("dbf-normalize")
}

// declareWriter takes the prefix of the properties' former names.
func (o *format) declareWriter(s *component.Spec, prefix string) {
	s.Tags("record")
	o.writer = recordio.DeclareWriter(s, "Record Writer").Formerly(prefix + "-record-writer")
	o.normalize = component.Prop(s, "Normalize Table/Column Names", component.Bool,
		"Whether a writer's schema may name a column with underscores for the characters that Avro forbids. Fields keep their columns' names either way.").
		Default("false").Formerly(prefix + "-normalize")
}

func (o *format) declareLogical(s *component.Spec) {
	o.logical = component.Prop(s, "Use Avro Logical Types", component.Bool, "Whether decimals, dates, times and timestamps keep their types. If not, they are text.").
		Default("false").Formerly("dbf-user-logical-types")
}

func (o *format) declareDecimals(s *component.Spec) {
	o.precision = component.Expr(s, "Default Decimal Precision", component.PositiveInt, "The digits in the type of a decimal column that states none.").
		Default("10").Formerly("dbf-default-precision")
	o.scale = component.Expr(s, "Default Decimal Scale", component.NonNegativeInt, "The digits after the point in that type. A value that has more is not rounded.").
		Default("0").Formerly("dbf-default-scale")
}

func (o *format) declarePieces(s *component.Spec, prefix, batchDoc string) {
	o.maxRows = component.Expr(s, "Max Rows Per FlowFile", component.NonNegativeInt, "The most rows in one FlowFile. 0 is no limit.").
		Default("0").Formerly(prefix+"-max-rows", "Max Rows Per Flow File")
	o.batchSize = component.Expr(s, "Output Batch Size", component.NonNegativeInt, batchDoc).Default("0").Formerly(prefix + "-output-batch-size")
	s.Writes(fragment.ID, "With Max Rows Per FlowFile: the same for all FlowFiles of one query.")
	s.Writes(fragment.Index, "With Max Rows Per FlowFile: the FlowFile's place, from 0.")
	s.Writes(fragment.Count, "With Max Rows Per FlowFile and no Output Batch Size: how many there are.")
}

func declareFetchSize(s *component.Spec) *component.Expression[int] {
	return component.Expr(s, "Fetch Size", component.NonNegativeInt, "A hint for JDBC drivers, and not needed: rows are always streamed.").Default("0")
}

// output writes the results of one query to FlowFiles.
type output struct {
	options sqlrows.Options
	factory record.WriterFactory
	// byService is whether the factory is a Record Writer.
	byService          bool
	maxRows, batchSize int
	id                 string
	// made counts the FlowFiles, and held are those that wait for attributes which only the end can tell.
	made int
	held []component.FlowFile
}

// open evaluates the properties. name is for the Avro record.
func (o *format) open(attributes expression.Attributes, name string) (*output, error) {
	precision, badPrecision := o.precision.Eval(attributes)
	scale, badScale := o.scale.Eval(attributes)
	maxRows, badRows := o.maxRows.Eval(attributes)
	batchSize, badSize := o.batchSize.Eval(attributes)
	out := &output{options: sqlrows.Options{Textual: !o.logical.Get(), Precision: precision, Scale: scale},
		factory: avro.Container("NONE"), byService: o.writer != nil, maxRows: maxRows, batchSize: batchSize, id: uuid.NewString()}
	var rename func(string) string
	if o.normalize.Get() {
		rename = avroName
	}
	if out.byService {
		out.factory, out.options.Alias = o.writer.Get(), rename
	} else {
		out.options.Rename, out.options.Identity = rename, record.Identity{Name: avroName(name), Namespace: "any.data"}
	}
	if o.compression != nil {
		out.factory = avro.Container(o.compression.Get())
	}
	return out, errors.Join(badPrecision, badScale, badRows, badSize)
}

func avroName(name string) string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// write makes the next rows of r, which may be nil for no result at all, the content of a FlowFile.
func (o *output) write(ctx context.Context, d *database, f component.FlowFile, r *sqlrows.Reader) (int64, error) {
	own := record.Define(o.options.Identity, func(*record.Schema) []record.Field { return nil })
	if r != nil {
		own = r.Schema()
	}
	to, err := recordio.NewOutput(ctx, o.factory, f, own)
	if err != nil {
		return 0, err
	}
	left := math.MaxInt
	if o.maxRows > 0 {
		left = o.maxRows
	}
	for r != nil && left > 0 && r.More() {
		batch, _ := r.Take(left) // there is more
		if err := to.Write(batch); err != nil {
			return 0, err
		}
		left -= len(batch)
	}
	if r != nil && r.Err() != nil {
		return 0, d.fault(r.Err())
	}
	inherited, had := f.Attr(recordio.RecordCount)
	count, err := to.Finish()
	switch {
	case o.byService:
		f.Session().Count("Records Written", count)
	case had:
		f.Set(recordio.RecordCount, inherited)
	default:
		f.Remove(recordio.RecordCount)
	}
	return count, err
}

// send numbers a FlowFile, and transfers it unless it must be held.
func (o *output) send(s component.Session, f component.FlowFile, to *component.Relationship) error {
	if o.maxRows > 0 {
		f.Set(fragment.ID, o.id)
		f.Set(fragment.Index, strconv.Itoa(o.made))
	}
	if o.made++; o.batchSize > 0 {
		return s.Transfer(f, to)
	}
	f.Size() // this ends its writer
	o.held = append(o.held, f)
	return nil
}

// batchIsFull reports whether the FlowFiles sent so far should go on their way.
func (o *output) batchIsFull() bool { return o.batchSize > 0 && o.made%o.batchSize == 0 }

// release transfers the held FlowFiles, with their count and any last attributes.
func (o *output) release(s component.Session, to *component.Relationship, last map[string]string) error {
	for _, f := range o.held {
		if o.maxRows > 0 {
			f.Set(fragment.Count, strconv.Itoa(o.made))
		}
		for name, value := range last {
			f.Set(name, value)
		}
		if err := s.Transfer(f, to); err != nil {
			return err
		}
	}
	return nil
}
