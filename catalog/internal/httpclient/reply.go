package httpclient

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// StatusError is a status other than 2xx. It quotes nothing of the server's, which may repeat credentials.
type StatusError int

func (e StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the answer is %d %s", int(e), http.StatusText(int(e))))
}

// ErrPage is a 2xx that comes from a gateway or a portal, and not from the API that was called.
var ErrPage = errors.New("the answer is a web page, such as one for signing in, and not an API's")

// Reply is the start of a response's body.
type Reply struct {
	Body []byte
	// Cut says that there was more than the limit.
	Cut bool
}

// Call makes a request to an API, with a bearer token unless tokens is nil, and reads up to limit
// bytes of the answer. It fails for all but a 2xx that is no web page. With a [StatusError], the
// reply has what came of the body.
func Call(client service.HTTPClient, request *http.Request, tokens service.TokenProvider, limit int) (Reply, error) {
	reply, err := call(client, request, tokens, limit)
	if err == nil {
		return reply, nil
	}
	if ended := request.Context().Err(); ended != nil {
		return reply, ended
	}
	return reply, fmt.Errorf("%s %.300s: %w", request.Method, Endpoint(request.URL), err)
}

func call(client service.HTTPClient, request *http.Request, tokens service.TokenProvider, limit int) (Reply, error) {
	token, err := Authorize(request, tokens)
	if err != nil {
		return Reply{}, err
	}
	response, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the wrapper quotes the query
	}
	if err != nil {
		// It may quote the server, and a timeout in it would pass for the end of the caller's context.
		return Reply{}, errors.New(component.Secrets{token}.Scrub(err.Error()))
	}
	defer response.Body.Close()
	DiscardIfRefused(response, tokens, token)
	if response.StatusCode/100 != 2 {
		const mostOfARefusal = 64 << 10
		body, _ := io.ReadAll(io.LimitReader(response.Body, mostOfARefusal)) // the status says enough
		return Reply{Body: body}, StatusError(response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if err == nil && isPage(response.Header.Get("Content-Type"), body) {
		err = ErrPage
	}
	return Reply{Body: body[:min(len(body), limit)], Cut: len(body) > limit}, err
}

// isPage does not go by the media type alone, since careless APIs call their JSON text/html.
func isPage(mediaType string, body []byte) bool {
	start := bytes.TrimLeft(body, "\uFEFF \t\r\n")
	start = bytes.ToLower(start[:min(len(start), len("<!doctype html"))])
	return bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html")) ||
		bytes.HasPrefix(start, []byte("<")) && strings.Contains(strings.ToLower(mediaType), "html")
}
