// Package otlp receives OpenTelemetry's protocol.
package otlp

import (
	"context"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// All lists the family's components.
var All = []*component.Type{Listen}

const attrType, attrCount = "resource.type", "resource.count"

// Listen is the processor ListenOTLP.
var Listen = component.Listener("org.apache.nifi.processors.opentelemetry.ListenOTLP",
	"Receives OpenTelemetry logs, metrics and traces, over gRPC and HTTP on one port, and writes them as JSON. The sender gets its answer once they are on disk.",
	func(s *component.Spec) component.ListenFunc {
		address := component.Prop(s, "Address", hostKind,
			"The IP address or host name to listen on. 0.0.0.0 is that of the environment variable "+listen.AddressVariable+", and without that every interface.").Default(everywhere)
		port := component.Prop(s, "Port", component.Port, "The TCP port. With 0 the system picks one, which is logged.").Default("4317")
		tls := component.Prop(s, "SSL Context Service", service.TLS, "Serves TLS with this service's key. Without it nothing is encrypted, which NiFi does not allow.").Optional()
		clientAuth := component.Prop(s, "Client Authentication", component.Choices(listen.Want, listen.Required, listen.None),
			"Whether clients present a certificate. REQUIRED needs a service that says whom to trust.").Default(listen.AuthWant)
		workers := component.Prop(s, "Worker Threads", component.PositiveInt, "How many requests are decoded at once.").Default("2")
		capacity := component.Prop(s, "Queue Capacity", component.PositiveInt, "How many requests may be in progress. Others are told to come back.").Default("1000")
		batchSize := component.Prop(s, "Batch Size", component.PositiveInt, "The most resources in one FlowFile. Requests never share a FlowFile.").Default("100")
		success := s.Relationship("success", "What was received.")
		s.Writes("mime.type", "`application/json`.")
		s.Writes(attrType, "`LOGS`, `METRICS` or `TRACES`.")
		s.Writes(attrCount, "How many resources the FlowFile has.")
		s.Tags("opentelemetry", "otel", "otlp", "grpc", "telemetry", "metrics", "traces", "logs")
		s.DefaultSchedule("25 ms")
		s.Details(details)
		s.Validate(func() error {
			if clientAuth.Get() != listen.AuthRequired { // nothing here depends on an optional certificate
				return nil
			}
			return listen.CheckClientAuth(tls.Get(), clientAuth)
		})
		listen.VerifyTLS(s, tls, clientAuth)
		return httpserver.Bind(s, func(ctx context.Context) ([]*httpserver.Port, error) {
			return httpserver.OpenOne(ctx, httpserver.Options{
				Address: listen.AddressIn(address), Port: port.Get(), TLS: tls.Get(), ClientAuth: clientAuth.Get(), Protocols: httpserver.BothProtocols,
				HeaderSize: 32 << 10, Stall: httpserver.Stall, Log: s.Log(),
			})
		}, func(run *httpserver.Run, ports []*httpserver.Port, in component.Inlet) error {
			v := &receiver{
				ctx: run.Working, in: in, log: s.Log(), success: success,
				turns: make(chan struct{}, workers.Get()), capacity: int64(capacity.Get()), batchSize: batchSize.Get(),
			}
			run.Serve(ports[0], v.handle)
			return run.Wait(httpserver.Grace)
		})
	}).In("nifi-opentelemetry-nar")

const everywhere = "0.0.0.0"

var hostKind = component.Convert(component.NonEmpty, func(host string) (string, error) {
	if host == everywhere {
		return "", nil
	}
	return host, nil
})

var details = prose.Markdown(`
    export OTEL_EXPORTER_OTLP_ENDPOINT=http://localhost:4317

It takes OTLP/gRPC, and OTLP/HTTP in protobuf or JSON at ´/v1/logs´, ´/v1/metrics´ and ´/v1/traces´, each with or without gzip. A request is stored whole or not at all.

The content is an export request in JSON, as NiFi writes it: fields at their defaults are present, 64-bit integers and enumerations are numbers, and ids are upper-case hexadecimal. Each resource gains the attributes ´client.socket.address´ and ´client.socket.port´. Fields that OTLP does not define are dropped.

| HTTP | gRPC | Cause |
| --- | --- | --- |
| 400 | INVALID_ARGUMENT | The request is malformed or cut short, or is nested more than 100 deep. The answer says how. |
| 404 | UNIMPLEMENTED | Another path or method of gRPC. |
| 408 | DEADLINE_EXCEEDED | The body stalled for 30 seconds. |
| 413 | RESOURCE_EXHAUSTED | It has over 64 MB, before or after decompression, or over 2 million messages. |
| 415 | UNIMPLEMENTED | Another media type or compression. |
| 503 | UNAVAILABLE | Back pressure, Queue Capacity or 256 MB of requests in progress, or a store that cannot write. Exporters send it again. |

Tested with the gRPC and HTTP exporters of OpenTelemetry's Python SDK, and with curl.`)
