package web

import (
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
)

// bind returns the port for data, and then any for health checks.
func (c *listenSettings) bind(ctx context.Context) ([]*httpserver.Port, error) {
	options := httpserver.Options{
		Address: c.address, Port: c.port.Get(), TLS: c.tls.Get(), ClientAuth: c.clientAuth.Get(), Protocols: c.protocols.Get(),
		Spelled: c.headers.IsSet(), HeaderSize: c.headerSize.Get(), Stall: c.limits.stall, Log: c.log(),
	}
	data, err := httpserver.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	c.log().Info("listening", "address", data.Addr().String())
	if !c.healthPort.IsSet() {
		return []*httpserver.Port{data}, nil
	}
	options.Port, options.ClientAuth = c.healthPort.Get(), listen.AuthNone
	health, err := httpserver.Open(ctx, options)
	if err != nil {
		return nil, errors.Join(err, data.Close())
	}
	c.log().Info("answering health checks", "address", health.Addr().String())
	return []*httpserver.Port{data, health}, nil
}

func (c *listenSettings) serve(run *httpserver.Run, ports []*httpserver.Port, in component.Inlet) error {
	receiver := newReceiver(run.Working, c, in, c.log())
	defer receiver.finish()
	run.Serve(ports[0], receiver.route)
	if len(ports) > 1 {
		run.Serve(ports[1], receiver.routeHealth)
	}
	return run.Wait(c.limits.grace)
}
