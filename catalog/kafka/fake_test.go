//go:build !compat

package kafka_test

import (
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"runnel.example/runnel/internal/compat"
	peer "runnel.example/runnel/internal/peer/kafka"
)

// fake starts a stand-in for a cluster, on which the real broker's tests run quickly.
func fake(t *testing.T, brokers int) *peer.Cluster {
	server, err := kfake.NewCluster(kfake.NumBrokers(brokers), kfake.AllowAutoTopicCreation(), kfake.DefaultNumPartitions(1), kfake.GroupMinSessionTimeout(time.Second/2),
		kfake.EnableSASL(), kfake.Superuser("PLAIN", peer.User, peer.Password), kfake.Superuser("SCRAM-SHA-256", peer.User, peer.Password),
		kfake.ListenFn(func(network, _ string) (net.Listener, error) { return net.Listen(network, "127.0.0.1:0") }))
	must(t, err)
	t.Cleanup(server.Close)
	cluster := peer.At(int(netip.MustParseAddrPort(server.ListenAddrs()[0]).Port()))
	t.Cleanup(cluster.Close)
	return cluster
}

func TestFlowsOnAFake(t *testing.T) { compat.RunOn(t, fake(t, 1), serverTests, types...) }

func TestScenariosOnAFakeOfThreeBrokers(t *testing.T) { playScenarios(t, fake(t, 3)) }
