package server

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/auth"
)

var variable = regexp.MustCompile(`\{[^}]*\}`)

func TestNoRouteAnswersWithoutCredentials(t *testing.T) {
	open := []string{"POST " + tokenPath, "GET /nifi-api/authentication/configuration", "GET /healthz", "GET /readyz", "GET /", "GET /nifi/", "GET /nifi/assets/{name}"}
	r := start(t, &rig{}).signIn()
	revoked := r.token
	r.do("DELETE", logoutPath).want(200)
	r.token = ""
	routes := r.handler().router.Routes()
	if len(routes) != len(Routes()) || len(routes) < 100 {
		t.Fatalf("the server has %d routes, and lists %d", len(routes), len(Routes()))
	}
	for _, route := range routes {
		if slices.Contains(open, route.Method+" "+route.Path) {
			continue
		}
		path := variable.ReplaceAllString(route.Path, "root")
		r.do(route.Method, path).want(401, "sign in")
		r.do(route.Method, path, "Authorization", "Bearer "+revoked).want(401, "sign in")
	}
	for _, path := range []string{"/nifi-api/nothing", "/nifi/../nifi-api/flow/about", "//nifi-api//flow/about/", "/healthz/x", "/debug/pprof/"} {
		r.do("GET", path).want(401)
	}
	if got := r.do("HEAD", userPath).want(401).header.Get("WWW-Authenticate"); got != "Bearer" {
		t.Errorf("the challenge is %q", got)
	}
	r.do("GET", "/healthz").want(200)
	r.do("GET", "/readyz").want(200)
	r.do("GET", "/nifi-api/authentication/configuration").want(200, `"loginSupported":true`)
}

// The table lists NiFi's endpoints, and which of its clients call each.
func TestEveryEndpointThatClientsCallHasARoute(t *testing.T) {
	shared := os.Getenv("RUNNEL_SHARED")
	if shared == "" {
		t.Skip("RUNNEL_SHARED is not set")
	}
	table, err := os.ReadFile(filepath.Join(shared, "nifi", "rest-endpoints.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	routed := map[string]bool{}
	for _, route := range Routes() {
		routed[route.Method+" "+variable.ReplaceAllString(route.Path, "{}")] = true
	}
	for line := range strings.Lines(string(table)) {
		row := strings.Split(line, "\t")
		api, method, path, inRelease, clients := row[0], row[1], row[2], row[4], row[5:9]
		inScope := api == "nifi-api" && inRelease == "yes" && slices.Contains(clients, "yes") && !strings.Contains(strings.ToLower(line), "connector")
		if inScope && !routed[method+" /nifi-api"+variable.ReplaceAllString(path, "{}")] {
			t.Errorf("no route for %s %s", method, path)
		}
	}
}

func TestSigningInAndOut(t *testing.T) {
	r := start(t, &rig{})
	r.attempt("wrong").want(400, "wrong")
	r.post("username=ann").want(400, "needs both")
	r.post("username=ann&password=100%zz").want(400, "percent-encoded")
	r.post(`{"username":"ann"}`, "Content-Type", "application/json").want(400, "as a form")
	r.post(strings.Repeat("x", 20<<10)).want(413)
	r.do("POST", tokenPath+"?username=ann&password=correct+horse+battery", "Content-Type", "application/x-www-form-urlencoded").want(400)

	other := r.signIn().token
	r.signIn().do("GET", userPath).want(200, `"identity":"ann"`, `"anonymous":false`)
	r.do("DELETE", logoutPath).want(200)
	r.restart()
	r.do("GET", userPath).want(401, "revoked")
	r.do("GET", userPath, "Authorization", "bearer "+other).want(200)
	if log := r.log.String(); !strings.Contains(log, `"signed out" user=ann`) || strings.Contains(log, "horse") || strings.Contains(log, other) {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestTheCookieServesOnlyTheServersOwnPages(t *testing.T) {
	r := start(t, &rig{opts: Options{TLS: true}})
	r.attempt(password, "Sec-Fetch-Site", "cross-site").want(403, "another origin")
	r.attempt(password, "Origin", "https://other.test").want(403, "another origin")
	c, err := http.ParseSetCookie(r.attempt(password, "Sec-Fetch-Site", "same-origin").want(201).header.Get("Set-Cookie"))
	r.must(err)
	if !c.HttpOnly || !c.Secure || c.SameSite != http.SameSiteStrictMode || !strings.HasPrefix(c.Name, "__Host-") {
		t.Errorf("the cookie is %v", c)
	}
	cookie := c.Name + "=" + c.Value
	r.do("GET", userPath, "Cookie", cookie).want(200)
	r.do("GET", userPath, "Cookie", cookie, "Sec-Fetch-Site", "same-site").want(401)
	r.do("GET", userPath, "Cookie", cookie, "Authorization", "Bearer stale").want(401)
	r.do("DELETE", logoutPath, "Cookie", cookie).want(403, "X-Requested-With")
	r.do("DELETE", logoutPath, "Cookie", cookie, "X-Requested-With", "canvas", "Sec-Fetch-Site", "same-site").want(403)
	if got := r.do("DELETE", logoutPath, "Cookie", cookie, "X-Requested-With", "canvas").want(200).header.Get("Set-Cookie"); !strings.Contains(got, "Max-Age=0") {
		t.Errorf("signing out set %q", got)
	}
	r.do("GET", userPath, "Cookie", cookie).want(401)
}

func TestGuessingBehindAProxyBindsOnlyTheGuesser(t *testing.T) {
	r := start(t, &rig{opts: Options{PublicURL: "https://flows.test"}})
	refused := answer{}
	for range 20 {
		refused = r.attempt("wrong", "X-Forwarded-For", "127.0.0.1, 192.0.2.1")
	}
	if refused.want(429, "try again").header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	r.attempt(password).want(201)
}

func TestTheMetricsTokenOpensOnlyMetrics(t *testing.T) {
	const metrics = "/nifi-api/flow/metrics/prometheus"
	file, first, second := filepath.Join(t.TempDir(), "token"), strings.Repeat("a1", 16), strings.Repeat("b2", 16)
	put := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	put("\ufeff" + first + "\r\n")
	r := start(t, &rig{token: first, opts: Options{MetricsToken: auth.TokenFile(file)}})
	r.do("GET", metrics).want(200, "nifi_jvm_uptime")
	for _, route := range Routes() {
		if !route.IsPublic && !strings.Contains(route.Path, "/flow/metrics/") {
			r.do(route.Method, variable.ReplaceAllString(route.Path, "root")).want(401)
		}
	}
	r.do("POST", metrics).want(401)
	r.do("GET", metrics+"/../../about").want(401)

	put(second)
	r.do("GET", metrics).want(401)
	r.do("GET", metrics, "Authorization", "Bearer "+second).want(200)
	for _, unfit := range []string{"", "short"} {
		put(unfit)
		r.do("GET", metrics, "Authorization", "Bearer "+unfit).want(401)
	}
	r.signIn().do("GET", metrics).want(200)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	if _, err := Open(listener, r.opts); err == nil || !strings.Contains(err.Error(), "32 to 1,000") {
		t.Errorf("a start with a short token gave %v", err)
	}
}
