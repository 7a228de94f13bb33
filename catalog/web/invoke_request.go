package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/httpclient"
)

var bodyMethods = []string{http.MethodPatch, http.MethodPost, http.MethodPut}

// unsentAttributes never become headers.
var unsentAttributes = []string{
	attrStatusCode, attrStatusMessage, attrResponseBody, attrRequestURL, attrResponseURL,
	attrTransaction, attrRemoteDN, attrExceptionClass, attrExceptionMessage, "path",
}

// newRequest builds the request for c.input, which may be nil.
func (c *call) newRequest(ctx context.Context) (*http.Request, error) {
	method, err := c.method.Eval(c.input)
	if err != nil {
		return nil, err
	}
	if c.target, err = c.url.Eval(c.input); err != nil {
		return nil, err
	}
	request := (&http.Request{Method: method, URL: c.target.URL, Header: http.Header{}}).WithContext(ctx)
	if err := c.addHeaders(request.Header); err != nil {
		return nil, err
	}
	request.Host = request.Header.Get("Host")
	if slices.Contains(bodyMethods, method) {
		err = c.addBody(request)
	}
	return request, err
}

func (c *call) addHeaders(header http.Header) error {
	for _, entry := range c.dynamic.All() {
		if strings.HasPrefix(entry.Name, formFieldPrefix) {
			continue
		}
		value, err := entry.Value.Eval(c.input)
		if err == nil {
			err = httpclient.AddHeader(header, entry.Name, value)
		}
		if err != nil {
			return err
		}
	}
	if pattern := c.headerAttributes.Get(); pattern != nil && c.input != nil {
		for name, value := range c.input.All() {
			name = strings.TrimSpace(name)
			matches, err := pattern.Matches(name)
			if matches && !slices.Contains(unsentAttributes, name) {
				err = httpclient.AddHeader(header, name, value)
			}
			if err != nil {
				return err
			}
		}
	}
	if c.date.Get() && header["Date"] == nil {
		header.Set("Date", time.Now().UTC().Format(http.TimeFormat))
	}
	agent, err := c.userAgent.Eval(c.input)
	if err != nil {
		return err
	}
	agent = cmp.Or(strings.TrimSpace(agent), header.Get("User-Agent"))
	header.Set("User-Agent", agent) // an empty one keeps net/http from sending its own
	return httpclient.CheckHeader("User-Agent", agent)
}

func (c *call) addBody(request *http.Request) error {
	contentType, err := c.contentType.Eval(c.input)
	if err != nil {
		return err
	}
	contentType = cmp.Or(strings.TrimSpace(contentType), "application/octet-stream")
	if err := httpclient.CheckHeader("Content-Type", contentType); err != nil {
		return err
	}
	body := &upload{turn: &c.turn, gzip: c.encoding.Get() == "GZIP"}
	if c.sendBody.Get() {
		body.content, body.size = c.input.Open(), c.input.Size()
	}
	formType, err := c.wrapInForm(body, contentType)
	if err != nil || formType == "" && !c.sendBody.Get() {
		return err
	}
	request.Header.Set("Content-Type", cmp.Or(formType, contentType))
	if body.gzip {
		request.Header.Set("Content-Encoding", "gzip")
	}
	if request.ContentLength = body.length(); body.gzip || c.chunked.Get() {
		request.ContentLength = -1
	}
	if request.ContentLength != 0 {
		c.upload, request.Body = body, body.open()
		request.GetBody = func() (io.ReadCloser, error) { return body.open(), nil }
	}
	return nil
}

// formEscapes are those that browsers use in the name of a field or a file.
var formEscapes = strings.NewReplacer("\n", "%0A", "\r", "%0D", `"`, "%22")

// wrapInForm puts a multipart form around the content, if there is to be one,
// and returns its media type.
func (c *call) wrapInForm(body *upload, contentType string) (string, error) {
	name, err := c.formName.Eval(c.input)
	if err != nil || name == "" && len(c.fields) == 0 {
		return "", err
	}
	var text bytes.Buffer
	form := multipart.NewWriter(&text)
	// The writer fails only if its buffer does.
	begin := func(name, more string, header textproto.MIMEHeader) {
		header.Set("Content-Disposition", `form-data; name="`+formEscapes.Replace(name)+`"`+more)
		_, _ = form.CreatePart(header)
	}
	for _, field := range c.fields {
		value, err := field.Value.Eval(c.input)
		if err != nil {
			return "", err
		}
		begin(strings.TrimPrefix(field.Name, formFieldPrefix), "", textproto.MIMEHeader{})
		text.WriteString(value)
	}
	if c.sendBody.Get() {
		filename := ""
		if c.sendFilename.Get() {
			filename = `; filename="` + formEscapes.Replace(c.input.Get("filename")) + `"`
		}
		begin(name, filename, textproto.MIMEHeader{"Content-Type": {contentType}})
	}
	split := text.Len()
	err = form.Close()
	body.before, body.after = text.Bytes()[:split], text.Bytes()[split:]
	return form.FormDataContentType(), err
}
