// Package client calls a Runnel server's REST API, and keeps a user's sign-ins.
package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"runnel.example/runnel/internal/secret"
)

const (
	nifi   = "/nifi-api"
	runnel = "/runnel-api"

	connectTimeout = 10 * time.Second
	// replyTimeout has room for the largest flow file, and for a search of the whole history.
	replyTimeout = 10 * time.Minute
	maxMessage   = 64 << 10
)

// Client calls one server. Text in its errors may come from that server.
type Client struct {
	// URL is as [ParseURL] returns it.
	URL string

	token secret.Value
	http  *http.Client
}

// ParseURL returns the one spelling of a server's URL. It takes the URL of an API or of the
// canvas too, and a bare host and port. It refuses plain HTTP but to loopback, since every
// call carries a password or a token.
func ParseURL(text string) (string, error) {
	bare := !strings.Contains(text, "://")
	if bare {
		text = "https://" + text
	}
	// The messages do not repeat the text, which may hold a password.
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || u.RawQuery != "":
		return "", errors.New("a server's URL must be like https://flows.example.com:8443")
	case u.User != nil:
		return "", errors.New("a server's URL must not hold a user or a password")
	}
	u.Host = strings.ToLower(u.Host)
	address, _ := netip.ParseAddr(u.Hostname())
	if loopback := address.IsLoopback() || u.Hostname() == "localhost"; loopback && bare {
		u.Scheme = "http"
	} else if !loopback && u.Scheme == "http" {
		return "", fmt.Errorf("plain HTTP would show passwords and tokens to the network; use https://%s", u.Host)
	}
	host := strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	path := strings.TrimRight(u.EscapedPath(), "/")
	for _, below := range []string{nifi, runnel, "/nifi"} {
		if base, found := strings.CutSuffix(path, below); found {
			path = base
			break
		}
	}
	return u.Scheme + "://" + host + path, nil
}

// New returns a client. If trusted is not empty, its PEM certificates take the place of the system's.
func New(server string, token secret.Value, trusted string) (*Client, error) {
	server, err := ParseURL(server)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if trusted != "" {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(trusted)) {
			return nil, errors.New("the certificates to trust are not in PEM")
		}
	}
	return &Client{URL: server, token: token, http: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSClientConfig: config, TLSHandshakeTimeout: connectTimeout, ResponseHeaderTimeout: replyTimeout,
		},
		// Following one would take credentials to a place that the user did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// send returns the reply to a call that succeeded. Its body must be closed.
func (c *Client) send(ctx context.Context, method, path, media string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", media)
	}
	if c.token.IsSet() {
		request.Header.Set("Authorization", "Bearer "+c.token.Reveal())
	}
	reply, err := c.http.Do(request)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, c.unreached(err)
	case reply.StatusCode >= http.StatusMultipleChoices:
		defer reply.Body.Close()
		return nil, c.refused(reply)
	}
	return reply, nil
}

// call sends in as JSON, unless it is nil, and reads the reply as JSON.
func call[Out any](ctx context.Context, c *Client, method, path string, in any) (out Out, err error) {
	var body []byte
	if in != nil {
		if body, err = json.Marshal(in); err != nil {
			return out, err
		}
	}
	reply, err := c.send(ctx, method, path, "application/json", body)
	if err != nil {
		return out, err
	}
	defer reply.Body.Close()
	if body, err = io.ReadAll(reply.Body); err != nil {
		return out, c.brokenOff(err)
	}
	if err := json.Unmarshal(body, &out); err != nil {
		return out, fmt.Errorf("%s does not answer as a Runnel server does: %w", c.URL, err)
	}
	return out, nil
}

func get[Out any](ctx context.Context, c *Client, path string) (Out, error) {
	return call[Out](ctx, c, http.MethodGet, path, nil)
}

func post[Out any](ctx context.Context, c *Client, path string, in any) (Out, error) {
	return call[Out](ctx, c, http.MethodPost, path, in)
}

// Poll calls look, ever less often, until that is done or fails.
func Poll(ctx context.Context, look func() (done bool, err error)) error {
	const shortest, longest = 20 * time.Millisecond, time.Second
	for pause := shortest; ; pause = min(pause*3/2, longest) {
		if done, err := look(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// await submits a request that is polled, and returns how it stood last. Then it deletes the
// request, which stops it if ctx has ended first. The reply's own URI is not used, since it may
// name another host.
func await[T any](ctx context.Context, c *Client, path string, in any, progress func(T) (id string, done bool)) (T, error) {
	// Once it is sent, its id is needed to stop it.
	last, err := post[T](context.WithoutCancel(ctx), c, path, in)
	if err != nil {
		return last, err
	}
	id, done := progress(last)
	path += "/" + url.PathEscape(id)
	if !done {
		err = Poll(ctx, func() (bool, error) {
			now, err := get[T](ctx, c, path)
			if err == nil {
				last = now
				_, done = progress(now)
			}
			return done, err
		})
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
	defer cancel()
	final, failure := call[T](ctx, c, http.MethodDelete, path, nil)
	switch {
	case done: // the server forgets it in time
		return last, nil
	case failure != nil:
		return last, fmt.Errorf("%w\nThe request could not be stopped, and may still be running on the server", err)
	}
	return final, err
}
