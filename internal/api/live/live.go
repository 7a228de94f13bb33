// Package live serves what NiFi lacks for work on a running flow: edits with no stop
// and start, taps on connections, previews of processors and trials of expressions.
package live

import (
	"net/http"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/record/lru"
)

type handlers struct {
	node                                  *node.Node
	taps, previews, evaluations, readings places
	// tapped has the latest samples whose records can be asked for, by their handles.
	tapped *lru.Cache[string, tapped]
}

// Register adds the routes.
func Register(r *rest.Router, n *node.Node) {
	h := &handlers{
		node: n, taps: newPlaces("taps", maxTaps), previews: newPlaces("previews", maxPreviews), evaluations: newPlaces("evaluations", maxEvaluations),
		readings: newPlaces("readings of records", maxReadings), tapped: lru.New[string, tapped](keptSamples),
	}
	r = r.Under(resource.Runnel)
	for _, route := range []*rest.Route{
		rest.Put(r, "/processors/{id}", "Configure a processor, and restart it if it runs.", h.editProcessor),
		rest.Put(r, "/controller-services/{id}", "Configure a controller service, and restart it with all that uses it.", h.editService),
		rest.Put(r, "/connections/{id}", "Configure a connection, or lead it and its queue elsewhere, while the flow runs.", h.editConnection),
		rest.Put(r, "/input-ports/{id}", "Configure an input port, and restart it if it runs.", h.editPort(flow.KindInputPort)),
		rest.Put(r, "/output-ports/{id}", "Configure an output port, and restart it if it runs.", h.editPort(flow.KindOutputPort)),
		rest.Put(r, "/process-groups/{id}", "Configure a process group, and restart what that affects.", h.editGroup),
		resource.RevisionInQuery(rest.Delete(r, "/connections/{id}", "Delete an empty connection while the flow runs.", h.deleteConnection)),
		resource.RevisionInQuery(rest.Delete(r, "/processors/{id}", "Delete a processor and its empty connections while the flow runs.", h.deleteProcessor)),
	} {
		route.Query("allowInvalid", "If true, the change is made even if it makes running components invalid, which then stand still.").
			Query("dryRun", "If true, the change is checked and not made.")
	}
	rest.Post(r, "/process-groups/{id}/connections", "Create a connection while the flow runs.", components.Connect(n)).Replies(http.StatusCreated)
	rest.Raw(r, http.MethodGet, "/connections/{id}/tap", "Stream samples of what enters a connection.", h.tap).
		Streams(wire.TapEvent{}).
		Query("rate", "The most samples a second, from 0.01 to 100. The default is 5.").
		Query("bytes", "How much of each content to send, up to 65536. The default is 1024.").
		Query("filter", "A boolean expression that a sample must meet.")
	rest.Post(r, "/previews", "Show what a processor would do with some settings and FlowFiles. It changes nothing.", h.preview)
	rest.Post(r, "/expressions/evaluations", "Evaluate an expression against a FlowFile. It changes nothing.", h.evaluate)
	rest.Get(r, "/expressions/functions", "List the functions of the Expression Language.", h.functions)
	rest.Post(r, "/records", "Read a page of the records in Avro, Parquet or Excel content.", h.records).Limit(maxRecordsRequest)
	rest.Post(r, "/records/trials", "Try a RecordPath or a query on a FlowFile's records. It changes nothing.", h.tryOnRecords)
	rest.Get(r, "/records/functions", "List the functions of RecordPath, SQL and Jolt.", h.recordFunctions)
}
