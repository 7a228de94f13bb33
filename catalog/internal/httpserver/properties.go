package httpserver

import (
	"errors"
	"math"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// The values of HTTP Protocols.
const (
	OnlyHTTP1     = "HTTP_1_1"
	BothProtocols = "H2_HTTP_1_1"
	OnlyHTTP2     = "H2"
)

// DeclareProtocols declares HTTP Protocols, which counts while the property tls is set.
func DeclareProtocols(s *component.Spec, tls component.Handle) *component.Property[string] {
	return component.Prop(s, "HTTP Protocols", component.Choices(
		component.Choice{Value: OnlyHTTP1, Label: "http/1.1", Doc: "HTTP/1.1 only."},
		component.Choice{Value: BothProtocols, Label: "h2 http/1.1", Doc: "HTTP/2 or HTTP/1.1, as the client prefers."},
		component.Choice{Value: OnlyHTTP2, Label: "h2", Doc: "HTTP/2 only."},
	), "The versions offered over TLS.").Default(OnlyHTTP1).When(tls)
}

// PositiveSize is a data size that fits an int on every platform.
var PositiveSize = component.Convert(component.DataSize, func(size int64) (int64, error) {
	if size < 1 {
		return 0, errors.New("must be at least 1 B")
	}
	return min(size, math.MaxInt32/2), nil
})

// PositiveDuration is a duration above zero.
var PositiveDuration = component.Convert(component.Duration, func(d time.Duration) (time.Duration, error) {
	if d <= 0 {
		return 0, errors.New("must be more than 0")
	}
	return d, nil
})

// SplitList returns what stands between commas, trimmed, unless it is blank.
func SplitList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// DeclareHeaderSize declares Request Header Maximum Size.
func DeclareHeaderSize(s *component.Spec) *component.Property[int64] {
	return component.Prop(s, "Request Header Maximum Size", PositiveSize, "Requests with more bytes of headers get 431.").Default("8 KB")
}

// DeclareForm declares Multipart Request Max Size and Multipart Read Buffer Size.
func DeclareForm(s *component.Spec) (size, buffer *component.Property[int64]) {
	size = component.Prop(s, "Multipart Request Max Size", component.DataSize, "Larger multipart/form-data requests get 413.").
		Default("1 MB").Formerly("multipart-request-max-size")
	buffer = component.Prop(s, "Multipart Read Buffer Size", component.DataSize, "The most that is read ahead of a multipart/form-data request.").
		Default("512 KB").Formerly("multipart-read-buffer-size")
	return size, buffer
}
