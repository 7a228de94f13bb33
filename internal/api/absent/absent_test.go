package absent_test

import (
	"regexp"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/absent"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

func TestAnswersAreThoseOfAnEmptyNode(t *testing.T) {
	s := apitest.New(t, absent.Register)
	for _, c := range []struct {
		call   string
		status int
		text   string
	}{
		{"GET /flow/about", 200, `"version":"` + plan.ReferenceVersion + `"`},
		{"GET /flow/banners", 200, `{"banners":{"headerText":"","footerText":""}}`},
		{"GET /flow/config", 200, `"defaultBackPressureObjectThreshold":10000`},
		{"GET /flow/cluster/summary", 200, `"clustered":false`},
		{"GET /flow/client-id", 200, "-"},
		{"GET /controller/cluster", 404, "Only a node connected to a cluster can process the request"},
		{"GET /controller/registry-clients", 200, ` UTC","registries":[]}`},
		{"POST /controller/registry-clients", 409, "Registry clients: not supported"},
		{"DELETE /controller/registry-clients/x", 404, "Unable to find registry client with id 'x'"},
		{"GET /flow/registries/x/buckets", 400, "No registry"},
		{"GET /flow/reporting-tasks/snapshot", 200, `{"controllerServices":[],"reportingTasks":[]}`},
		{"GET /flow/flow-analysis/results/root", 200, `"ruleViolations":[]`},
		{"GET /flow/flow-analysis/results/x", 404, "'x'"},
		{"GET /tenants/users", 409, "not supported"},
		{"GET /policies/read/data/processors/x", 409, "not supported"},
		{"GET /versions/process-groups/root", 200, `{"processGroupRevision":{"version":0}}`},
		{"GET /process-groups/root/local-modifications", 409, "not currently under Version Control"},
		{"GET /process-groups/x/local-modifications", 404, "'x'"},
		{"POST /process-groups/root/remote-process-groups", 409, "Site-to-site: not supported"},
		{"PUT /remote-process-groups/x/run-status", 404, "'x'"},
	} {
		method, path, _ := strings.Cut(c.call, " ")
		s.Do(method, "/nifi-api"+path, "{}").Want(c.status, c.text)
	}
	s.Do("GET", "/runnel-api/about", nil).Want(200, `"name":"Runnel"`)
}

// rights lets "ann" do all, "viewer" see the flow, and nobody else anything.
type rights struct{}

func (rights) Allows(user string, _ *flow.Document, a control.Access) bool {
	return user == "ann" || user == "viewer" && a == control.Flow.Read("")
}

func TestEveryRouteNeedsARightAndNoChangeSeemsToSucceed(t *testing.T) {
	var routes []*rest.Route
	register := func(r *rest.Router, n *node.Node) { absent.Register(r, n); routes = r.Routes() }
	s := apitest.Setup{Routes: []func(*rest.Router, *node.Node){register}, Authorizer: rights{}}.Start(t)
	variable := regexp.MustCompile(`\{[^}]*\}`)
	for _, route := range routes {
		path := variable.ReplaceAllString(route.Path, "root")
		s.User = "stranger"
		s.Do(route.Method, path, nil).Want(403)
		s.User = "ann"
		if reply := s.Do(route.Method, path, nil); reply.Status >= 500 || route.Method != "GET" && reply.Status < 400 {
			t.Errorf("%s %s: %d %s", route.Method, path, reply.Status, reply.Body)
		}
	}
	s.User = "viewer"
	s.Do("GET", config, nil).Want(403)
	s.Do("PUT", config, `{"revision":{"version":0},"component":{"maxTimerDrivenThreadCount":3}}`).Want(403)
}

const config = "/nifi-api/controller/config"

func TestTheControllersSettingsLast(t *testing.T) {
	s := apitest.New(t, absent.Register)
	s.Do("GET", config, nil).Want(200, `"version":0`, `"maxTimerDrivenThreadCount":10`)
	s.Do("PUT", config, `{"component":{"maxTimerDrivenThreadCount":3}}`).Want(400, "revision")
	s.Do("PUT", config, `{"revision":{"version":0},"component":{"maxTimerDrivenThreadCount":0}}`).Want(400, "at least 1")
	s.Do("PUT", config, `{"revision":{"version":0},"component":{"maxTimerDrivenThreadCount":24}}`).Want(200, `"version":1`)
	s.Do("PUT", config, `{"revision":{"version":0},"component":{"maxTimerDrivenThreadCount":5}}`).Want(400, "up-to-date")
	s.Restart()
	if got := apitest.As[wire.ControllerConfigurationEntity](s.Do("GET", config, nil)); *got.Component.MaxTimerDrivenThreadCount != 24 {
		t.Errorf("the count is %d", *got.Component.MaxTimerDrivenThreadCount)
	}
}
