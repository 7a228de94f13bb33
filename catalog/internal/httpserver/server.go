// Package httpserver is what the components that serve HTTP have in common: ports, TLS, an
// orderly stop, bounded bodies, forms and refusals.
package httpserver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/internal/spelling"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// The usual bounds, which no property sets.
const (
	// MaxBody is the bytes of one request, before and after decompression.
	MaxBody = 100 << 30
	// MaxParts is the parts of one form.
	MaxParts = 1000
	// Stall is for a request's headers, and between the bytes of a body.
	Stall = 30 * time.Second
	// Grace is for the requests in flight at a stop.
	Grace = 30 * time.Second
)

// Options configure a [Port].
type Options struct {
	Address *listen.Address
	Port    int
	// TLS is nil for plain HTTP. ClientAuth is one of the values of package listen.
	TLS        service.TLSProvider
	ClientAuth string
	// Protocols is [OnlyHTTP1] if empty. Without TLS, a client must know that HTTP/2 is spoken.
	Protocols string
	// Spelled lets [Headers] give names as they were sent.
	Spelled    bool
	HeaderSize int64
	Stall      time.Duration
	Log        *slog.Logger
}

// Port is a bound port that is ready to serve.
type Port struct {
	net.Listener
	options Options
}

// Open binds a port.
func Open(ctx context.Context, o Options) (*Port, error) {
	config, err := listen.TLSConfig(o.TLS, o.ClientAuth)
	if err != nil {
		return nil, fmt.Errorf("cannot serve HTTPS: %w", err)
	}
	listener, err := o.Address.TCP(ctx, o.Port)
	switch {
	case err != nil:
		return nil, err
	case config != nil:
		if o.speaksHTTP2() {
			config.NextProtos = append(config.NextProtos, "h2")
		}
		if o.Protocols != OnlyHTTP2 {
			config.NextProtos = append(config.NextProtos, "http/1.1")
		}
		return &Port{newTLSListener(listener, config, o.Stall, o.Log), o}, nil
	case o.Spelled:
		return &Port{tappedListener{listener}, o}, nil
	}
	return &Port{listener, o}, nil
}

// OpenOne is [Open] for a component with a single port. It logs the address.
func OpenOne(ctx context.Context, o Options) ([]*Port, error) {
	port, err := Open(ctx, o)
	if err != nil {
		return nil, err
	}
	o.Log.Info("listening", "address", port.Addr().String())
	return []*Port{port}, nil
}

func (o Options) speaksHTTP2() bool { return o.Protocols == BothProtocols || o.Protocols == OnlyHTTP2 }

// Bind makes a listener whose ports are bound at its start, so that a taken one fails that, and
// again if serving has failed. serve ends with [Run.Wait].
func Bind(s *component.Spec, open func(context.Context) ([]*Port, error), serve func(*Run, []*Port, component.Inlet) error) component.ListenFunc {
	var ports []*Port
	release := func() {
		for _, port := range ports {
			_ = port.Close() // closing twice does no harm
		}
		ports = nil
	}
	s.OnStart(func(ctx context.Context) (err error) {
		ports, err = open(ctx)
		return err
	})
	s.OnStop(func() error {
		release()
		return nil
	})
	return func(ctx context.Context, in component.Inlet) (err error) {
		if ports == nil {
			if ports, err = open(ctx); err != nil {
				return err
			}
		}
		defer release()
		return serve(NewRun(ctx, s.Log()), ports, in)
	}
}

// Run is the serving of some ports, from a start to a stop.
type Run struct {
	// Stopping ends when no more requests are taken, and Working when the grace period has passed too.
	Stopping, Working context.Context

	stop    context.CancelCauseFunc
	abandon context.CancelFunc
	log     *slog.Logger
	servers []*http.Server
	serving sync.WaitGroup
	// handling is held for reading by every handler, since closing a server does not wait for them.
	handling sync.RWMutex
	ctx      context.Context
}

// NewRun returns a run that lasts until ctx ends.
func NewRun(ctx context.Context, log *slog.Logger) *Run {
	run := &Run{ctx: ctx, log: log}
	run.Stopping, run.stop = context.WithCancelCause(ctx)
	run.Working, run.abandon = context.WithCancel(context.WithoutCancel(ctx))
	return run
}

// Serve starts to answer the requests of a port.
func (run *Run) Serve(port *Port, handler http.HandlerFunc) {
	limit := port.options.HeaderSize
	server := newServer(port.options, func(w http.ResponseWriter, r *http.Request) {
		if !run.handling.TryRLock() {
			Refuse(w, r, run.log, component.ErrPause)
			return
		}
		defer run.handling.RUnlock()
		// The server's own limit has 4 KB of slack.
		if int64(len(r.Method)+len(r.RequestURI)+len(r.Proto)+len(r.Host)+spelling.Size(r.Header)) > limit {
			http.Error(w, fmt.Sprintf("the headers are larger than %d bytes", limit), http.StatusRequestHeaderFieldsTooLarge)
			return
		}
		handler(w, r)
	})
	run.servers = append(run.servers, server)
	run.serving.Go(func() { run.stop(server.Serve(port.Listener)) })
}

// Wait returns once the run is to end or a port has failed, and every handler has returned.
func (run *Run) Wait(grace time.Duration) (err error) {
	defer run.abandon()
	if <-run.Stopping.Done(); run.ctx.Err() == nil {
		err = context.Cause(run.Stopping)
	}
	defer time.AfterFunc(grace, run.abandon).Stop()
	for _, server := range run.servers {
		if server.Shutdown(run.Working) != nil {
			run.log.Warn("cut off requests that were still arriving at the stop")
			err = errors.Join(err, server.Close())
		}
	}
	run.serving.Wait()
	run.handling.Lock() // for good
	return err
}

func newServer(o Options, handler http.HandlerFunc) *http.Server {
	var protocols http.Protocols
	protocols.SetHTTP1(o.Protocols != OnlyHTTP2)
	protocols.SetHTTP2(o.TLS != nil && o.speaksHTTP2())
	protocols.SetUnencryptedHTTP2(o.TLS == nil && o.speaksHTTP2())
	return &http.Server{
		Handler:                      handler,
		Protocols:                    &protocols,
		MaxHeaderBytes:               int(o.HeaderSize),
		ReadTimeout:                  o.Stall, // a body that is being read renews it
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(o.Log.Handler(), slog.LevelWarn),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, peerKey{}, &peer{conn: conn})
		},
		ConnState: func(conn net.Conn, state http.ConnState) {
			if o.Spelled && (state == http.StateNew || state == http.StateIdle) {
				spelling.Record(conn)
			}
		},
	}
}

// tappedListener lets the header names of its connections be recorded.
type tappedListener struct{ net.Listener }

func (l tappedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return spelling.Tap(conn), nil
}
