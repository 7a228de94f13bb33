// Package server puts a node on the network: it listens, secures the transport, serves
// the API behind a login, and shuts down in order. docs/server.md is its manual.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"time"

	"runnel.example/runnel/internal/api/access"
	"runnel.example/runnel/internal/auth"
	"runnel.example/runnel/internal/node"
)

// DefaultListen is the address of a server that is given none.
const DefaultListen = "127.0.0.1:8080"

const (
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	defaultStall   = 30 * time.Second
	maxHeaderBytes = 64 << 10
	// maxConnections keeps callers from taking the file descriptors that the store needs.
	maxConnections = 4096
	// grace is how long calls in progress get to finish at shutdown.
	grace = 5 * time.Second
)

// Options set up a [Server].
type Options struct {
	Node node.Options
	// Auth needs neither its store nor its log.
	Auth auth.Options
	// MetricsToken, if set, lets a scraper read metrics without signing in.
	MetricsToken auth.TokenFile
	// TLS asks for it on loopback too. CertFile and KeyFile are PEM, and imply it.
	TLS               bool
	CertFile, KeyFile string
	// PublicURL is how callers reach the server, if not by its own address.
	PublicURL string
	// Proxies are believed about whom they forward. With a PublicURL, the default is loopback.
	Proxies []netip.Prefix
	// Canvas is the built files of the canvas, or nil.
	Canvas fs.FS
	// Stall is how long a client may hold up a request's body or a reply.
	Stall time.Duration
}

// Server is a node and its API.
type Server struct {
	Node *node.Node
	Auth *auth.Local
	// Certificate is the file of the certificate that the server made for itself, if it did.
	Certificate string

	listener net.Listener
	site     *site
	http     *http.Server
	// stopping ends when shutdown begins.
	stopping context.Context
	stop     context.CancelFunc
}

// Open opens the node, which resumes its flow, and gets ready to serve on a TCP listener.
// It closes the listener if it fails.
func Open(listener net.Listener, opts Options) (*Server, error) {
	s := &Server{listener: listener}
	s.stopping, s.stop = context.WithCancel(context.Background())
	if err := s.open(opts); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) open(opts Options) (err error) {
	log := cmp.Or(opts.Node.Log, slog.New(slog.DiscardHandler))
	// All that can be refused without the data folder is, before the flow moves any data.
	if s.site, err = newSite(s.listener.Addr(), opts, log); err != nil {
		return err
	}
	if err := opts.Auth.Admin.Check(); err != nil {
		return err
	}
	if err := opts.MetricsToken.Check(); err != nil {
		return fmt.Errorf("the token for metrics: %w", err)
	}
	if opts.CertFile != "" || opts.KeyFile != "" {
		if s.site.certificate, err = givenCertificate(opts.CertFile, opts.KeyFile, log); err != nil {
			return err
		}
	}
	if s.Node, err = node.Open(opts.Node); err != nil {
		return err
	}
	if s.site.secure && s.site.certificate == nil {
		own := &ownCertificate{dir: opts.Node.Store.Dir, site: s.site, log: log}
		if err := own.open(); err != nil {
			return fmt.Errorf("the server's own certificate: %w", err)
		}
		s.site.certificate, s.Certificate = own.current, own.certFile()
	}
	s.http = &http.Server{
		ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		HTTP2:     &http.HTTP2Config{WriteByteTimeout: cmp.Or(opts.Stall, defaultStall), SendPingTimeout: idleTimeout},
		ConnState: limitConnections(maxConnections, s.site.isProxy),
		// What is left for it to log is handshakes that strangers botch.
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	if s.site.secure {
		s.http.TLSConfig = &tls.Config{
			MinVersion:     tls.VersionTLS12,
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.site.certificate(), nil },
		}
	}
	// The account comes last: a password that is made up must not be lost to a later failure.
	opts.Auth.KV, opts.Auth.Log = s.Node.KV, log
	if s.Auth, err = auth.Open(opts.Auth); err != nil {
		return err
	}
	s.Node.OnClose(s.Auth.Close)
	s.http.Handler = s.newHandler(access.Gate{Auth: s.Auth, Metrics: opts.MetricsToken}, opts.Canvas, cmp.Or(opts.Stall, defaultStall))
	return nil
}

// URL is where callers find the server, with no slash at its end.
func (s *Server) URL() string { return s.site.url() }

// Serve serves until ctx ends or the store fails, and then lets the calls in progress
// finish. If the store failed, [Server.Close] says why.
func (s *Server) Serve(ctx context.Context) (err error) {
	ended := make(chan error, 1)
	go func() {
		if s.site.secure {
			ended <- s.http.ServeTLS(s.listener, "", "")
		} else {
			ended <- s.http.Serve(s.listener)
		}
	}()
	select {
	case <-ctx.Done():
	case <-s.Node.Data.Failed():
	case err = <-ended:
	}
	s.stop()
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if s.http.Shutdown(patience) != nil {
		_ = s.http.Close() // it can fail only to close the listener again
	}
	return err
}

// Close stops the flow and frees the data folder. What was running resumes at the next start.
func (s *Server) Close() error {
	s.stop()
	_ = s.listener.Close() // Serve may have closed it
	if s.Node == nil {
		return nil
	}
	return s.Node.Close()
}
