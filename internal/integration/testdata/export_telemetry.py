"""Exports a span and a metric to a ListenOTLP in every way that the SDK has."""

import sys

from grpc import Compression as GrpcCompression  # type: ignore[import-untyped]
from opentelemetry.exporter.otlp.proto.grpc import metric_exporter as grpc_metrics
from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as grpc_traces
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http import trace_exporter as http_traces
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader, MetricExportResult
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import SpanExporter, SpanExportResult

url = sys.argv[1]
exporters: dict[str, SpanExporter] = {
    "grpc": grpc_traces.OTLPSpanExporter(url),
    "grpc-gzip": grpc_traces.OTLPSpanExporter(url, compression=GrpcCompression.Gzip),
    "http": http_traces.OTLPSpanExporter(url + "/v1/traces"),
    "http-gzip": http_traces.OTLPSpanExporter(url + "/v1/traces", compression=Compression.Gzip),
}
tracer = TracerProvider().get_tracer("test")
for name, exporter in exporters.items():
    # gRPC compresses only what gains by it.
    span = tracer.start_span(name, attributes={"padding": "a" * 2000})
    span.end()
    assert isinstance(span, ReadableSpan)
    assert exporter.export([span]) == SpanExportResult.SUCCESS, name

reader = InMemoryMetricReader()
MeterProvider([reader]).get_meter("test").create_counter("orders").add(7)
metrics = reader.get_metrics_data()
assert metrics is not None
assert grpc_metrics.OTLPMetricExporter(url).export(metrics) == MetricExportResult.SUCCESS
