package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// memberPrefix and a number name each field of the group that stands for a union.
const memberPrefix = "member"

// slot is the plan for writing one value. It is immutable.
type slot struct {
	form form
	// declared is its Avro type. That of a union with one member besides null has that in avro.
	declared, avro *avroschema.Node
	node           *parquetfile.Node
	// parts are a record's fields, a union's branches, or the element of a list or a map. Those of type null are nil.
	parts []*slot
}

// layout is how the records of one schema are written.
type layout struct {
	own      *record.Schema
	root     *slot
	schema   *parquetfile.Schema
	metadata []format.KeyValue
}

// planner lays out Avro types as parquet-avro does.
type planner struct {
	oldLists bool
	// int96 has the paths of the columns that are to be INT96.
	int96 map[string]bool
	// open has the records around the place that is planned, and path the names of the nodes.
	open  []*avroschema.Node
	path  []string
	nodes int
	// beyondAvro says that a column is not what parquet-avro would expect from the Avro schema.
	beyondAvro bool
}

// layOut also takes the schema that the Avro one was made from, since that can be more exact.
func (p *planner) layOut(avro *avroschema.Node, own *record.Schema) (*layout, error) {
	root := &slot{form: formRecord, declared: avro, avro: avro, node: &parquetfile.Node{Name: avro.FullName()}}
	if err := p.record(root, own.Type()); err != nil {
		return nil, err
	}
	l := &layout{own: own, root: root, schema: parquetfile.NewSchema(root.node)}
	if !p.beyondAvro {
		l.metadata = []format.KeyValue{{Key: avroSchemaKey, Value: avro.String()}, {Key: "writer.model.name", Value: "avro"}}
	}
	return l, nil
}

func (p *planner) record(s *slot, own *record.Type) error {
	switch {
	case slices.Contains(p.open, s.avro):
		return fmt.Errorf("the record %s holds itself, which Parquet cannot store", s.avro.Name)
	case !slices.ContainsFunc(s.avro.Fields, func(f avroschema.Field) bool { return f.Node.Kind != avroschema.Null }):
		return errors.New("Parquet cannot store a record that has no fields") //nolint:staticcheck // it is a name
	}
	p.open = append(p.open, s.avro)
	for i, field := range s.avro.Fields {
		fieldType := field.Node.Type
		if own.Schema != nil && i < len(own.Schema.Fields) {
			fieldType = cmp.Or(own.Schema.Fields[i].Type, fieldType)
		}
		if err := p.add(s, s.node, field.Name, field.Node, fieldType, format.Required); err != nil {
			return record.InField(field.Name, err)
		}
	}
	p.open = p.open[:len(p.open)-1]
	return nil
}

// add gives a slot one more part, whose node goes into a group.
func (p *planner) add(to *slot, group *parquetfile.Node, name string, declared *avroschema.Node, own *record.Type, repetition format.FieldRepetitionType) error {
	if declared.Kind == avroschema.Null && (to.form == formRecord || to.form == formUnion) {
		to.parts = append(to.parts, nil)
		return nil
	}
	if repetition == format.Required && declared.Nullable() {
		repetition = format.Optional
	}
	s := &slot{declared: declared, avro: withoutNull(declared), node: &parquetfile.Node{Name: name, Repetition: repetition}}
	to.parts, group.Children = append(to.parts, s), append(group.Children, s.node)
	depth := len(p.path)
	defer func() { p.path = p.path[:depth] }()
	if group != to.node {
		p.path, p.nodes = append(p.path, group.Name), p.nodes+2
	}
	switch p.path, p.nodes = append(p.path, name), p.nodes+1; {
	case len(p.path) > parquetfile.MaxDepth:
		return parquetfile.ErrDepth
	case p.nodes >= parquetfile.MaxNodes:
		return parquetfile.ErrWidth
	}
	return p.fill(s, own)
}

