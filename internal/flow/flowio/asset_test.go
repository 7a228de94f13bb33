package flowio_test

import (
	"slices"
	"testing"

	"runnel.example/runnel/internal/flow/flowio"
)

func TestAssetsOfAParameterSurviveBothForms(t *testing.T) {
	doc, err := flowio.Read("flow.yaml", []byte("name: f\nparameters:\n  driver: {value: /lib/b.jar, assets: [b.jar, a.jar]}\n"), nil)
	for _, format := range []flowio.Format{flowio.JSON, flowio.YAML} {
		var data []byte
		if err == nil {
			data, _, err = flowio.Write(doc, format, nil)
		}
		if err == nil {
			doc, err = flowio.Read("flow", data, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		p := doc.Contexts()[0].Parameters[0]
		if !slices.Equal(p.Assets, []string{"b.jar", "a.jar"}) || *p.Value != "/lib/b.jar" || len(p.Extra) > 0 {
			t.Fatalf("got %+v from\n%s", p, data)
		}
	}
}
