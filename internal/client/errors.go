package client

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"syscall"
)

// Refusal is a server's answer that a call has failed.
type Refusal struct {
	Status  int
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// StatusOf returns the status of a [Refusal], or 0 for any other error.
func StatusOf(err error) int {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r.Status
	}
	return 0
}

// outage is a failure that may pass by itself.
type outage struct{ error }

func (o outage) Unwrap() error { return o.error }

// IsOutage reports whether the server was out of reach, or went away.
func IsOutage(err error) bool {
	status := StatusOf(err)
	return errors.As(err, new(outage)) || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

func (c *Client) brokenOff(err error) error {
	return outage{fmt.Errorf("the reply of %s broke off: %w", c.URL, err)}
}

func (c *Client) refused(reply *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(reply.Body, maxMessage)) // the status is enough to go on
	message := strings.TrimSpace(string(body))
	switch {
	case reply.StatusCode == http.StatusUnauthorized:
		message = fmt.Sprintf("the sign-in to %s has expired or was revoked\nSign in again with 'runnel login %[1]s'.", c.URL)
	case reply.StatusCode < http.StatusBadRequest:
		message = fmt.Sprintf("%s redirects to %q, and redirects are not followed\nGive the server's own URL.", c.URL, reply.Header.Get("Location"))
	case strings.Contains(message, "HTTP request to an HTTPS server"):
		message = fmt.Sprintf("%s speaks TLS\nUse https%s.", c.URL, strings.TrimPrefix(c.URL, "http"))
	case message == "" || !strings.HasPrefix(reply.Header.Get("Content-Type"), "text/plain"):
		message = fmt.Sprintf("%s answered %s\nCheck that it is the URL of a Runnel server, and that the server is up.", c.URL, reply.Status)
	}
	return &Refusal{reply.StatusCode, message}
}

// unreached says what to do about a call that got no answer.
func (c *Client) unreached(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	advised := func(advice string) error { return fmt.Errorf("cannot reach %s: %w\n%s", c.URL, err, advice) }
	switch {
	case errors.As(err, new(x509.HostnameError)):
		return advised("Use a name that the certificate has, or give the server this one with --public-url.")
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return advised("The certificate is not trusted. If the server made its own, copy tls-cert.pem from its data folder, and run 'runnel login " + c.URL + " --ca tls-cert.pem'.")
	case errors.Is(err, http.ErrSchemeMismatch):
		return advised("On loopback a server speaks plain HTTP, unless it has --tls. Use http://.")
	case errors.Is(err, syscall.ECONNREFUSED):
		return outage{advised("Nothing listens there. Start the server with 'runnel serve', or name another with --server or 'runnel login URL'.")}
	}
	return outage{advised("Check the URL, and that the server is up.")}
}
