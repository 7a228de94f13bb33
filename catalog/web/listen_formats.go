package web

import (
	"bufio"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/component"
)

func packageVersion(contentType string) (flowfilev3.Version, bool) {
	name := mediaType(contentType)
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
			return refusef(http.StatusBadRequest, "the package is empty")
		case ended:
			return nil
		case err != nil:
			return malformed(what, err)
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
		p.content = checkedReader{source: reader, what: what, limit: p.body.limit}
		if _, err := f.Write().ReadFrom(&p.content); err != nil {
			return err
		}
		if err := p.send(s, f, uuid); err != nil {
			return err
		}
	}
}

func (p *post) readForm(s component.Session, body io.Reader, contentType string) error {
	const what = "the form is malformed"
	_, parameters, err := mime.ParseMediaType(contentType)
	if err != nil {
		return malformed(what, err)
	}
	ahead := min(p.formBuffer.Get(), p.body.limit)
	if p.request.ContentLength >= 0 {
		ahead = min(ahead, p.request.ContentLength)
	}
	// The parser takes an end amid a part's headers for the end of the form, so it
	// must meet none. The line break completes a closing boundary that has none.
	body = io.MultiReader(body, strings.NewReader("\r\n"), unclosedForm{})
	form := multipart.NewReader(bufio.NewReaderSize(body, int(ahead)), parameters["boundary"])
	var parts []component.FlowFile
	for {
		part, err := form.NextRawPart()
		if err == io.EOF { // a wrapped EOF means that the form is cut short
			break
		}
		if err != nil {
			return malformed(what, err)
		}
		if len(parts) == p.limits.parts {
			return refusef(http.StatusRequestEntityTooLarge, "the form has more than %d parts", p.limits.parts)
		}
		f := s.Create()
		if _, err := f.Write().ReadFrom(&checkedReader{source: part, what: what, limit: p.body.limit}); err != nil {
			return err
		}
		describePart(f, part)
		parts = append(parts, f)
	}
	if len(parts) == 0 {
		return refusef(http.StatusBadRequest, "the form has no parts")
	}
	for i, f := range parts {
		f.Set(attrPartNumber, strconv.Itoa(i+1))
		f.Set(attrPartCount, strconv.Itoa(len(parts)))
		if err := p.send(s, f, ""); err != nil {
			return err
		}
	}
	return nil
}

type unclosedForm struct{}

func (unclosedForm) Read([]byte) (int, error) {
	return 0, refusef(http.StatusBadRequest, "the form ends before its closing boundary")
}

func describePart(f component.FlowFile, part *multipart.Part) {
	for name, values := range part.Header {
		f.Set(attrPartHeader+name, headerText(values[0]))
	}
	f.Set(attrPartSize, strconv.FormatInt(f.Size(), 10))
	if contentType := part.Header.Get("Content-Type"); contentType != "" {
		f.Set(attrPartType, contentType)
	}
	// Part.FileName would drop the directory, and not tell an empty name from none.
	_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	if name, ok := disposition["name"]; ok {
		f.Set(attrPartName, headerText(name))
	}
	if name, ok := disposition["filename"]; ok {
		f.Set(attrPartFilename, headerText(name))
	}
}
