package web

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"slices"
	"strings"
	"time"
)

var bodyMethods = []string{http.MethodPatch, http.MethodPost, http.MethodPut}

// unsentAttributes never become headers.
var unsentAttributes = []string{
	attrStatusCode, attrStatusMessage, attrResponseBody, attrRequestURL, attrResponseURL,
	attrTransaction, attrRemoteDN, attrExceptionClass, attrExceptionMessage, "path",
}

// managedHeaders are those that net/http or this package look up by their usual
// spelling. All others go out as the user wrote them.
var managedHeaders = []string{
	"Accept-Encoding", "Authorization", "Cache-Control", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Cookie", "Date", "Expect",
	"Host", "If-Modified-Since", "If-None-Match", "Proxy-Authorization", "Range", "Referer", "Trailer", "Transfer-Encoding", "Upgrade", "User-Agent",
}

func isToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}

// checkHeader does not quote the value, which may be a secret.
func checkHeader(name, value string) error {
	if !isToken(name) {
		return fmt.Errorf("%q is not a valid header name", name)
	}
	if at := strings.IndexFunc(value, func(r rune) bool { return r != '\t' && (r < ' ' || r > '~') }); at >= 0 {
		return fmt.Errorf("the value of the header %q has a line break or another character that is not printable ASCII, at byte %d", name, at+1)
	}
	return nil
}

func addHeader(header http.Header, name, value string) error {
	value = strings.TrimSpace(value)
	if usual := http.CanonicalHeaderKey(name); slices.Contains(managedHeaders, usual) {
		name = usual
	}
	header[name] = append(header[name], value)
	return checkHeader(name, value)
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
	request := (&http.Request{Method: method, URL: c.target.url, Header: http.Header{}}).WithContext(ctx)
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
			err = addHeader(header, entry.Name, value)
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
				err = addHeader(header, name, value)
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
	return checkHeader("User-Agent", agent)
}

func (c *call) addBody(request *http.Request) error {
	contentType, err := c.contentType.Eval(c.input)
	if err != nil {
		return err
	}
	contentType = cmp.Or(strings.TrimSpace(contentType), "application/octet-stream")
	if err := checkHeader("Content-Type", contentType); err != nil {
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
