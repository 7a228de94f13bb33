package web

import (
	"net/http"
	"strings"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestListenPost(t *testing.T) {
	run := componenttest.New(t, ListenHTTP, "Listening Port", "0", "Listening Address", "127.0.0.1").Start()
	_, address, _ := strings.Cut(strings.Join(run.Logs(), "\n"), "listening address=")
	response, err := http.Post("http://"+strings.Fields(address)[0]+"/contentListener", "text/plain", strings.NewReader("hello"))
	if err != nil || response.StatusCode != 200 {
		t.Fatal(response, err)
	}
	response.Body.Close()
	run.Next("success").Content("hello").Attr(attrRemoteHost, "127.0.0.1")
}
