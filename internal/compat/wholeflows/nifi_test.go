//go:build compat

package wholeflows

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/compat/nifitarget"
	"runnel.example/runnel/internal/peer/nifi"
)

var update = flag.Bool("update", false, "write the definitions and NiFi's outcomes to testdata")

// elsewhere are the site's parameters as downloaded, so that a definition names nothing of this machine.
var elsewhere = props{
	"dir": "/srv/flow", "keys": "/srv/keys", "port": "8081", "url": "http://127.0.0.1:8082", "secure url": "https://127.0.0.1:8083",
}

func TestBuiltInNiFi(t *testing.T) {
	peer, err := nifi.Open(t.Context(), nifitarget.Options(t.TempDir()))
	must(t, err)
	t.Cleanup(func() { must(t, peer.Stop()) })
	downloads := t.TempDir()
	for _, sc := range scenarios {
		t.Run(sc.name, func(t *testing.T) {
			t.Parallel()
			definition, onNiFi := buildAndRun(t, peer.Client, sc)
			file := filepath.Join(downloads, sc.name+".json")
			must(t, os.WriteFile(file, definition, 0o600))
			if *update {
				must(t, os.WriteFile(definitionFile(sc), definition, 0o644))
				must(t, os.WriteFile(outcomeFile(sc), []byte(strings.Join(onNiFi, "\n")+"\n"), 0o644))
			}
			checkOnRunnel(t, sc, file, onNiFi)
		})
	}
	t.Cleanup(func() {
		if files, _ := filepath.Glob(filepath.Join(downloads, "*.json")); len(files) == len(scenarios) {
			checkCoverage(t, files)
		}
	})
}

func buildAndRun(t *testing.T, client *nifi.Client, sc scenario) (definition []byte, result outcome) {
	s, d := newSite(t, sc), designs[sc.name]
	root := &canvas{drawing: &drawing{t: t, client: client}, id: nifi.Root}
	plain, sensitive := s.parameters()
	// The flow's own context overrides the currency.
	plain["currency"] = "USD"
	siteContext := root.parameterContext(sc.name+" site", plain, sensitive)
	root.context = root.parameterContext(sc.name, d.parameters, nil, siteContext)

	flow := root.group(sc.name, nil)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
		defer cancel()
		must(t, client.DeleteGroup(ctx, flow.id))
	})
	d.draw(flow)
	flow.terminateRest()

	must(t, client.EnableServices(patience(t), flow.id))
	must(t, client.WaitValid(patience(t), flow.id))
	must(t, client.StartGroup(t.Context(), flow.id))
	s.sendEvents()
	status := flow.awaitRest(d.arrivals)
	must(t, client.StopGroup(patience(t), flow.id))
	must(t, client.DisableServices(patience(t), flow.id))
	result = s.outcome(flow.counters(), status.FlowFiles)

	flow.update("/parameter-contexts/"+siteContext, object{"parameters": parameterList(elsewhere, false)})
	definition, err := client.Download(t.Context(), flow.id)
	must(t, err)
	return definition, result
}

func (c *canvas) parameterContext(name string, plain, sensitive props, inherits ...string) string {
	inherited := []object{}
	for _, id := range inherits {
		inherited = append(inherited, object{"id": id, "component": object{"id": id}})
	}
	entity, err := c.client.Create(c.t.Context(), "/parameter-contexts", object{
		"name": name, "inheritedParameterContexts": inherited,
		"parameters": append(parameterList(plain, false), parameterList(sensitive, true)...),
	})
	must(c.t, err)
	return entity.ID
}

func parameterList(values props, sensitive bool) (list []object) {
	for name, value := range values {
		list = append(list, object{"parameter": object{"name": name, "value": value, "sensitive": sensitive}})
	}
	return list
}

// awaitRest waits until all input has come in and the queues are empty. NiFi reads the
// queues one after another, so a single look can miss a FlowFile that is moving.
func (c *canvas) awaitRest(arrivals int) (status nifi.Status) {
	looks := 0
	err := nifi.Poll(patience(c.t), "the flow to rest", func() (done bool, err error) {
		status, err = c.client.Status(c.t.Context(), c.id)
		arrived := slices.ContainsFunc(status.Connections, func(q nifi.Connection) bool { return q.Name == "arrivals" && q.FlowFilesIn >= arrivals })
		if looks++; !arrived || status.FlowFiles > 0 {
			looks = 0
		}
		return looks == 5, err
	})
	if err != nil {
		c.t.Fatalf("%v: %+v", err, status.Connections)
	}
	return status
}

func (c *canvas) counters() map[string]int64 {
	all, err := c.client.Counters(c.t.Context())
	must(c.t, err)
	sums := map[string]int64{}
	for _, counter := range all {
		if slices.ContainsFunc(c.processors, func(p *node) bool { return counter.Of(p.id) }) {
			sums[counter.Name] += counter.Value
		}
	}
	return sums
}
