package handlehttp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javaregex"
)

// Request is the processor HandleHttpRequest.
var Request = component.Listener("org.apache.nifi.processors.standard.HandleHttpRequest",
	"Runs an HTTP server, makes a FlowFile of each request, and keeps the client waiting until HandleHttpResponse answers it.",
	func(s *component.Spec) component.ListenFunc {
		c := declareRequest(s)
		describeRequest(s)
		return httpserver.Bind(s, func(ctx context.Context) ([]*httpserver.Port, error) {
			return httpserver.OpenOne(ctx, httpserver.Options{
				Address: listen.AddressIn(c.host), Port: c.port.Get(), TLS: c.tls.Get(), ClientAuth: c.clientAuth.Get(), Protocols: c.protocols.Get(),
				Spelled: true, HeaderSize: c.headerSize.Get(), Stall: httpserver.Stall, Log: s.Log(),
			})
		}, func(run *httpserver.Run, ports []*httpserver.Port, in component.Inlet) error {
			run.Serve(ports[0], newHandler(c, run, in, s.Log()).handle)
			return run.Wait(httpserver.Grace)
		})
	})

type settings struct {
	host, protocols, clientAuth      *component.Property[string]
	port, threads, queue             *component.Property[int]
	tls                              *component.Property[service.TLSProvider]
	contexts                         *component.Property[*contextMap]
	paths                            *component.Property[*javaregex.Regexp]
	charset                          *component.Property[encoding.Encoding]
	allows                           []*component.Property[bool] // by usualMethods
	moreMethods, parameters          *component.Property[[]string]
	headerSize, formSize, formBuffer *component.Property[int64]
	success                          *component.Relationship
}

var usualMethods = []string{"GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS"}

var nameList = component.Convert(component.NonEmpty, func(text string) ([]string, error) { return httpserver.SplitList(text), nil })

var methodList = component.Convert(nameList, func(names []string) ([]string, error) {
	for i, name := range names {
		if !httpclient.IsToken(name) {
			return nil, fmt.Errorf("%q is not a method; put commas between methods", name)
		}
		names[i] = strings.ToUpper(name)
	}
	return names, nil
})

var clientAuthKind = component.Convert(component.Choices(
	component.Choice{Value: "No Authentication", Doc: listen.None.Doc},
	component.Choice{Value: "Want Authentication", Doc: listen.Want.Doc},
	component.Choice{Value: "Need Authentication", Doc: listen.Required.Doc},
), func(choice string) (string, error) {
	return map[string]string{"No Authentication": listen.AuthNone, "Want Authentication": listen.AuthWant, "Need Authentication": listen.AuthRequired}[choice], nil
})

func declareRequest(s *component.Spec) *settings {
	var c settings
	c.port = component.Prop(s, "Listening Port", component.Port, "The TCP port. With 0 the system picks one, which is logged.").Default("80").Environment()
	c.host = component.Prop(s, "Hostname", component.NonEmpty,
		"The IP address or host name to listen on. If unset, that of the environment variable "+listen.AddressVariable+", and without that every interface.").Optional()
	c.tls = component.Prop(s, "SSL Context Service", service.TLS, "Serves HTTPS with this service's key.").Optional()
	c.protocols = httpserver.DeclareProtocols(s, c.tls)
	c.contexts = declareContextMap(s)
	c.paths = component.Prop(s, "Allowed Paths", component.Regex, "A request whose whole path, once decoded, does not match gets 404.").Optional()
	c.charset = component.Prop(s, "Default URL Character Set", component.Charset, "What `%XX` in a query or a form stands for, unless the Content-Type names a character set.").Default("UTF-8")
	for _, method := range usualMethods {
		usual := method != "HEAD" && method != "OPTIONS"
		c.allows = append(c.allows, component.Prop(s, "Allow "+method, component.Bool, "If false, "+method+" gets 405.").Default(fmt.Sprint(usual)))
	}
	c.threads = component.Prop(s, "Maximum Threads", component.IntBetween(8, 1000), "How many requests are taken in at once. Those that wait for their answer do not count.").Default("200")
	c.headerSize = httpserver.DeclareHeaderSize(s)
	c.moreMethods = component.Prop(s, "Additional HTTP Methods", methodList, "Other methods to allow, with commas between, such as `PATCH`.").Optional()
	c.clientAuth = component.Prop(s, "Client Authentication", clientAuthKind,
		"Whether clients present a certificate. Asking for one counts only with an SSL context service, which must then say whom to trust. Needing one is not valid without that service.").Default("No Authentication")
	c.queue = component.Prop(s, "Container Queue Size", component.PositiveInt, "How many more requests may wait to be taken in. Others get 503.").Default("50").Formerly("container-queue-size")
	c.formSize, c.formBuffer = httpserver.DeclareForm(s)
	c.parameters = component.Prop(s, "Parameters to Attributes", nameList, "The parameters of the query or of a form that become `http.param.NAME`, with commas between.").
		Optional().Formerly("parameters-to-attributes")
	listen.GuardTLS(s, c.tls, c.clientAuth)
	c.success = s.Relationship("success", "The body of each request, or each part of a form.")
	return &c
}

