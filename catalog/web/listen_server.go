package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
)

// sockets are the bound ports of one ListenHTTP.
type sockets struct {
	*listenSettings
	log          *slog.Logger
	data, health net.Listener
}

func bind(ctx context.Context, settings *listenSettings, log *slog.Logger) (_ *sockets, err error) {
	s := &sockets{listenSettings: settings, log: log}
	if s.data, err = s.listen(ctx, s.port.Get(), s.clientAuth.Get()); err != nil {
		return nil, err
	}
	log.Info("listening", "address", s.data.Addr().String())
	if s.healthPort.IsSet() {
		if s.health, err = s.listen(ctx, s.healthPort.Get(), listen.AuthNone); err != nil {
			s.close()
			return nil, err
		}
		log.Info("answering health checks", "address", s.health.Addr().String())
	}
	return s, nil
}

func (s *sockets) listen(ctx context.Context, port int, clientAuth string) (net.Listener, error) {
	config, err := s.tlsConfig(clientAuth)
	if err != nil {
		return nil, fmt.Errorf("cannot serve HTTPS: %w", err)
	}
	listener, err := s.address.TCP(ctx, port)
	switch {
	case err != nil:
		return nil, err
	case config != nil:
		return newTLSListener(listener, config, s.limits.stall, s.log), nil
	case s.headers.IsSet():
		return tappedListener{listener}, nil
	}
	return listener, nil
}

func (s *sockets) tlsConfig(clientAuth string) (*tls.Config, error) {
	config, err := listen.TLSConfig(s.tls.Get(), clientAuth)
	if config == nil {
		return nil, err
	}
	config.NextProtos = map[string][]string{
		onlyHTTP1: {"http/1.1"}, bothProtocols: {"h2", "http/1.1"}, onlyHTTP2: {"h2"},
	}[s.protocols.Get()]
	return config, nil
}

func (s *sockets) close() {
	if s == nil {
		return
	}
	_ = s.data.Close() // closing twice does no harm
	if s.health != nil {
		_ = s.health.Close()
	}
}

// serve answers requests until ctx ends or a port fails, and then lets those in
// flight finish.
func (s *sockets) serve(ctx context.Context, in component.Inlet) (err error) {
	defer s.close()
	// Requests outlive ctx by the grace period.
	working, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	receiver := newReceiver(working, s.listenSettings, in, s.log)

	var (
		servers []*http.Server
		serving sync.WaitGroup
		failed  = make(chan error, 2)
	)
	start := func(listener net.Listener, handler http.HandlerFunc) {
		server := s.newServer(handler)
		servers = append(servers, server)
		serving.Go(func() { failed <- server.Serve(listener) })
	}
	start(s.data, receiver.route)
	if s.health != nil {
		start(s.health, receiver.routeHealth)
	}
	select {
	case <-ctx.Done():
	case err = <-failed:
	}

	defer time.AfterFunc(s.limits.grace, abandon).Stop()
	for _, server := range servers {
		if server.Shutdown(working) != nil {
			s.log.Warn("cut off requests that were still arriving at the stop")
			err = errors.Join(err, server.Close())
		}
	}
	serving.Wait()
	receiver.finish()
	return err
}

func (s *sockets) newServer(handler http.Handler) *http.Server {
	var protocols http.Protocols
	protocols.SetHTTP1(s.protocols.Get() != onlyHTTP2)
	protocols.SetHTTP2(s.tls.IsSet() && s.protocols.Get() != onlyHTTP1)
	return &http.Server{
		Handler:                      handler,
		Protocols:                    &protocols,
		MaxHeaderBytes:               int(s.headerSize.Get()),
		ReadTimeout:                  s.limits.stall, // a body that is being read renews it
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, senderKey{}, &sender{conn: conn})
		},
		ConnState: func(conn net.Conn, state http.ConnState) {
			if s.headers.IsSet() && (state == http.StateNew || state == http.StateIdle) {
				recordHead(conn)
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
	return &tappedConn{Conn: conn}, nil
}
