package jsondoc

import (
	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/expression/jsontext"
)

func printValue(p *jsontext.Printer, v jsonpath.Value) {
	first := true
	switch v.Kind() {
	case jsonpath.Object:
		p.OpenObject()
		for name, member := range v.Members() {
			p.Name(name, first)
			printValue(p, member)
			first = false
		}
		p.CloseObject(first)
	case jsonpath.Array:
		p.OpenArray()
		for element := range v.Elements() {
			p.Element(first)
			printValue(p, element)
			first = false
		}
		p.CloseArray()
	case jsonpath.String:
		p.String(v.String())
	default:
		p.Out = v.AppendJSON(p.Out)
	}
}
