package wholeflows

import (
	"fmt"
	"path"
	"strings"
	"testing"
)

const processors = `GenerateFlowFile UpdateAttribute RouteOnAttribute LogAttribute LogMessage UpdateCounter GetFile
	PutFile ListFile FetchFile ListenHTTP InvokeHTTP EvaluateJsonPath SplitJson AttributesToJSON SplitText
	ExtractText ReplaceText MergeContent CompressContent`

var features = []string{
	"StandardSSLContextService", "advanced rules", "state", "retry", "a group two levels down", "a funnel", "fan-out",
	"PriorityAttributePrioritizer", "SINGLE_FLOWFILE_PER_NODE", "BATCH_OUTPUT", "STATELESS", "a failure port",
	"an inherited context", "a sensitive parameter",
}

func TestRecordedFlowsCoverEverything(t *testing.T) {
	var files []string
	for _, sc := range scenarios {
		files = append(files, definitionFile(sc))
	}
	checkCoverage(t, files)
}

// checkCoverage reads the definitions with types of its own, to see what NiFi wrote and not what Runnel makes of it.
func checkCoverage(t *testing.T, files []string) {
	used := usage{}
	for _, file := range files {
		var definition struct {
			FlowContents      group
			ParameterContexts map[string]struct {
				InheritedParameterContexts []string
				Parameters                 []struct{ Sensitive bool }
			}
		}
		readJSON(t, file, &definition)
		used.addGroup(definition.FlowContents, 0)
		for _, c := range definition.ParameterContexts {
			used.add("an inherited context", len(c.InheritedParameterContexts) > 0)
			for _, p := range c.Parameters {
				used.add("a sensitive parameter", p.Sensitive)
			}
		}
	}
	for _, want := range append(strings.Fields(processors), features...) {
		if !used[want] {
			t.Errorf("no flow uses %s", want)
		}
	}
}

type group struct {
	FlowFileConcurrency, FlowFileOutboundPolicy, ExecutionEngine string

	ProcessGroups                  []group
	Funnels                        []struct{}
	OutputPorts                    []struct{ PortFunction string }
	Processors, ControllerServices []struct {
		Type, AnnotationData string
		Properties           map[string]string
		RetriedRelationships []string
	}
	Connections []struct {
		Source                              struct{ ID string }
		SelectedRelationships, Prioritizers []string
	}
}

type usage map[string]bool

func (u usage) add(feature string, present bool) { u[feature] = u[feature] || present }

func (u usage) addClass(name string) { u[strings.TrimPrefix(path.Ext(name), ".")] = true }

func (u usage) addGroup(g group, depth int) {
	u[g.FlowFileConcurrency], u[g.FlowFileOutboundPolicy], u[g.ExecutionEngine] = true, true, true
	u.add("a group two levels down", depth == 2)
	u.add("a funnel", len(g.Funnels) > 0)
	for _, port := range g.OutputPorts {
		u.add("a failure port", port.PortFunction == "FAILURE")
	}
	for _, c := range append(g.Processors, g.ControllerServices...) {
		u.addClass(c.Type)
		u.add("advanced rules", strings.Contains(c.AnnotationData, "<rules>"))
		u.add("state", c.Properties["Store State"] == "Store state locally")
		u.add("retry", len(c.RetriedRelationships) > 0)
	}
	connected := map[string]bool{}
	for _, c := range g.Connections {
		source := fmt.Sprint(c.Source.ID, c.SelectedRelationships)
		u.add("fan-out", connected[source])
		connected[source] = true
		for _, prioritizer := range c.Prioritizers {
			u.addClass(prioritizer)
		}
	}
	for _, child := range g.ProcessGroups {
		u.addGroup(child, depth+1)
	}
}
