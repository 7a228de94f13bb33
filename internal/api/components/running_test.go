package components_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

func TestAProcessorThatWillNotStopIsShownAndCanBeTerminated(t *testing.T) {
	working := make(chan struct{}, 1)
	stuck := component.Transform("test.Stuck", "Works until it is cancelled.", func(*component.Spec) component.TransformFunc {
		return func(ctx context.Context, _ component.FlowFile) (*component.Relationship, error) {
			working <- struct{}{}
			<-ctx.Done()
			return nil, ctx.Err()
		}
	})
	c := serveWith(t, apitest.Setup{Types: []*component.Type{stuck}}, `
processors:
	Make: {type: GenerateFlowFile, schedule: 1 hour, to: Stuck}
	Stuck: {}
`)
	c.run("Make", "RUN_ONCE").Want(http.StatusOK)
	c.run("Stuck", "RUNNING").Want(http.StatusOK)
	<-working
	c.run("Stuck", "STOPPED").Want(http.StatusOK, `"state":"STOPPED"`, `"physicalState":"STOPPING"`, `"activeThreadCount":1`)
	c.Do(http.MethodPost, "/nifi-api/processors/run-status-details/queries", object{"processorIds": []string{c.id("Stuck")}}).Want(http.StatusOK, `"activeThreadCount":1`)
	c.update("Stuck", object{"name": "x"}).Want(http.StatusConflict, "terminate")
	c.run("Stuck", "RUNNING").Want(http.StatusConflict, "still stopping")
	c.Do(http.MethodDelete, c.path("Stuck")+"/threads", nil).Want(http.StatusOK)
	c.await("Stuck", "STOPPED")

	c.run("Stuck", "RUN_ONCE").Want(http.StatusOK, `"state":"RUN_ONCE"`)
	<-working
	c.Do(http.MethodDelete, c.path("Stuck")+"/threads", nil).Want(http.StatusOK)
	c.await("Stuck", "STOPPED")
	c.equal(c.queued("Make -[success]-> Stuck"), int64(1))
}

func TestAFailingStartIsVisible(t *testing.T) {
	broken := component.Source("test.Broken", "Never starts.", func(s *component.Spec) component.SourceFunc {
		s.OnStart(func(context.Context) error { return errors.New("the line is down") })
		return func(context.Context, component.Emitter) error { return nil }
	})
	c := serveWith(t, apitest.Setup{Types: []*component.Type{broken}}, `processors: [Broken]`)
	c.run("Broken", "RUNNING").Want(http.StatusOK, `"state":"RUNNING"`, `"physicalState":"STARTING"`)
	c.Eventually("a bulletin", func() bool { return strings.Contains(c.get("Broken").Body, "the line is down") })
	c.run("Broken", "STOPPED").Want(http.StatusOK)
	c.await("Broken", "STOPPED")
}

func TestStartingValidatesAnew(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "in")
	c := serve(t, fmt.Sprintf(`processors: {GetFile: {terminate: success, properties: {Input Directory: %q}}}`, dir))
	version := c.version("GetFile")
	c.run("GetFile", "RUN_ONCE").Want(http.StatusConflict, "Input Directory")
	c.equal(c.version("GetFile"), version)
	c.run("GetFile", "RUNNING").Want(http.StatusOK, `"state":"STOPPED"`, `"physicalState":"STARTING"`)
	c.equal(c.counts(), [4]int{0, 0, 1, 0})
	c.Must(os.Mkdir(dir, 0o700))
	c.run("GetFile", "RUNNING").Want(http.StatusOK, `"validationStatus":"VALID"`)
	c.await("GetFile", "RUNNING")
}

func TestStateInAnUpdate(t *testing.T) {
	c := serve(t, pipeline)
	c.update("Log", object{"state": "DISABLED"}).Want(http.StatusOK, `"state":"DISABLED"`)
	c.update("Log", object{"state": "RUNNING"}).Want(http.StatusConflict, "disabled")
	c.update("Log", object{"state": "STOPPED"}).Want(http.StatusOK, `"state":"STOPPED"`)
	c.update("Log", object{"state": "RUNNING", "config": object{"comments": "both"}}).Want(http.StatusOK, `"state":"RUNNING"`, "both")
	c.update("in", object{"state": "RUNNING"}).Want(http.StatusConflict, "no incoming connection")
	c.run("in", "RUN_ONCE").Want(http.StatusBadRequest)
	c.Do(http.MethodPost, c.path("Log")+"/backlog-requests", nil).Want(http.StatusConflict, "backlog")
	c.Do(http.MethodGet, c.path("Log")+"/backlog-requests/x", nil).Want(http.StatusNotFound)
}

