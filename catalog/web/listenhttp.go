package web

import (
	"errors"
	"log/slog"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/record"
)

// ListenHTTP turns POST requests into FlowFiles.
var ListenHTTP = newListenHTTP(listenLimits{body: httpserver.MaxBody, parts: httpserver.MaxParts, holds: 1000, stall: httpserver.Stall, grace: httpserver.Grace})

// listenLimits are the bounds that no property sets.
type listenLimits struct {
	body         int64 // bytes of one request, before and after decompression
	parts, holds int
	stall        time.Duration // for a request's headers, and between the bytes of its body
	grace        time.Duration // for requests in flight at a stop
}

type listenSettings struct {
	limits listenLimits
	log    func() *slog.Logger

	address                                   *listen.Address
	basePath, protocols, clientAuth           *component.Property[string]
	port, healthPort, returnCode, maxRequests *component.Property[int]
	tls                                       *component.Property[service.TLSProvider]
	subjects, issuers, headers                *component.Property[*javaregex.Regexp]
	holdTime                                  *component.Property[time.Duration]
	headerSize, formSize, formBuffer          *component.Property[int64]
	reader                                    *component.Property[record.ReaderFactory]
	writer                                    *component.Property[record.WriterFactory]
	success                                   *component.Relationship
}

func newListenHTTP(limits listenLimits) *component.Type {
	return component.Listener("org.apache.nifi.processors.standard.ListenHTTP",
		"Runs an HTTP server and makes FlowFiles of what is posted to it. The sender gets its answer once the data is on disk.",
		func(s *component.Spec) component.ListenFunc {
			settings := declareListen(s)
			settings.limits = limits
			describeListen(s)
			settings.log = s.Log
			return httpserver.Bind(s, settings.bind, settings.serve)
		})
}

var basePath = component.NewKind("path", func(text string) (string, error) {
	switch {
	case strings.HasPrefix(text, "/") || strings.HasSuffix(text, "/"):
		return "", errors.New("must not start or end with a slash")
	case strings.ContainsAny(text, " ?#"):
		return "", errors.New(`must not hold a space, "?" or "#"`)
	}
	return text, nil
})

func declareListen(s *component.Spec) *listenSettings {
	var c listenSettings
	c.basePath = component.Prop(s, "Base Path", basePath, "The path that senders post to, without a slash at either end. If empty, any path will do.").
		Default("contentListener").Environment()
	c.port = component.Prop(s, "Listening Port", component.Port, "The TCP port. With 0 the system picks one, which is logged.").Environment()
	c.healthPort = component.Prop(s, "Listening Port for Health Check Requests", component.Port,
		"A second port that answers only the health check and never asks for a client certificate, for load balancers.").
		Optional().Environment().Formerly("health-check-port")
	c.tls = component.Prop(s, "SSL Context Service", service.TLS, "Serves HTTPS with this service's key.").Optional()
	c.protocols = httpserver.DeclareProtocols(s, c.tls)
	c.clientAuth = component.Prop(s, "Client Authentication", component.Choices(listen.Auto, listen.Want, listen.Required, listen.None),
		"Whether clients present a certificate. WANT and REQUIRED need a service that says whom to trust.").Optional().Default(listen.AuthAuto).When(c.tls).Formerly("client-authentication")
	c.subjects = component.Prop(s, "Authorized Subject DN Pattern", component.Regex,
		"A client whose certificate has a subject that does not match gets 403. Names read like `CN=alice, O=Example`. Clients without a certificate are not checked.").
		Default(".*").Formerly("Authorized DN Pattern")
	c.issuers = component.Prop(s, "Authorized Issuer DN Pattern", component.Regex, "The same check for the certificate's issuer.").
		Optional().Default(".*").Formerly("authorized-issuer-dn-pattern")
	c.holdTime = component.Prop(s, "Max Unconfirmed Flowfile Time", component.Duration,
		"How long data that a sender asked to have held waits for its confirmation before it is discarded.").Default("60 secs")
	c.headers = component.Prop(s, "HTTP Headers for Attributes", component.Regex, "Request headers whose whole name matches become attributes.").
		Optional().Formerly("HTTP Headers to receive as Attributes (Regex)")
	c.headerSize = httpserver.DeclareHeaderSize(s)
	c.returnCode = component.Prop(s, "Return Code", component.IntBetween(200, 999), "The status that tells a sender its data is stored.").Optional().Default("200")
	c.formSize, c.formBuffer = httpserver.DeclareForm(s)
	c.maxRequests = component.Prop(s, "Maximum Thread Pool Size", component.IntBetween(8, 1000), "How many posts are taken in at once. Others wait their turn.").
		Default("200").Formerly("max-thread-pool-size")
	c.reader = recordio.DeclareReader(s, "Record Reader").Optional().Formerly("record-reader")
	c.writer = recordio.DeclareWriter(s, "Record Writer").When(c.reader).Formerly("record-writer")
	c.address = listen.DeclareAddress(s)
	s.Obsolete("Max Data to Receive per Second")
	s.Validate(func() error {
		if c.healthPort.Get() != 0 && c.healthPort.Get() == c.port.Get() {
			return c.healthPort.Invalidf("must differ from %q", c.port.Name())
		}
		return nil
	})
	listen.GuardTLS(s, c.tls, c.clientAuth)
	c.success = s.Relationship("success", "What was received.")
	return &c
}

