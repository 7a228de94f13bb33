package data

import (
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

func TestListAndDownload(t *testing.T) {
	r := newRig(t)
	r.same("an empty listing", r.list("Split") != nil, true)
	const page = "<script>alert(1)</script>"
	r.put("Split", page, "mime.type", "text/html", "filename", "../é\"\r\n;x.html")
	for i := range listed {
		r.put("Split", "", "filename", fmt.Sprint(i))
	}
	files := r.list("Split")
	r.same("the listing", []any{len(files), files[0].MimeType, files[0].Size, files[99].Position, files[99].Filename}, []any{listed, "text/html", len(page), 100, "98"})

	uri := strings.TrimPrefix(files[0].URI, r.URL)
	f := apitest.As[wire.FlowFileEntity](r.Do("GET", uri, nil)).FlowFile
	r.same("the details", []any{f.Attributes["uuid"], f.ContentClaimFileSize}, []any{files[0].UUID, "25 bytes"})
	r.Do("GET", r.queue("Out")+"/flowfiles/"+f.UUID, nil).Want(http.StatusNotFound)
	r.Do("GET", r.queue("Split")+"/flowfiles/x/content", nil).Want(http.StatusNotFound)
	r.Do("POST", "/nifi-api/flowfile-queues/x/listing-requests", nil).Want(http.StatusNotFound)
	r.same("no content", r.Do("GET", strings.TrimPrefix(files[1].URI, r.URL)+"/content", nil).Want(http.StatusOK).Body, "")

	whole := r.Do("GET", uri+"/content", nil).Want(http.StatusOK, page)
	kind, parameters, err := mime.ParseMediaType(whole.Header.Get("Content-Disposition"))
	r.Must(err)
	r.same("the headers", []any{
		kind, parameters["filename"], whole.Header.Get("Content-Type"), whole.Header.Get("X-Content-Type-Options"),
		strings.Contains(whole.Header.Get("Content-Security-Policy"), "sandbox"),
	}, []any{"attachment", `.._é"__;x.html`, "application/octet-stream", "nosniff", true})

	part := func(bytes string) apitest.Reply {
		request := r.Request("GET", uri+"/content", nil)
		request.Header.Set("Range", "bytes="+bytes)
		return r.Send(request)
	}
	r.same("a range", part("8-12").Want(http.StatusPartialContent).Body, "alert")
	r.Do("HEAD", uri+"/content", nil).Want(http.StatusOK)
	downloads := r.search(terms("FlowFileUUID", f.UUID, "EventType", "DOWNLOAD"))
	r.same("the downloads", []any{len(downloads), downloads[0].Details, downloads[0].FileSizeBytes}, []any{2, "Downloaded by admin (bytes=8-12)", len(page)})
	part("100-").Want(http.StatusRequestedRangeNotSatisfiable)
	part("0-1,3-4").Want(http.StatusOK, page)

	r.Restart()
	r.Do("GET", uri+"/content", nil).Want(http.StatusOK, page)
}

func TestEmptyingLeavesWhatBinsHoldAndSaysSo(t *testing.T) {
	r := newRig(t)
	r.put("Merge", "binned")
	r.set(flow.Running, "Merge")
	r.Eventually("the bin", func() bool {
		_, held := r.Node.Data.Queue(r.into("Merge")).Size()
		return held.Count == 1
	})
	r.Do("GET", strings.TrimPrefix(r.list("Merge")[0].URI, r.URL)+"/content", nil).Want(http.StatusOK, "binned")
	r.put("Split", "12")
	r.put("Out", "345")

	d := submit[wire.DropRequestEntity](r, "/nifi-api/process-groups/root/empty-all-connections-requests", nil, http.StatusAccepted).DropRequest
	r.same("the request", []any{d.Original, d.Dropped, d.Current, d.PercentCompleted, strings.Contains(d.State, "Left: 1 ")},
		[]any{"3 / 11 bytes", "2 / 5 bytes", "1 / 6 bytes", 100, true})

	r.set(flow.Enabled, "Merge")
	d = submit[wire.DropRequestEntity](r, r.queue("Merge")+"/drop-requests", nil, http.StatusAccepted).DropRequest
	r.same("once stopped", []any{d.DroppedCount, d.CurrentCount, d.State}, []any{1, 0, "Completed successfully"})

	// A mistake can be taken back.
	dropped := r.search(terms("ProcessorID", r.into("Merge"), "EventType", "DROP"))[0]
	r.same("the event", []any{dropped.ComponentType, dropped.Details}, []any{"Connection", "The queue was emptied by admin."})
	r.Do("POST", "/nifi-api/provenance-events/replays", wire.SubmitReplayRequestEntity{EventID: &dropped.EventID}).Want(http.StatusCreated)
	r.Do("GET", strings.TrimPrefix(r.list("Merge")[0].URI, r.URL)+"/content", nil).Want(http.StatusOK, "binned")
}

func TestListingAndEmptyingUnderLoad(t *testing.T) {
	r := newRig(t)
	r.Edit(func(doc *flow.Document) *flow.Document {
		in := flow.Copy(doc.Get(r.ID("In")).(*flow.Processor))
		in.Schedule, in.Properties = "0 sec", flow.Properties{"Custom Text": new("a\nb\nc\n")}
		return doc.With(in)
	})
	r.set(flow.Running, "In", "Split", "Name", "Merge", "Out")
	for range 3 {
		for _, name := range []string{"Name", "Merge"} {
			for i, f := range r.list(name) {
				if i < 2 {
					if reply := r.Do("GET", strings.TrimPrefix(f.URI, r.URL)+"/content", nil); reply.Status != http.StatusNotFound {
						r.same("a line", slices.Contains([]string{"a", "b", "c"}, reply.Want(http.StatusOK).Body), true)
					}
				}
			}
			r.same("the failure", submit[wire.DropRequestEntity](r, r.queue(name)+"/drop-requests", nil, http.StatusAccepted).DropRequest.FailureReason, "")
		}
	}
	r.set(flow.Enabled, "In", "Split", "Name", "Merge", "Out")
	d := submit[wire.DropRequestEntity](r, "/nifi-api/process-groups/root/empty-all-connections-requests", nil, http.StatusAccepted).DropRequest
	r.same("what is left", d.Current, "0 / 0 bytes")
}
