package web

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/record"
)

// ListenHTTP turns POST requests into FlowFiles.
var ListenHTTP = newListenHTTP(listenLimits{body: maxBody, parts: 1000, holds: 1000, stall: 30 * time.Second, grace: 30 * time.Second})

// listenLimits are the bounds that no property sets.
type listenLimits struct {
	body         int64 // bytes of one request, before and after decompression
	parts, holds int
	stall        time.Duration // for a request's headers, and between the bytes of its body
	grace        time.Duration // for requests in flight at a stop
}

// The values of HTTP Protocols.
const onlyHTTP1, bothProtocols, onlyHTTP2 = "HTTP_1_1", "H2_HTTP_1_1", "H2"

type listenSettings struct {
	limits listenLimits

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
			s.Verify("Check the TLS settings", settings.verify)

			var bound *sockets
			s.OnStart(func(ctx context.Context) (err error) {
				bound, err = bind(ctx, settings, s.Log())
				return err
			})
			s.OnStop(func() error {
				bound.close()
				return nil
			})
			return func(ctx context.Context, in component.Inlet) (err error) {
				if bound == nil { // an earlier call failed, and closed them
					if bound, err = bind(ctx, settings, s.Log()); err != nil {
						return err
					}
				}
				defer func() { bound = nil }()
				return bound.serve(ctx, in)
			}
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

// positiveSize is a data size that fits an int on every platform.
var positiveSize = component.Convert(component.DataSize, func(size int64) (int64, error) {
	if size < 1 {
		return 0, errors.New("must be at least 1 B")
	}
	return min(size, math.MaxInt32/2), nil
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
	c.protocols = component.Prop(s, "HTTP Protocols", component.Choices(
		component.Choice{Value: onlyHTTP1, Label: "http/1.1", Doc: "HTTP/1.1 only."},
		component.Choice{Value: bothProtocols, Label: "h2 http/1.1", Doc: "HTTP/2 or HTTP/1.1, as the client prefers."},
		component.Choice{Value: onlyHTTP2, Label: "h2", Doc: "HTTP/2 only."},
	), "The versions offered over TLS.").Default(onlyHTTP1).When(c.tls)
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
	c.headerSize = component.Prop(s, "Request Header Maximum Size", positiveSize, "Requests with more bytes of headers get 431.").Default("8 KB")
	c.returnCode = component.Prop(s, "Return Code", component.IntBetween(200, 999), "The status that tells a sender its data is stored.").Optional().Default("200")
	c.formSize = component.Prop(s, "Multipart Request Max Size", component.DataSize, "Larger multipart/form-data requests get 413.").
		Default("1 MB").Formerly("multipart-request-max-size")
	c.formBuffer = component.Prop(s, "Multipart Read Buffer Size", component.DataSize, "The most that is read ahead of a multipart/form-data request.").
		Default("512 KB").Formerly("multipart-read-buffer-size")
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
		if err := listen.CheckTrust(c.tls.Get(), c.clientAuth.Get()); err != nil {
			return c.clientAuth.Invalidf("%v", err)
		}
		return nil
	})
	c.success = s.Relationship("success", "What was received.")
	return &c
}

// The attributes that ListenHTTP writes.
const (
	attrRemoteHost = "restlistener.remote.source.host"
	attrRequestURI = "restlistener.request.uri"
	attrSubject    = "restlistener.remote.user.dn"
	attrIssuer     = "restlistener.remote.issuer.dn"

	attrPartHeader   = "http.headers.multipart."
	attrPartName     = "http.multipart.name"
	attrPartFilename = "http.multipart.filename"
	attrPartType     = "http.multipart.content.type"
	attrPartSize     = "http.multipart.size"
	attrPartNumber   = "http.multipart.fragments.sequence.number"
	attrPartCount    = "http.multipart.fragments.total.number"
)

func describeListen(s *component.Spec) {
	s.Tags("http", "https", "ingest", "listen", "rest")
	s.Writes("filename", "The request's `filename` header, unless a FlowFile package names the file.")
	s.Writes(attrRemoteHost, "The sender's IP address.")
	s.Writes(attrRequestURI, "The path of the request, without its query.")
	s.Writes(attrSubject, "The subject of the client's certificate, or `none`.")
	s.Writes(attrIssuer, "The issuer of the client's certificate, or `none`.")
	s.Writes(attrPartName, "For a part of a form: the name of its field.")
	s.Writes(attrPartFilename, "For a part of a form: the file name that the sender gave, if any.")
	s.Writes(attrPartType, "For a part of a form: its media type, if given.")
	s.Writes(attrPartSize, "For a part of a form: its size in bytes.")
	s.Writes(attrPartNumber, "For a part of a form: its place, from 1.")
	s.Writes(attrPartCount, "For a part of a form: how many parts there are.")
	s.Writes(attrPartHeader+"*", "For a part of a form: each of its headers, with its name spelled like `Content-Type`.")
	s.Details(listenDetails)
}

var listenDetails = markdown(`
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