// The attributes that ListenHTTP writes.
const (
	attrRemoteHost = "restlistener.remote.source.host"
	attrRequestURI = "restlistener.request.uri"
	attrSubject    = "restlistener.remote.user.dn"
	attrIssuer     = "restlistener.remote.issuer.dn"
)

func describeListen(s *component.Spec) {
	s.Tags("http", "https", "ingest", "listen", "rest")
	s.Writes("filename", "The request's `filename` header, unless a FlowFile package names the file.")
	s.Writes(attrRemoteHost, "The sender's IP address.")
	s.Writes(attrRequestURI, "The path of the request, without its query.")
	s.Writes(attrSubject, "The subject of the client's certificate, or `none`.")
	s.Writes(attrIssuer, "The issuer of the client's certificate, or `none`.")
	httpserver.DescribeParts(s)
	s.Details(listenDetails)
}

var listenDetails = prose.Markdown(`
    curl --data-binary @report.csv -H 'filename: report.csv' http://localhost:8081/contentListener

A request is stored whole or not at all: one that is cut short or malformed makes no FlowFile. The ´uuid´ of a header or a package is kept in the RECEIVE event as ´urn:nifi:UUID´; the FlowFile gets a new one.

| Request | Result |
| --- | --- |
| ´POST /BASE´ | One FlowFile. A body with ´Content-Encoding: gzip´ or ´flowfile-gzipped: true´ is decompressed first. |
| ... of type ´multipart/form-data´ | One FlowFile for each part. |
| ... of type ´application/flowfile-v3´, ´-v2´ or ´-v1´ | The FlowFiles of the package, with their attributes. |
| ... with ´x-prefer-acknowledge-uri: true´ | The data is held, and the answer is 303 with the hold's ´Location´. |
| ´DELETE /BASE/holds/ID´ | Stores the held data. 404 means that the hold has lapsed and the data must be sent again. |
| ´HEAD /BASE´ | Lists the formats taken. |
| ´GET /BASE/healthcheck´ | ´OK´. |

| Status | Cause |
| --- | --- |
| 400 | The body is cut short or malformed, or a record in it cannot be read or written. The answer says how and where. |
| 403 | The client's certificate does not match the patterns. |
| 408 | The body stalled for 30 seconds. Headers must arrive within 30 seconds too, and an idle connection is closed after as long. |
| 413 | The body is over 100 GB, before or after decompression, or a form is over its size or has more than 1,000 parts. |
| 431 | The headers are too large. |
| 500 | The records' schema was not found, or their reader or writer failed for a reason other than the data. A bulletin has the cause. |
| 503 | Back pressure, 1,000 open holds, or a store that cannot write. Send it again later. |

With a Record Reader, the FlowFile has the body's records as the Record Writer writes them. Both services see its attributes, so a header can name the schema. The parts of a form and the FlowFiles of a package are stored as they came.

To limit the rate, set back pressure on the outgoing connection. At a stop, requests in flight get 30 seconds to finish and open holds are discarded.

Tested with curl, Go's HTTP client and InvokeHTTP.`)
