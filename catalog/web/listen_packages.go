package web

import (
	"io"
	"net/http"
	"strings"

	"runnel.example/runnel/component"
)

func isPackage(contentType string) bool {
	return strings.HasPrefix(mediaType(contentType), "application/flowfile")
}

func (p *post) readPackage(_ component.Session, _ io.Reader, format string) error {
	return refusef(http.StatusUnsupportedMediaType, "%s is not supported", format)
}
