package webclient

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"runnel.example/runnel/catalog/web"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", append(slices.Clip(All), web.InvokeHTTP)...) }

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func echoAuthorization(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, r.Header.Get("Authorization"))
}

// authority gives its answers in turn, each a status and a body, and notes the forms that it gets.
func authority(t *testing.T, answers ...string) (url string, forms func() []string) {
	var (
		mu  sync.Mutex
		got []string
	)
	url = serve(t, func(w http.ResponseWriter, r *http.Request) {
		form, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		var status int
		answer := answers[min(len(got), len(answers)-1)]
		got = append(got, string(form))
		_, _ = fmt.Sscan(answer, &status)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, answer[4:])
	})
	return url, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return got
	}
}

func invokeWithToken(t *testing.T, api, authority string, properties ...string) *componenttest.Run {
	return componenttest.New(t, web.InvokeHTTP, "HTTP URL", api).Service("Request OAuth2 Access Token Provider", OAuth2Provider,
		append([]string{"Authorization Server URL", authority, "Username", "ann", "Password", "p&ss word"}, properties...)...)
}

func wantTokens(run *componenttest.Run, tokens ...string) {
	for _, token := range tokens {
		run.Enqueue("")
		run.Drain()
		run.Next("Response").Content("Bearer " + token)
	}
}

func TestRenewal(t *testing.T) {
	url, forms := authority(t, `200 {"access_token":"a","expires_in":"60","refresh_token":"r1"}`, `200 {"access_token":"b","expires_in":0}`,
		`400 {"error":"invalid_grant"}`, `200 {"access_token":"c","expires_in":1e30}`)
	wantTokens(invokeWithToken(t, serve(t, echoAuthorization), url, "Refresh Window", "2 min", "Scope", "a b", "FORM.x", "y"), "a", "b", "c", "c")
	login, refresh := "grant_type=password&password=p%26ss+word&scope=a+b&username=ann&x=y", "grant_type=refresh_token&refresh_token=r1&scope=a+b&x=y"
	if want := []string{login, refresh, refresh, login}; !slices.Equal(forms(), want) {
		t.Errorf("got %q, want %q", forms(), want)
	}
}

func TestARefreshTokenIsReplaced(t *testing.T) {
	url, forms := authority(t, `200 {"access_token":"a","refresh_token":"r2"}`, `200 {"access_token":"b"}`)
	wantTokens(invokeWithToken(t, serve(t, echoAuthorization), url,
		"Grant Type", refreshGrant, "Refresh Token", "r1", "Client ID", "app", "Client Secret", "s", "Default Expiration Time", "0 sec"), "a", "b")
	const form = "client_id=app&client_secret=s&grant_type=refresh_token&refresh_token="
	if want := []string{form + "r1", form + "r2"}; !slices.Equal(forms(), want) {
		t.Errorf("got %q, want %q", forms(), want)
	}
}

func TestTasksShareOneFetch(t *testing.T) {
	url, forms := authority(t, `200 {"access_token":"a"}`)
	run := invokeWithToken(t, serve(t, echoAuthorization), url).Tasks(8)
	for range 50 {
		run.Enqueue("")
	}
	run.Drain()
	if responses := len(run.All("Response")); responses != 50 || len(forms()) != 1 {
		t.Errorf("%d responses took %d tokens", responses, len(forms()))
	}
}

func TestWhatIsNoTokenFailsTheRequestUnsent(t *testing.T) {
	api := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	for answer, want := range map[string]string{
		`401 {"error":"invalid_client","error_description":"p%26ss+word"}`: "401 Unauthorized (invalid_client)",
		`400 {"error":"p%26ss+word"}`:                                      "400 Bad Request",
		`200 <html>p%26ss+word`:                                            "a web page",
		`200 {"error":"bad_verification_code"}`:                            "valid access_token (bad_verification_code)",
		`200 {"access_token":"p%26ss\r\nX: y"}`:                            "valid access_token",
		`307 `:                                                             "307",
	} {
		url, forms := authority(t, answer)
		run := invokeWithToken(t, api, url)
		run.Enqueue("")
		run.Drain()
		if said := fmt.Sprint(run.Next("Failure").Reason(want).Attributes, run.Logs()); strings.Contains(said, "p%26ss") || len(forms()) != 1 {
			t.Errorf("%s: after %d requests: %s", answer, len(forms()), said)
		}
	}
}

func TestATokenGoesNowhereElse(t *testing.T) {
	url, _ := authority(t, `200 {"access_token":"t0ps3cret"}`)
	other := serve(t, echoAuthorization)
	run := invokeWithToken(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, other, http.StatusFound)
			return
		}
		w.WriteHeader(http.StatusUnauthorized)
		echoAuthorization(w, r)
	})+"/${to}", url)
	run.Enqueue("", "to", "away")
	run.Enqueue("")
	run.Drain()
	run.Next("Response").Content("")
	run.Next("No Retry").Attr("invokehttp.response.body", "Bearer ********")
}
