//go:build integration

package integration

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/secret"
)

// toolkit is the command line of NiFi's toolkit, signed in to a server.
type toolkit struct {
	*server
	script string
}

// nifi runs one of the toolkit's "nifi" commands, and returns what it printed.
func (k toolkit) nifi(t *testing.T, args ...string) string {
	t.Helper()
	args = append(append([]string{"nifi"}, args...), "-u", k.URL, "-btk", k.Token)
	output, err := exec.CommandContext(t.Context(), k.script, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v:\n%s", args[1], err, output)
	}
	return strings.TrimSpace(string(output))
}

func (k toolkit) expectCounts(t *testing.T, groupID string, running, stopped int) {
	t.Helper()
	var g struct{ RunningCount, StoppedCount int }
	k.call(t, http.MethodGet, "/nifi-api/process-groups/"+groupID, nil, &g)
	if g.RunningCount != running || g.StoppedCount != stopped {
		t.Fatalf("the group has %+v, want %d running and %d stopped", g, running, stopped)
	}
}

func (k toolkit) expectService(t *testing.T, groupID, state string) {
	t.Helper()
	var reply wire.ControllerServicesEntity
	k.call(t, http.MethodGet, "/nifi-api/flow/process-groups/"+groupID+"/controller-services", nil, &reply)
	if got := reply.ControllerServices[0].Status.RunStatus; got != state {
		t.Fatalf("the service is %s, want %s", got, state)
	}
}

func (k toolkit) expectParameter(t *testing.T, contextID, name, value string) {
	t.Helper()
	var reply struct {
		Component struct {
			Parameters []struct{ Parameter struct{ Name, Value string } }
		}
	}
	k.call(t, http.MethodGet, "/nifi-api/parameter-contexts/"+contextID, nil, &reply)
	for _, p := range reply.Component.Parameters {
		if p.Parameter.Name == name && p.Parameter.Value == value {
			return
		}
	}
	t.Fatalf("the parameters are %+v, want %s = %s", reply.Component.Parameters, name, value)
}

// addSource adds a processor that is valid only while the parameter "size" is a data size.
func (k toolkit) addSource(t *testing.T, groupID string) {
	t.Helper()
	k.call(t, http.MethodPost, "/nifi-api/process-groups/"+groupID+"/processors", json.RawMessage(`{
		"revision": {"version": 0},
		"component": {"type": "org.apache.nifi.processors.standard.GenerateFlowFile", "config": {
			"properties": {"File Size": "#{size}"}, "autoTerminatedRelationships": ["success"]}}}`), nil)
}

func TestNiFisToolkitOperatesAFlow(t *testing.T) {
	script := os.Getenv("NIFI_TOOLKIT")
	if script == "" {
		t.Skip("NIFI_TOOLKIT does not name the toolkit's cli.sh")
	}
	dir := t.TempDir()
	k := toolkit{serve(t, dir), script}

	group := k.nifi(t, "pg-create", "-pgn", "orders")
	if list := k.nifi(t, "pg-list"); !strings.Contains(list, "orders") || !strings.Contains(list, group) {
		t.Fatalf("the list lacks the group %s:\n%s", group, list)
	}

	context := k.nifi(t, "create-param-context", "-pcn", "settings")
	k.nifi(t, "pg-set-param-context", "-pgid", group, "-pcid", context)
	k.addSource(t, group)
	k.expectCounts(t, group, 0, 0)
	k.nifi(t, "set-param", "-pcid", context, "-pn", "size", "-pv", "1 KB")
	k.expectCounts(t, group, 0, 1)
	k.nifi(t, "set-param", "-pcid", context, "-pn", "token", "-pv", "not for replies", "-ps", "true")
	k.expectParameter(t, context, "token", secret.Mask)

	service := filepath.Join(dir, "service.json")
	must(t, os.WriteFile(service, []byte(`{"component": {"type": "org.apache.nifi.ssl.PEMEncodedSSLContextProvider",
		"properties": {"Private Key Source": "UNDEFINED", "Certificate Authorities Source": "SYSTEM"}}}`), 0o600))
	k.nifi(t, "pg-create-service", "-pgid", group, "-i", service)
	k.expectService(t, group, "DISABLED")
	k.nifi(t, "pg-enable-services", "-pgid", group)
	k.expectService(t, group, "ENABLED")

	k.nifi(t, "pg-start", "-pgid", group)
	k.expectCounts(t, group, 1, 0)
	k.nifi(t, "set-param", "-pcid", context, "-pn", "size", "-pv", "2 KB")
	k.expectParameter(t, context, "size", "2 KB")
	k.expectCounts(t, group, 1, 0)

	k.nifi(t, "pg-stop", "-pgid", group)
	k.expectCounts(t, group, 0, 1)
	k.nifi(t, "pg-disable-services", "-pgid", group)
	k.expectService(t, group, "DISABLED")
}