func (p *planner) fill(s *slot, own *record.Type) error {
	switch avro := s.avro; {
	case avro.Kind == avroschema.Null, avro.Kind == avroschema.Union && len(members(avro)) == 0:
		return errors.New("a type that allows only null has no place in Parquet")
	case avro.Kind == avroschema.Record:
		s.form = formRecord
		return p.record(s, own)
	case avro.Kind == avroschema.Union:
		s.form = formUnion
		for _, branch := range avro.Branches {
			if err := p.add(s, s.node, memberPrefix+strconv.Itoa(len(s.node.Children)), branch, branch.Type, format.Optional); err != nil {
				return err
			}
		}
		return nil
	case avro.Kind == avroschema.Array || avro.Kind == avroschema.Map:
		return p.collection(s, cmp.Or(own.Elem, avro.Elem.Type))
	}
	return p.column(s, own)
}

func (p *planner) collection(s *slot, elem *record.Type) error {
	s.form, s.node.Logical = formList, new(format.ListType)
	repeated, name := &parquetfile.Node{Name: "list", Repetition: format.Repeated}, "element"
	switch {
	case s.avro.Kind == avroschema.Map:
		s.form, s.node.Logical, repeated.Name, name = formMap, new(format.MapType), "key_value", "value"
		repeated.Children = []*parquetfile.Node{{Name: "key", Type: format.ByteArray, Logical: new(format.StringType)}}
	case p.oldLists:
		return p.add(s, s.node, "array", s.avro.Elem, elem, format.Repeated)
	}
	s.node.Children = []*parquetfile.Node{repeated}
	return p.add(s, repeated, name, s.avro.Elem, elem, format.Required)
}

var physicalTypes = map[avroschema.Kind]format.Type{
	avroschema.Boolean: format.Boolean, avroschema.Int: format.Int32, avroschema.Long: format.Int64,
	avroschema.Float: format.Float, avroschema.Double: format.Double, avroschema.Fixed: format.FixedLenByteArray,
	avroschema.Bytes: format.ByteArray, avroschema.String: format.ByteArray, avroschema.Enum: format.ByteArray,
}

func (p *planner) column(s *slot, own *record.Type) error {
	n, avro := s.node, s.avro
	n.Type, n.Size, n.Logical = physicalTypes[avro.Kind], avro.Size, annotation(avro)
	if avro.Kind == avroschema.Fixed && avro.Size == 0 {
		return errors.New("a fixed type of no bytes has no place in Parquet")
	}
	if avro.Logical == "time-micros" && own.Unit == time.Nanosecond {
		// Avro has no such time.
		s.avro = &avroschema.Node{Kind: avroschema.Long, Type: own, Logical: "time-nanos"}
		n.Logical, p.beyondAvro = annotation(s.avro), true
	}
	if !p.int96[strings.Join(p.path, ".")] {
		return nil
	}
	isTimestamp := avro.Type.Kind == record.KindTimestamp
	if !isTimestamp && (avro.Size != parquetfile.Int96Size || avro.Logical != "") {
		return fmt.Errorf("it is among the INT96 Fields, so it must be a timestamp or a fixed type of 12 bytes, and it is %s", avro.Type)
	}
	n.Type, n.Size, n.Logical, p.beyondAvro = format.Int96, parquetfile.Int96Size, nil, p.beyondAvro || isTimestamp
	return nil
}

func annotation(avro *avroschema.Node) format.LogicalTypeValue {
	unit := format.TimeUnit{Value: new(format.MilliSeconds)}
	if strings.HasSuffix(avro.Logical, "micros") {
		unit.Value = new(format.MicroSeconds)
	} else if strings.HasSuffix(avro.Logical, "nanos") {
		unit.Value = new(format.NanoSeconds)
	}
	switch k := avro.Type.Kind; {
	case avro.Kind == avroschema.String:
		return new(format.StringType)
	case k == record.KindUUID:
		return new(format.UUIDType)
	case k == record.KindEnum:
		return new(format.EnumType)
	case k == record.KindDecimal:
		return &format.DecimalType{Precision: int32(avro.Type.Precision), Scale: int32(avro.Type.Scale)}
	case k == record.KindDate:
		return new(format.DateType)
	case k == record.KindTime:
		return &format.TimeType{IsAdjustedToUTC: true, Unit: unit}
	case strings.Contains(avro.Logical, "timestamp"):
		return &format.TimestampType{IsAdjustedToUTC: k == record.KindTimestamp, Unit: unit}
	}
	return nil
}
