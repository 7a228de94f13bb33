package web

import (
	"io"
	"net/http"
	"strings"

	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/component"
)

func packageVersion(contentType string) (flowfilev3.Version, bool) {
	name := httpserver.MediaType(contentType)
	if name == "application/flowfile" {
		return flowfilev3.V1, true
	}
	return flowfilev3.VersionOf(name)
}

func (p *post) readPackage(s component.Session, body io.Reader, version flowfilev3.Version) error {
	const what = "the body cannot be unpacked"
	reader := flowfilev3.NewReader(body, version)
	for count := 0; ; count++ {
		header, err := reader.Next()
		switch ended := err == io.EOF; { //nolint:errorlint // a wrapped EOF means that the package is cut short
		case ended && count == 0:
			return httpserver.Refusef(http.StatusBadRequest, "the package is empty")
		case ended:
			return nil
		case err != nil:
			return httpserver.Malformed(what, err)
		}
		f := s.Create()
		p.name(f)
		uuid := ""
		for _, attribute := range header.Attributes {
			if attribute.Name == "uuid" {
				uuid = attribute.Value
			} else if attribute.Name != "filename" || strings.TrimSpace(attribute.Value) != "" {
				f.Set(attribute.Name, attribute.Value)
			}
		}
		p.content = httpserver.Checked{Source: reader, What: what, Limit: p.body.Limit}
		if _, err := f.Write().ReadFrom(&p.content); err != nil {
			return err
		}
		if err := p.send(s, f, uuid); err != nil {
			return err
		}
	}
}

func (p *post) readForm(s component.Session, body io.Reader) error {
	parts, err := httpserver.ReadForm(s, p.request, body, httpserver.FormLimits{Size: p.body.Limit, Buffer: p.formBuffer.Get(), Parts: p.limits.parts})
	if err != nil {
		return err
	}
	for _, f := range parts {
		if err := p.send(s, f, ""); err != nil {
			return err
		}
	}
	return nil
}
