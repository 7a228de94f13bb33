package web

import (
	"net/http"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestVerificationSendsNoRequestAndBindsNoPort(t *testing.T) {
	never := func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }
	plain, secure := serve(t, never), serveTLS(t, never)
	listen := func() *componenttest.Run {
		return componenttest.New(t, ListenHTTP, "Listening Port", plain[strings.LastIndexByte(plain, ':')+1:]) // it is taken
	}
	for want, steps := range map[string][]component.Step{
		"SUCCESSFUL Connected to " + strings.TrimPrefix(plain, "http://"): invoke(t, "${url}").Verify("url", plain),
		"FAILED with these attributes":                                    invoke(t, "${url}").Verify(),
		"certificate is trusted":                                          withTLS(invoke(t, secure)).Verify(),
		"FAILED TLS handshake":                                            invoke(t, secure).Verify(),
		"SKIPPED":                                                         listen().Verify(),
		"SUCCESSFUL TLS can be served":                                    withTLS(listen()).Verify(),
	} {
		if got := string(steps[0].Outcome) + " " + steps[0].Explanation; !strings.Contains(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}
