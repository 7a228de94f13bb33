package data

import (
	"cmp"
	"fmt"
	"net/http"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
)

func (h *handlers) routeContent(r *rest.Router) {
	rest.Raw(r, http.MethodGet, "/flowfile-queues/{id}/flowfiles/{uuid}/content", "Download a queued FlowFile's content", func(c *rest.Call) error {
		return h.download(c, wire.FlowFileRef{ConnectionID: c.Var("id"), UUID: c.Var("uuid")})
	}).Media("", rest.Inert)
	for _, side := range []string{input, output} {
		rest.Raw(r, http.MethodGet, "/provenance-events/{id}/content/"+side, "Download an event's "+side+" content", func(c *rest.Call) error {
			id, err := eventID(c)
			if err != nil {
				return err
			}
			return h.download(c, wire.FlowFileRef{EventID: &id, Side: side})
		}).Media("", rest.Inert)
	}
}

func (h *handlers) download(c *rest.Call, ref wire.FlowFileRef) error {
	v, err := resource.Look(h.node, c)
	if err != nil {
		return err
	}
	sample, err := Locate(c.Context(), v, ref)
	if err != nil {
		return err
	}
	stream, err := sample.Open()
	if err != nil {
		return err
	}
	defer stream.Close()
	if c.Method == http.MethodGet {
		if err := RecordDownload(c, v, sample, c.Range()); err != nil {
			return err
		}
	}
	c.Download(cmp.Or(sample.Attributes[flowfile.FilenameAttr], sample.UUID), stream)
	return nil
}

// RecordDownload returns once the event is durable, so that no content leaves without one.
// part says what was asked for, unless that is all of it.
func RecordDownload(c *rest.Call, v resource.View, s *Sample, part string) error {
	seq, err := noteDownload(c, v, s, part)
	if err != nil {
		return err
	}
	return v.Node.Data.WaitDurable(c.Context(), seq)
}

func noteDownload(c *rest.Call, v resource.View, s *Sample, part string) (seq uint64, err error) {
	const longestRange = 60
	details := "Downloaded by " + v.User
	if part != "" {
		details += fmt.Sprintf(" (%.*s)", longestRange, part)
	}
	txn := v.Node.Data.NewTxn(actor(v, s.place))
	defer txn.Close()
	return txn.Note(s.Past, journal.Event{Type: provenance.Download, URI: v.Base + c.URL.EscapedPath(), Details: details})
}