func TestSchedulingAGroup(t *testing.T) {
	c := serve(t, pipeline) // Spare and the ports are invalid
	c.equal(c.counts(), [4]int{0, 2, 3, 0})
	c.schedule("root", "DISABLED", "Spare").Want(http.StatusOK)
	c.schedule("root", "RUNNING", "Log", "Spare").Want(http.StatusConflict, `"Spare" is disabled`)
	c.schedule("root", "ENABLED", "Log").Want(http.StatusConflict, "not disabled")
	c.schedule("Inner", "RUNNING", "Log").Want(http.StatusNotFound)
	c.schedule("root", "PAUSED").Want(http.StatusBadRequest)
	c.equal(c.counts(), [4]int{0, 2, 2, 1})

	c.schedule("root", "RUNNING").Want(http.StatusOK, `"state":"RUNNING"`)
	c.equal(c.counts(), [4]int{2, 0, 2, 1})
	c.equal(c.saved("in"), flow.Enabled)
	c.schedule("root", "STOPPED", "Make").Want(http.StatusOK)
	c.await("Make", "STOPPED")
	c.schedule("root", "DISABLED").Want(http.StatusOK)
	c.equal(c.counts(), [4]int{1, 0, 0, 4})
	c.schedule("root", "ENABLED").Want(http.StatusOK, `"state":"STOPPED"`)
	c.equal(c.counts(), [4]int{1, 1, 3, 0})
}

func TestAStatelessGroupRunsAsAWhole(t *testing.T) {
	c := serve(t, `
processors:
	Make: {type: GenerateFlowFile, schedule: 1 hour, to: Whole}
	End: {type: LogAttribute, terminate: success, state: DISABLED}
groups:
	Whole:
		engine: STATELESS
		to: {out: End}
		inputPorts: {in: {to: Step}}
		processors: {Step: {type: UpdateAttribute, to: out}}
		outputPorts: [out]
		groups: [Part]
`)
	c.run("Step", "RUNNING").Want(http.StatusConflict, "stateless")
	c.schedule("Part", "RUNNING").Want(http.StatusConflict, "stateless")
	c.schedule("root", "RUNNING").Want(http.StatusOK)
	c.shows("Whole", object{"statelessGroupScheduledState": "RUNNING", "runningCount": 3})
	c.Eventually("the FlowFile to pass the group", func() bool { return c.queued("Whole/out -> End") == 1 })
	c.run("Step", "STOPPED").Want(http.StatusConflict, "stateless")
	c.schedule("root", "STOPPED", "Whole").Want(http.StatusOK)
	c.await("Step", "STOPPED")
	c.shows("Whole", object{"statelessGroupScheduledState": "STOPPED"})
	c.equal(c.saved("Make"), flow.Running)
}

func TestOneCallCostsTheSameInALargeFlow(t *testing.T) {
	allocations := func(processors int) float64 {
		c := serve(t, pipeline)
		c.Edit(func(doc *flow.Document) *flow.Document {
			for i := range processors {
				p := flow.Copy(doc.Get(c.id("Spare")))
				p.Info().ID, p.Info().Name = fmt.Sprintf("z%d", i), ""
				doc = doc.With(p)
			}
			return doc
		})
		id, round := c.id("Make"), 0
		counted := testing.AllocsPerRun(5, func() {
			round++
			c.update(id, object{"config": object{"comments": fmt.Sprint(round)}}).Want(http.StatusOK)
		})
		c.schedule("root", "DISABLED").Want(http.StatusOK)
		c.equal(apitest.As[wire.ProcessGroupEntity](c.get("root")).DisabledCount, processors+5)
		return counted
	}
	if small, large := allocations(10), allocations(2000); large > small+1000 {
		t.Errorf("an update allocates %.0f times among 10 processors, and %.0f times among 2,000", small, large)
	}
}
