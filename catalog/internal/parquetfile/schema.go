package parquetfile

import (
	"fmt"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The limits on a schema. A list or a map takes two levels.
const (
	MaxDepth = 200
	MaxNodes = 100_000
)

// ErrDepth is for a schema that is nested too deeply.
var ErrDepth = fmt.Errorf("the Parquet schema is nested more than %d deep", MaxDepth)

// ErrWidth is for a schema that has too many fields.
var ErrWidth = fmt.Errorf("the Parquet schema has more than %d fields", MaxNodes)

// Node is a group, which has children, or else a column.
type Node struct {
	Name       string
	Repetition format.FieldRepetitionType
	Children   []*Node
	Type       format.Type
	// Size is the length of each value of an INT96 or a FIXED_LEN_BYTE_ARRAY.
	Size int
	// Logical is nil if the node has no annotation.
	Logical format.LogicalTypeValue

	// Def and Rep count the nodes from the root to this one that are not required, and that are repeated.
	Def, Rep byte
	// First and End are the range of the columns in it.
	First, End int
	parent     *Node
}

// Int96Size is the length of an INT96.
const Int96Size = 12

// HasBytes reports whether a column's values are [Values.Texts].
func (n *Node) HasBytes() bool { return n.Type == format.Int96 || n.Type >= format.ByteArray }

// width is the length of a plain value, or 0 if that is not a fixed number of bytes.
func (n *Node) width() int {
	switch n.Type {
	case format.Int32, format.Float:
		return 4
	case format.Int64, format.Double:
		return 8
	}
	return n.Size
}

func (n *Node) path() []string {
	if n.parent == nil {
		return nil
	}
	return append(n.parent.path(), n.Name)
}

// Schema is a tree whose levels and columns have been counted. It is immutable.
type Schema struct {
	Root    *Node
	Columns []*Node
}

// NewSchema fills in the levels and ranges of a tree, which must be within the limits.
func NewSchema(root *Node) *Schema {
	s := &Schema{Root: root}
	s.count(root)
	return s
}

func (s *Schema) count(n *Node) {
	n.First = len(s.Columns)
	for _, child := range n.Children {
		child.parent, child.Def, child.Rep = n, n.Def, n.Rep
		if child.Repetition != format.Required {
			child.Def++
		}
		if child.Repetition == format.Repeated {
			child.Rep++
		}
		s.count(child)
	}
	if n.Children == nil && n != s.Root {
		s.Columns = append(s.Columns, n)
	}
	n.End = len(s.Columns)
}

// Schema returns the file's schema.
func (f *File) Schema() (*Schema, error) {
	elements := []format.SchemaElement(f.footer.Schema)
	if len(elements) > MaxNodes {
		return nil, ErrWidth
	}
	root, err := readNode(&elements, 0)
	if err != nil {
		return nil, err
	}
	if len(elements) > 0 {
		return nil, Damaged("its schema has fields that belong to no group")
	}
	return NewSchema(root), nil
}

func readNode(rest *[]format.SchemaElement, depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, ErrDepth
	}
	if len(*rest) == 0 {
		return nil, Damaged("its schema ends early")
	}
	e := &(*rest)[0]
	*rest = (*rest)[1:]
	// The name is copied so that a schema which is kept does not keep the footer.
	n := &Node{Name: strings.ToValidUTF8(strings.Clone(e.Name), "\uFFFD"), Repetition: e.RepetitionType.V, Type: e.Type.V, Logical: logicalType(e)}
	for range e.NumChildren.V {
		child, err := readNode(rest, depth+1)
		if err != nil {
			return nil, err
		}
		n.Children = append(n.Children, child)
	}
	switch n.Type {
	case format.Int96:
		n.Size = Int96Size
	case format.FixedLenByteArray:
		n.Size = int(e.TypeLength.V)
	}
	switch {
	case depth == 0:
	case n.Repetition < format.Required || n.Repetition > format.Repeated:
		return nil, Damaged("the field %.100q is neither required, optional nor repeated", n.Name)
	case n.Children != nil:
	case !e.Type.Valid, n.Type < format.Boolean, n.Type > format.FixedLenByteArray, n.Type == format.FixedLenByteArray && n.Size < 1:
		return nil, Damaged("the field %.100q has no valid type", n.Name)
	}
	return n, nil
}

var (
	millis = format.TimeUnit{Value: new(format.MilliSeconds)}
	micros = format.TimeUnit{Value: new(format.MicroSeconds)}
)

// convertedTypes are the older annotations, with what they mean.
var convertedTypes = map[deprecated.ConvertedType]format.LogicalTypeValue{
	deprecated.UTF8:            new(format.StringType),
	deprecated.Map:             new(format.MapType),
	deprecated.List:            new(format.ListType),
	deprecated.Enum:            new(format.EnumType),
	deprecated.Date:            new(format.DateType),
	deprecated.Json:            new(format.JsonType),
	deprecated.TimeMillis:      &format.TimeType{IsAdjustedToUTC: true, Unit: millis},
	deprecated.TimeMicros:      &format.TimeType{IsAdjustedToUTC: true, Unit: micros},
	deprecated.TimestampMillis: &format.TimestampType{IsAdjustedToUTC: true, Unit: millis},
	deprecated.TimestampMicros: &format.TimestampType{IsAdjustedToUTC: true, Unit: micros},
	deprecated.Uint8:           &format.IntType{BitWidth: 8},
	deprecated.Uint16:          &format.IntType{BitWidth: 16},
	deprecated.Uint32:          &format.IntType{BitWidth: 32},
	deprecated.Uint64:          &format.IntType{BitWidth: 64},
}

func logicalType(e *format.SchemaElement) format.LogicalTypeValue {
	switch converted, isSet := e.ConvertedType.Get(); {
	case e.LogicalType.Value != nil, !isSet:
		return e.LogicalType.Value
	case converted == deprecated.Decimal:
		return &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	case converted == deprecated.MapKeyValue: // old writers put it on the map itself
		return new(format.MapType)
	default:
		return convertedTypes[converted]
	}
}

func appendElements(elements []format.SchemaElement, n *Node) []format.SchemaElement {
	e := format.SchemaElement{Name: n.Name, LogicalType: format.LogicalType{Value: n.Logical}}
	if n.parent != nil {
		e.RepetitionType.Set(n.Repetition)
	}
	if n.Children != nil {
		e.NumChildren.Set(int32(len(n.Children)))
	} else if e.Type.Set(n.Type); n.Type == format.FixedLenByteArray {
		e.TypeLength.Set(int32(n.Size))
	}
	if decimal, ok := n.Logical.(*format.DecimalType); ok {
		e.ConvertedType, e.Precision, e.Scale = thrift.New(deprecated.Decimal), thrift.New(decimal.Precision), thrift.New(decimal.Scale)
	} else if n.Logical != nil {
		name := n.Logical.String()
		for converted, logical := range convertedTypes {
			if logical.FieldID() == n.Logical.FieldID() && logical.String() == name {
				e.ConvertedType.Set(converted)
			}
		}
	}
	elements = append(elements, e)
	for _, child := range n.Children {
		elements = appendElements(elements, child)
	}
	return elements
}