func (c *settings) methods() (allowed []string) {
	for i, method := range usualMethods {
		if c.allows[i].Get() {
			allowed = append(allowed, method)
		}
	}
	return slices.Concat(allowed, c.moreMethods.Get())
}

func describeRequest(s *component.Spec) {
	s.Tags("http", "https", "request", "listen", "ingress", "web service", "webhook", "rest")
	for _, a := range [][2]string{
		{attrContext, "By which HandleHttpResponse finds the request. The parts of a form share it."},
		{"mime.type", "The request's Content-Type, if any."},
		{"http.character.encoding", "The character set in it, if any. For JSON the default is `UTF-8`."},
		{"http.method", "Such as `POST`."},
		{"http.protocol", "Such as `HTTP/1.1`."},
		{"http.request.url", "The URL without its query."},
		{"http.request.uri", "The path, as it was sent."},
		{"http.servlet.path", "The path, decoded."},
		{"http.context.path", "Empty."},
		{"http.dispatcher.type", "`REQUEST`."},
		{"http.query.string", "The query, decoded, if there is one."},
		{"http.query.param.*", "The last value of each parameter of the query."},
		{"http.param.*", "The first value of each of the Parameters to Attributes, from the query or else from a form."},
		{"http.headers.*", "Each header, Authorization too. Standard names are spelled like `Content-Type`, others as they were sent, and all in lower case with HTTP/2. Repeated headers are joined with commas."},
		{"http.cookie.*.value", "The value of each cookie. Beside it, `.max.age` is `-1` and `.secure` is `false`."},
		{"http.locale", "The language that the client prefers, such as `de_CH`. The default is `en_US`."},
		{"http.server.name", "The host that the client asked for."},
		{"http.server.port", "The port that the client asked for."},
		{"http.local.addr", "The server's IP address."},
		{"http.local.name", "The same."},
		{"http.remote.addr", "The client's IP address."},
		{"http.remote.host", "The same."},
		{"http.subject.dn", "The subject of the client's certificate, if it has one."},
		{"http.issuer.dn", "The issuer of that certificate."},
		{"http.certificate.sans.*.name", "Each alternative name of that certificate, numbered from 0."},
		{"http.certificate.sans.*.nameType", "Its kind, such as `dNSName` or `iPAddress`."},
	} {
		s.Writes(a[0], a[1])
	}
	httpserver.DescribeParts(s)
	s.Details(prose.Markdown(`
A request is stored whole or not at all, and its client gets no 2xx before it is on disk. In a stateless group, it gets none before the run has succeeded. The body is stored as it came, compressed or not.

A request of type ´multipart/form-data´ makes a FlowFile of each part. The first of them to reach HandleHttpResponse answers it, and the others fail there, so route one alone: ´${http.multipart.fragments.sequence.number:equals(1)}´.

These answers come from the processor itself, and make no FlowFile:

| Status | Cause |
| --- | --- |
| 400 | The body is cut short, a form or a ´%´ escape is malformed, or the path has a ´.´ or ´..´ segment. |
| 404, 405 | The path or the method is not allowed. |
| 408 | The body stalled for 30 seconds. Headers must arrive within 30 seconds too, and an idle connection is closed after as long. |
| 413 | The body is over 100 GB, a form is over its size or has more than 1,000 parts, or a parameter must be found in a form or field of over 1 MB. |
| 415 | Parameters must be decoded in a character set that is unknown. |
| 431 | The headers are too large. |
| 503 | Back pressure, too many open requests, or a store that cannot write. Send it again later. |

A stored request also gets 503 when it expires, or 2 seconds after the processor is told to stop. Its FlowFile stays in the flow, so a client that tries again makes a duplicate.

Tested with curl and Go's HTTP client.`))
}
