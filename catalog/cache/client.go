package cache

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"time"

	"runnel.example/runnel/catalog/cache/internal/wire"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

const verifyStep = "Reach the server"

// MapCacheClientService is a [service.AtomicMapCacheClient] of a [MapCacheServer].
var MapCacheClientService = component.Service(distributed+"client.MapCacheClientService",
	"Connects processors to a MapCacheServer, here or in NiFi.",
	func(s *component.Spec) service.AtomicMapCacheClient {
		s.Provides(service.MapCacheAPI, service.AtomicMapCacheAPI)
		client := new(wire.MapClient)
		configure := declareClient(s, &client.Pool)
		s.Verify(verifyStep, func(ctx context.Context, _ expression.Attributes) (string, error) {
			configure()
			defer client.Close()
			if _, _, err := client.Get(ctx, verifyStep); err != nil {
				return "", err
			}
			version, err := client.Version(ctx)
			return fmt.Sprintf("A map server answers, in version %d of the protocol.", version), err
		})
		return client
	},
).Formerly(distributed + "client.DistributedMapCacheClientService").In(servicesNAR)

// SetCacheClientService is a [service.SetCacheClient] of a [SetCacheServer].
var SetCacheClientService = component.Service(distributed+"client.SetCacheClientService",
	"Connects processors to a SetCacheServer, here or in NiFi.",
	func(s *component.Spec) service.SetCacheClient {
		s.Provides(service.SetCacheAPI)
		client := new(wire.SetClient)
		configure := declareClient(s, &client.Pool)
		s.Verify(verifyStep, func(ctx context.Context, _ expression.Attributes) (string, error) {
			configure()
			defer client.Close()
			_, err := client.Contains(ctx, verifyStep)
			return "A set server answers.", err
		})
		return client
	},
).Formerly(distributed + "client.DistributedSetCacheClientService").In(servicesNAR)

// declareClient returns what gives the pool its settings.
func declareClient(s *component.Spec, pool *wire.Pool) (configure func()) {
	s.Tags("cache", "client", "distributed", "shared")
	s.Details("It connects at first use, keeps its connections, and sends a batch of requests in one round trip. " +
		"A closed port is tried for 2 seconds, since the server may be starting too.\n\n" +
		"See [Caches](../caches.md). Tested with the servers of NiFi 2.11.")
	host := component.Prop(s, "Server Hostname", component.NonEmpty, "The server's name or IP address. With TLS, its certificate must be for that.")
	port := component.Prop(s, "Server Port", component.Port, "The server's TCP port.").Default(defaultPort)
	tls := component.Prop(s, "SSL Context Service", service.TLS, "Connects with TLS, and presents this service's certificate.").Optional()
	timeout := component.Prop(s, "Communications Timeout", component.Duration, "How long connecting may take, and how long the server may be silent.").Default("30 secs")
	s.Validate(func() error {
		if timeout.Get() < time.Millisecond {
			return timeout.Invalidf("must be at least 1 millis")
		}
		return nil
	})
	configure = func() {
		pool.Address, pool.Timeout = net.JoinHostPort(host.Get(), strconv.Itoa(port.Get())), timeout.Get()
		if tls.IsSet() {
			pool.TLS = tls.Get().ClientConfig()
			pool.TLS.ServerName = host.Get()
		}
	}
	stopped := func() {}
	s.OnStart(func(context.Context) error {
		configure()
		stopped = announceClient(port.Get())
		return nil
	})
	s.OnStop(func() error {
		pool.Close()
		stopped()
		return nil
	})
	return configure
}
