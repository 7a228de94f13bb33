package web

import (
	"context"
	"errors"
	"net/http"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// convertRecords rewrites a stored body. It cannot be done as the body arrives, since a
// reader may need it twice, or from its end.
func (p *post) convertRecords(f component.FlowFile) error {
	_, err := recordio.Convert(p.ctx, f, p.reader.Get(), p.writer.Get())
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return component.ErrPause
	case errors.As(err, new(*record.Malformed)):
		return httpserver.Malformed("the records are not valid", err)
	}
	// The cause is in the flow's settings or services, which are not for a sender to see.
	p.log.Error("could not convert the records of a request", "sender", p.from.host, "error", err)
	if errors.Is(err, record.ErrNoSchema) {
		return httpserver.Refusef(http.StatusInternalServerError, "the schema of the records was not found")
	}
	return httpserver.Refusef(http.StatusInternalServerError, "the records could not be converted; the server's log has the cause")
}
