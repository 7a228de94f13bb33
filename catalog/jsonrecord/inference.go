package jsonrecord

import (
	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/record"
)

// observer notes the types in the text of a scanner. Seeing a record twice changes nothing.
type observer struct {
	*scanner
	formats record.Formats
	// dated says that a string may be a date or a time.
	dated bool
}

func (o *observer) value(start, depth int, node *infer.Node) (i int) {
	more := false
	switch o.at(start) {
	case '"':
		if o.dated {
			var text string
			if text, i = o.string(start); i != failed {
				node.AddString(text, o.formats)
			}
			return i
		}
		node.AddKind(record.KindString)
		i, _ = o.quoted(start)
	case '{':
		node.AddRecord()
		for i, more = o.first(start, depth, '}'); more; i, more = o.next(i, '}') {
			var name string
			if name, i = o.name(i); i == failed {
				return failed
			}
			if i = o.value(i, depth+1, node.Field(name)); i == failed {
				return o.failIn(name)
			}
		}
	case '[':
		elem := node.Elem()
		for i, more = o.first(start, depth, ']'); more; i, more = o.next(i, ']') {
			if i = o.value(i, depth+1, elem); i == failed {
				return failed
			}
		}
	case 't', 'f':
		node.AddKind(record.KindBoolean)
		return o.skip(start, depth)
	case 'n':
		node.AddNull()
		return o.word(start, "null")
	default:
		return o.numeric(start, node)
	}
	return i
}

func (o *observer) numeric(start int, node *infer.Node) int {
	var n number
	end := o.number(start, &n)
	switch {
	case end == failed:
	case !n.complex && n.digits < 1e15:
		node.AddShortNumber(n.value(record.KindMissing).Kind(), int(n.whole), n.scale)
	default:
		if err := node.AddNumber(o.text[start:end]); err != nil {
			return o.fail(start, err)
		}
	}
	return end
}
