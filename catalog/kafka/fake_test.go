//go:build !compat

package kafka_test

import (
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"pgregory.net/rapid"

	"runnel.example/runnel/internal/compat"
	peer "runnel.example/runnel/internal/peer/kafka"
	_ "runnel.example/runnel/internal/rapidseed"
)

// fake starts a stand-in for a cluster, on which the real broker's tests run quickly.
func fake(t *testing.T, brokers int) *peer.Cluster {
	cluster, _ := endingFake(t, brokers)
	return cluster
}

func endingFake(t *testing.T, brokers int) (_ *peer.Cluster, end func()) {
	server, err := kfake.NewCluster(kfake.NumBrokers(brokers), kfake.AllowAutoTopicCreation(), kfake.DefaultNumPartitions(1), kfake.GroupMinSessionTimeout(time.Second/2),
		kfake.EnableSASL(), kfake.Superuser("PLAIN", peer.User, peer.Password), kfake.Superuser("SCRAM-SHA-256", peer.User, peer.Password),
		kfake.ListenFn(func(network, _ string) (net.Listener, error) { return net.Listen(network, "127.0.0.1:0") }))
	must(t, err)
	end = sync.OnceFunc(server.Close)
	t.Cleanup(end)
	cluster := peer.At(int(netip.MustParseAddrPort(server.ListenAddrs()[0]).Port()))
	t.Cleanup(cluster.Close)
	return cluster, end
}

func TestFlowsOnAFake(t *testing.T) { compat.RunOn(t, fake(t, 1), serverTests, types...) }

func TestScenariosOnAFakeOfThreeBrokers(t *testing.T) { playScenarios(t, fake(t, 3)) }

func TestMessagesUnderWayFailOnceTheClusterHasGone(t *testing.T) {
	for _, transactions := range []string{"true", "false"} {
		cluster, end := endingFake(t, 1)
		s := newScene(t, cluster)
		run := s.publisher("delivery.timeout.ms", "3000").Set("Transactions Enabled", transactions)
		run.Enqueue("a")
		s.want(drained(run), "a")
		end()
		run.Enqueue("b")
		s.want(drained(run))
		run.Next("failure").Content("b").Reason("connection refused")
		wantText(t, run.Logs(), "WARN cannot connect to the broker")
	}
}

func TestPiecesAreWhatLiesBetweenDemarcators(t *testing.T) {
	s := newScene(t, fake(t, 1))
	run := s.publisher("buffer.memory", "8").Set("Message Demarcator", "${between}")
	var want []string
	rapid.Check(t, func(t *rapid.T) {
		content, between := rapid.StringMatching("[ab-]{0,20}").Draw(t, "content"), rapid.StringMatching("[a-]{1,3}").Draw(t, "between")
		run.Enqueue(content, "between", between)
		for piece := range strings.SplitSeq(content, between) {
			if piece != "" {
				want = append(want, "0|NULL|"+piece)
			}
		}
	})
	run.Drain()
	run.None("failure")
	s.want(s.lines(), want...)
}
