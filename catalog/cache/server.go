package cache

import (
	"context"
	"errors"
	"math"
	"net"
	"os"

	"runnel.example/runnel/catalog/cache/internal/table"
	"runnel.example/runnel/catalog/cache/internal/wire"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// MapCacheServer keeps values by key for its clients.
var MapCacheServer = component.Service(distributed+"server.map.MapCacheServer",
	"Keeps values by key for MapCacheClientService, here or in NiFi.",
	func(s *component.Spec) *server { return declareServer(s, false) },
).Formerly(distributed + "server.map.DistributedMapCacheServer").In(servicesNAR)

// SetCacheServer keeps a set for its clients.
var SetCacheServer = component.Service(distributed+"server.SetCacheServer",
	"Keeps a set of values for SetCacheClientService, here or in NiFi.",
	func(s *component.Spec) *server { return declareServer(s, true) },
).Formerly(distributed + "server.DistributedSetCacheServer").In(servicesNAR)

const leastFrequent, leastRecent, firstIn = "Least Frequently Used", "Least Recently Used", "First In, First Out"

var evictions = map[string]table.Eviction{leastFrequent: table.LeastFrequentlyUsed, leastRecent: table.LeastRecentlyUsed, firstIn: table.FirstInFirstOut}

// directory is made at the start, so it need not exist.
var directory = component.NewKind("directory", func(path string) (string, error) {
	if info, err := os.Stat(path); path == "" || err == nil && !info.IsDir() {
		return "", errors.New("must name a directory")
	}
	return path, nil
})

type server struct {
	spec  *component.Spec
	isSet bool

	port, maxEntries *component.Property[int]
	address          *listen.Address
	eviction, dir    *component.Property[string]
	tls              *component.Property[service.TLSProvider]
	maxRead          *component.Property[int64]

	stop func() error
}

func declareServer(s *component.Spec, isSet bool) *server {
	s.Tags("cache", "server", "distributed", "shared")
	s.Details("Without an SSL Context Service, whoever can reach the port can read and change every entry. " +
		"If only this machine needs it, set the Listening Address to `127.0.0.1`.\n\n" +
		"All entries are in memory, which can take Maximum Cache Entries times twice the Maximum Read Size. " +
		"With a Persistence Directory, a change is synced before any client hears of it. " +
		"At most 10,000 connections are served at once, and one that stalls for 30 seconds within a request is closed.\n\n" +
		"See [Caches](../caches.md) and the [file format](../formats/cache.md). Tested with the clients of NiFi 2.11.")
	v := &server{spec: s, isSet: isSet, stop: func() error { return nil }}
	v.port = component.Prop(s, "Port", component.Port, "The TCP port. With 0 the system picks one, which is logged.").Default(defaultPort)
	v.maxEntries = component.Prop(s, "Maximum Cache Entries", component.PositiveInt, "Beyond this many, each new entry evicts another. The first eviction is logged as a warning.").Default("10000")
	v.eviction = component.Prop(s, "Eviction Strategy", component.Choices(
		component.Choice{Value: leastFrequent, Doc: "The entry that was read least often since it was stored, and of those the oldest."},
		component.Choice{Value: leastRecent, Doc: "The entry that has gone longest without being read or stored."},
		component.Choice{Value: firstIn, Doc: "The entry that was stored first."},
	), "Which entry makes room for a new one.").Default(leastFrequent)
	v.dir = component.Prop(s, "Persistence Directory", directory, "Where the entries are saved, for this server alone. It is made if need be. If unset, a stop forgets them.").Optional()
	v.tls = component.Prop(s, "SSL Context Service", service.TLS, "Serves TLS with this service's key. Every client then needs a certificate that it trusts.").Optional()
	v.maxRead = component.Prop(s, "Maximum Read Size", component.DataSize, "The largest key or value. A client that sends a larger one is disconnected.").
		Default("1 MB").Optional().Formerly("maximum-read-size")
	v.address = listen.DeclareAddress(s)
	s.Validate(func() error {
		if !v.tls.IsSet() {
			return nil
		}
		if err := listen.CheckTrust(v.tls.Get(), listen.AuthRequired); err != nil {
			return v.tls.Invalidf("%v", err)
		}
		return nil
	})
	s.OnStart(v.start)
	s.OnStop(func() error { return v.stop() })
	return v
}

func (v *server) start(ctx context.Context) error {
	config, err := listen.TLSConfig(v.tls.Get(), listen.AuthRequired)
	if err != nil {
		return err
	}
	// The port is taken first, so that clients wait instead of being refused while a large file is read.
	listener, err := v.address.TCP(ctx, v.port.Get())
	if err != nil {
		return err
	}
	log := v.spec.Log()
	entries, err := table.Open(table.Options{MaxEntries: v.maxEntries.Get(), Eviction: evictions[v.eviction.Get()], Dir: v.dir.Get(), Log: log})
	if err != nil {
		listener.Close()
		return err
	}
	log.Info("listening", "address", listener.Addr().String())

	serving, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		(&wire.Server{Table: entries, IsSet: v.isSet, TLS: config, MaxRead: int(min(v.maxRead.Get(), math.MaxInt32)), Log: log}).Serve(serving, listener)
	}()
	v.stop = func() error {
		awaitClients(listener.Addr().(*net.TCPAddr).Port)
		cancel()
		<-done
		return entries.Close()
	}
	return nil
}
