package socket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

// fullFlow is an inlet that never has room, and its session.
type fullFlow struct {
	component.Inlet
	address string
	stop    func()

	mu       sync.Mutex
	log      bytes.Buffer
	contents []string
	counters map[string]int64
}

func (*fullFlow) AwaitRoom(ctx context.Context) (int, error) {
	<-ctx.Done()
	return 0, ctx.Err()
}

func (in *fullFlow) Keep(_ context.Context, work func(component.Session) error) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return work(fakeSession{flow: in})
}

type fakeSession struct {
	component.Session
	flow *fullFlow
}

func (fakeSession) Create() component.FlowFile       { return new(fakeFile) }
func (s fakeSession) Count(name string, delta int64) { s.flow.counters[name] += delta }

func (s fakeSession) Transfer(f component.FlowFile, _ *component.Relationship) error {
	s.flow.contents = append(s.flow.contents, f.(*fakeFile).content.String())
	return nil
}

type fakeFile struct {
	component.FlowFile
	content bytes.Buffer
}

func (f *fakeFile) Write() component.ContentWriter { return &f.content }
func (*fakeFile) Set(string, string)               {}
func (*fakeFile) Report(component.Event)           {}

func underBackPressure(t *testing.T, listener *component.Type, properties map[string]string) *fullFlow {
	in := &fullFlow{counters: map[string]int64{}}
	instance, problems := listener.Configure(component.Config{Properties: properties, Log: slog.New(slog.NewTextHandler(&in.log, nil))})
	if problems != nil {
		t.Fatal(problems)
	}
	if err := instance.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	in.address = addressIn(in.log.String())
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- instance.Listen(ctx, in) }()
	in.stop = func() {
		cancel()
		if err := errors.Join(<-stopped, instance.Stop()); err != nil {
			t.Error(err)
		}
	}
	return in
}

func TestBackPressureStallsATCPSenderAndAStopLosesNothing(t *testing.T) {
	flow := underBackPressure(t, ListenTCP, map[string]string{"Port": "0", "Max Size of Message Queue": "10"})
	conn := must(net.Dial("tcp", flow.address))
	var sent bytes.Buffer
	for i := 0; ; i++ {
		line := fmt.Appendf(nil, "%01000d\n", i)
		_ = conn.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
		n, err := conn.Write(line)
		if sent.Write(line[:n]); errors.Is(err, os.ErrDeadlineExceeded) {
			break
		} else if err != nil || sent.Len() > listen.MaxBacklogBytes {
			t.Fatalf("not stalled after %d bytes: %v", sent.Len(), err)
		}
	}
	conn.Close()
	flow.stop()
	if got, want := strings.Join(flow.contents, "\n"), strings.TrimSuffix(sent.String(), "\n"); got != want {
		t.Errorf("stored %d bytes of %d", len(got), len(want))
	}
}

func TestEveryDatagramIsStoredOrCounted(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells what it drops")
	}
	const sent = 5000
	flow := underBackPressure(t, ListenUDP, map[string]string{"Port": "0", "Max Size of Message Queue": "10", "Max Size of Socket Buffer": "4 KB"})
	conn := must(net.Dial("udp", flow.address))
	defer conn.Close()
	for i := range sent {
		must(conn.Write([]byte(strconv.Itoa(i))))
	}
	eventually(t, "a report while it runs", func() bool {
		flow.mu.Lock()
		defer flow.mu.Unlock()
		return flow.counters[countDropped] > 0
	})
	flow.stop()
	if stored, dropped := len(flow.contents), int(flow.counters[countDropped]); stored+dropped != sent || !strings.Contains(flow.log.String(), "dropped datagrams") {
		t.Errorf("stored %d and dropped %d of %d:\n%s", stored, dropped, sent, &flow.log)
	}
}

func TestAStopTakesInWaitingConnectionsAndMarksWhatItCuts(t *testing.T) {
	run := componenttest.New(t, ListenTCP, "Port", "0")
	conn := must(net.Dial("tcp", listening(run)))
	defer conn.Close()
	must(io.WriteString(conn, "whole\nhal"))
	run.Restart()
	run.Next("success").Content("whole").NoAttr("tcp.fragment")
	run.Next("success").Content("hal").Attr("tcp.fragment", errCutShort.Error())
}

func TestAnIdleConnectionIsClosed(t *testing.T) {
	conn := must(net.Dial("tcp", listening(componenttest.New(t, ListenTCP, "Port", "0", "Idle Connection Timeout", "10 ms"))))
	defer conn.Close()
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestATakenPortFailsTheStart(t *testing.T) {
	for _, listener := range []*component.Type{ListenTCP, ListenUDP} {
		port := portOf(listening(componenttest.New(t, listener, "Port", "0")))
		if err := componenttest.New(t, listener, "Port", port).TryStart(); err == nil || !strings.Contains(err.Error(), "in use") {
			t.Errorf("%s: %v", listener.Name(), err)
		}
	}
}

func TestOnlyTheSendingHostIsHeard(t *testing.T) {
	friend, stranger := must(net.ListenPacket("udp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer friend.Close()
	defer stranger.Close()
	port := portOf(friend.LocalAddr().String())
	run := componenttest.New(t, ListenUDP, "Port", "0", "Sending Host", "127.0.0.1", "Sending Host Port", port)
	to := must(net.ResolveUDPAddr("udp", listening(run)))
	must(stranger.WriteTo([]byte("stranger"), to))
	must(friend.WriteTo([]byte("friend"), to))
	awaitOutputs(t, run, "success", 1)[0].Content("friend").Attr("udp.sender.port", port)
}

func TestBatchesMixNeitherHostsNorCertificates(t *testing.T) {
	a, b := netip.MustParseAddrPort("127.0.0.1:1"), netip.MustParseAddrPort("127.0.0.2:1")
	var got []string
	_ = inBatches([]listen.Message{
		{From: a, Data: []byte("1")},
		{From: b, Data: []byte("x")},
		{From: a, Data: []byte("s"), Client: &listen.Client{Subject: "CN=s"}},
		{From: netip.AddrPortFrom(a.Addr(), 2), Data: []byte("2")},
		{From: a, Data: []byte("3")},
		{From: b, Data: []byte("y")},
	}, 2, func(batch []listen.Message) error {
		var text []byte
		for _, m := range batch {
			text = append(text, m.Data...)
		}
		got = append(got, string(text))
		return nil
	})
	if want := []string{"12", "3", "xy", "s"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
