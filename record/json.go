package record

import (
	"math"

	"runnel.example/runnel/expression/jsontext"
)

// AppendJSON appends a value as JSON, with null for the fields that a record lacks. It reports
// whether all the text was UTF-8. If not, the result is no JSON.
func (f Formats) AppendJSON(dst []byte, v Value) ([]byte, bool) {
	p := jsontext.Printer{Out: dst}
	valid := f.printJSON(&p, v, true)
	return p.Out, valid
}

func (f Formats) printJSON(p *jsontext.Printer, v Value, withMissing bool) bool {
	valid, first := true, true
	switch k := v.kind; {
	case v.IsNull():
		p.Out = append(p.Out, "null"...)
	case k.IsText() || f.Pattern(k) != nil || math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		return p.String(f.Text(v))
	case k == KindBytes:
		elements, _ := f.Convert(v, KindArray.Type()) // bytes always convert
		return f.printJSON(p, elements, withMissing)
	case k == KindArray:
		p.OpenArray()
		for i, element := range v.Array() {
			p.Element(i == 0)
			valid = valid && f.printJSON(p, element, withMissing)
		}
		p.CloseArray()
	case k == KindMap:
		p.OpenObject()
		for _, e := range v.Map() {
			valid, first = valid && p.Name(e.Key, first) && f.printJSON(p, e.Value, withMissing), false
		}
		p.CloseObject(first)
	case k == KindRecord:
		r := v.Record()
		p.OpenObject()
		for i, value := range r.Values {
			if withMissing || value.kind != KindMissing {
				valid, first = valid && p.Name(r.Schema.Fields[i].Name, first) && f.printJSON(p, value, withMissing), false
			}
		}
		p.CloseObject(first)
	default:
		p.Out = f.appendScalar(p.Out, v)
	}
	return valid
}
