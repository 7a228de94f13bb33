package components_test

import (
	"net/http"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
)

func TestTheDrawingOfAGroup(t *testing.T) {
	c := serve(t, `
processors:
  Make: {type: GenerateFlowFile, position: [8, 16], retry: success, to: Inner}
groups:
  Inner:
    inputPorts: [in]
    outputPorts:
      out: {allowRemoteAccess: true}
`)
	draw := func(id string) (wire.Drawing, map[string]wire.Shape) {
		d := apitest.As[wire.Drawing](c.Do(http.MethodGet, "/runnel-api/process-groups/"+id+"/drawing", nil).Want(http.StatusOK))
		shapes := map[string]wire.Shape{}
		for _, s := range d.Shapes {
			shapes[s.Name] = s
		}
		return d, shapes
	}
	root, shapes := draw("root")
	c.equal([]any{root.ID, len(shapes), len(root.Links)}, []any{c.id("root"), 2, 1})
	c.equal([]any{*shapes["Make"].Position, shapes["Make"].TakesNoInput}, []any{wire.Position{X: 8, Y: 16}, true})
	c.equal(shapes["Inner"].Position == nil, true)
	link := root.Links[0]
	c.equal([]any{link.Destination.ShapeID, link.Destination.Port, link.Retried}, []any{c.id("Inner"), "in", true})

	inner, ports := draw(c.id("Inner"))
	c.equal([]any{len(inner.Trail), ports["in"].Public, ports["out"].Public}, []any{2, false, true})
}
