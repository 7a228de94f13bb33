package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/component"
)

// GetFileResource makes FlowFiles of one file or URL.
var GetFileResource = component.Source(nifiPackage+"GetFileResource",
	"Makes a FlowFile of the same file or URL on every run, for tests, load or configuration.", getFileResource)

const resourceDetails = `The resource is read anew each time, and streamed. If it cannot be read in full, or the server answers with another
status than 2xx, there is an error and no FlowFile. So it is with a redirect that ends at a web page, such as one for signing in,
unless MIME Type is ` + "`text/html`" + `. A server has 30 seconds for each step, and may send 100 GB. For headers, proxies or
certificates of your own, use InvokeHTTP.

A run until idle makes one FlowFile.`

const (
	resourceTimeout = 30 * time.Second
	maxDownload     = 100 << 30
)

// resource is a file or a URL.
type resource struct {
	path   string
	target *httpclient.Target
}

var resourceKind = component.NewKind("file or URL", func(text string) (r resource, err error) {
	text = strings.TrimSpace(text)
	switch scheme, _, _ := strings.Cut(strings.ToLower(text), ":"); {
	case text == "":
		return r, errors.New("must not be empty")
	case scheme == "http" || scheme == "https":
		r.target, err = httpclient.ParseTarget(text)
		return r, err
	case scheme == "file":
		u, err := url.Parse(text)
		if err != nil {
			return r, err
		}
		text = u.Path + u.Opaque
	case strings.Contains(text, "://"):
		return r, component.NotSupported("a URL that is not http, https or file")
	}
	if r.path, err = absolute(text); err == nil {
		_, err = statRegular(r.path)
	}
	return r, err
})

func statRegular(path string) (info, error) {
	file, err := stat(path)
	if err == nil && !file.isRegular() {
		err = fmt.Errorf("%q is not a regular file", path)
	}
	return file, err
}

func getFileResource(s *component.Spec) component.SourceFunc {
	from := component.Prop(s, "File Resource", resourceKind, "The path of a file, or an http, https or file URL.")
	mimeType := component.Prop(s, "MIME Type", component.NonEmpty, "The value of mime.type.").Optional()
	attributes := component.DynamicExpr(s, "Attribute name", component.String, "Sets the attribute.").Environment()
	success := s.Relationship("success", "FlowFiles with the resource's content.")
	s.Writes("mime.type", "The value of MIME Type, if that is set.")
	s.Tags("file", "generate", "load", "test", "url")
	s.Details(resourceDetails)
	s.DefaultSchedule("1 min")
	s.Endless(nil)
	s.Validate(func() error { return attrname.Check(attributes) })

	var wire *httpclient.Wire
	s.OnStart(func(context.Context) error {
		wire = httpclient.NewWire(httpclient.Options{Connect: resourceTimeout, Read: resourceTimeout, Write: resourceTimeout})
		return nil
	})
	s.OnStop(func() error {
		wire.CloseIdleConnections()
		return nil
	})
	return func(ctx context.Context, out component.Emitter) error {
		return out.Emit(success, func(f component.FlowFile) error {
			for _, attribute := range attributes.All() {
				value, err := attribute.Value.Eval(nil)
				if err != nil {
					return err
				}
				f.Set(attribute.Name, value)
			}
			if mimeType.IsSet() {
				f.Set("mime.type", mimeType.Get())
			}
			if target := from.Get().target; target != nil {
				if err := download(ctx, wire, target, isPage(mimeType.Get()), f); err != nil {
					return fmt.Errorf("%s: %w", httpclient.Endpoint(target.URL), err)
				}
				return nil
			}
			file, err := statRegular(from.Get().path)
			if err != nil {
				return err
			}
			return readFile(f, from.Get().path, file.version, peek)
		})
	}
}

func isPage(mediaType string) bool { return strings.HasPrefix(strings.ToLower(mediaType), "text/html") }

func download(ctx context.Context, wire *httpclient.Wire, target *httpclient.Target, wantsPage bool, f component.FlowFile) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.URL.String(), nil)
	if err != nil {
		return errors.New("the URL is not valid")
	}
	response, err := (&http.Client{Transport: wire, CheckRedirect: httpclient.Redirect}).Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the URL, which may hold a token
	}
	defer response.Body.Close()
	switch redirected := response.Request.Response != nil; {
	case response.StatusCode/100 != 2:
		return httpclient.StatusError(response.StatusCode)
	case redirected && !wantsPage && isPage(response.Header.Get("Content-Type")):
		return errors.New("it redirects to a web page, such as one for signing in; set MIME Type to text/html if that is wanted")
	}
	n, err := f.Write().ReadFrom(io.LimitReader(response.Body, maxDownload+1))
	if n > maxDownload {
		return fmt.Errorf("it is longer than the limit of %d GB", maxDownload>>30)
	}
	return err
}
