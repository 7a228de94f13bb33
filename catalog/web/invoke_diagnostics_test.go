package web

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

func TestInvokeMasksSecretsThatAServerQuotes(t *testing.T) {
	const secret, mask = "hunter2hunter2", "********"
	login := []string{"Request Username", "ann", "Request Password", secret}
	padding := strings.Repeat(".", errorBodySize-len(mask))
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = io.WriteString(w, map[string]string{"/cut": padding + secret, "/": secret + " " + r.Header.Get("Authorization")}[r.URL.Path])
	})
	once(invoke(t, url+"/?p="+secret, login...), "").Next("No Retry").
		Attr(attrResponseBody, mask+" Basic "+mask).Attr(attrRequestURL, url+"/?p="+mask).Attr(attrResponseURL, url+"/?p="+mask)
	once(invoke(t, url+"/cut", login...), "").Next("No Retry").Attr(attrResponseBody, padding+mask)

	url = serveRaw(t, "HTTP/1.1 403 Not "+secret+"\r\nContent-Length: 14\r\n\r\n"+secret, true)
	run := once(invoke(t, url, login...).Set("Response Body Attribute Name", "body").Set("Response Generation Required", "true"), "")
	run.Next("No Retry").Attr(attrStatusMessage, "Not "+mask).Attr("body", secret)
	run.Next("Response").Content(secret)

	failed := once(invoke(t, serveRaw(t, secret+"\r\n\r\n", true), login...), "").Next("Failure")
	if message := failed.Attributes[attrExceptionMessage]; !strings.Contains(message, mask) || strings.Contains(message, secret) {
		t.Errorf("the message is %q", message)
	}
}

func TestInvokeWarnsOfRefusals(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(must(strconv.Atoi(r.URL.Path[1:]))) })
	for status, want := range map[string]int{"200": 0, "404": 1, "503": 1} {
		log := strings.Join(once(invoke(t, url+"/"+status), "").Logs(), "\n")
		if strings.Count(log, "WARN") != want || strings.Count(log, "status="+status) != want {
			t.Errorf("status %s logged %q", status, log)
		}
	}
}

func TestInvokeNeedsThePasswordsParameter(t *testing.T) {
	config := component.Config{
		Properties: map[string]string{"HTTP URL": "http://127.0.0.1/", "Request Username": "ann", "Request Password": "#{pw}"},
		Expressions: expression.Options{Parameters: func(string) (expression.Parameter, bool) {
			return expression.Parameter{Sensitive: true, Unset: true}, true
		}},
	}
	if _, problems := InvokeHTTP.Configure(config); !strings.Contains(fmt.Sprint(problems), `the parameter "pw" has no value`) {
		t.Errorf("got %v", problems)
	}
	delete(config.Properties, "Request Password") // some servers take a key as the user, and no password
	if _, problems := InvokeHTTP.Configure(config); len(problems) > 0 {
		t.Errorf("got %v", problems)
	}
}
