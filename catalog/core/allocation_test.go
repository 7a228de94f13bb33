package core

import (
	"testing"

	"runnel.example/runnel/component"
)

// bareFile stands in for the engine's FlowFile, so that only the processor is measured.
type bareFile struct{ component.FlowFile }

func (bareFile) Lookup(string) (string, bool) { return "12", true }
func (bareFile) Set(string, string)           {}
func (bareFile) Report(component.Event)       {}
func (bareFile) Session() component.Session   { return uncounted }

type bareSession struct{ component.Session }

func (bareSession) Count(string, int64) {}

var uncounted component.Session = bareSession{}

func TestCommonWorkAllocatesNothing(t *testing.T) {
	for processor, config := range map[*component.Type]component.Config{
		UpdateAttribute: {
			Properties:     map[string]string{"b": "${n}", "c": "text", "d": "${n:substring(1)}"},
			AnnotationData: oneRule("r", "${n:gt(1)}", "${n}"),
		},
		RouteOnAttribute: {Properties: map[string]string{"large": "${n:gt(10)}", "small": "${n:le(10)}"}},
		UpdateCounter:    {Properties: map[string]string{"Counter Name": "${n}", "Delta": "${n}"}},
		LogAttribute:     {},
		LogMessage:       {Properties: map[string]string{"Log Message": "not ${logged}"}},
	} {
		instance, problems := processor.Configure(config)
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		var f component.FlowFile = bareFile{}
		allocations := testing.AllocsPerRun(100, func() {
			if _, err := instance.Transform(t.Context(), f); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("%s allocates %v times for each FlowFile", processor.Name(), allocations)
		}
	}
}
