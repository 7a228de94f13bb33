package socket

import (
	"io"
	"net"
	"runtime"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func sender(t *testing.T, put *component.Type, address string, properties ...string) *componenttest.Run {
	return componenttest.New(t, put, append([]string{"Hostname", "127.0.0.1", "Port", portOf(address)}, properties...)...)
}

// receiver gives what read makes of each connection, once that is closed.
func receiver(t *testing.T, read func(net.Conn) []byte) (address string, received <-chan string) {
	listener, results := must(net.Listen("tcp", "127.0.0.1:0")), make(chan string, 10)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			data := read(conn)
			conn.Close()
			results <- string(data)
		}
	}()
	return listener.Addr().String(), results
}

func toTheEnd(conn net.Conn) []byte {
	data, _ := io.ReadAll(conn)
	return data
}

func expect(t *testing.T, received <-chan string, want string) {
	t.Helper()
	if got := <-received; got != want {
		t.Errorf("received %.40q (%d bytes), want %.40q (%d)", got, len(got), want, len(want))
	}
}

func needLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells the state of a socket")
	}
}

func TestAConnectionThatTheReceiverClosedIsReplaced(t *testing.T) {
	needLinux(t)
	address, received := receiver(t, func(conn net.Conn) []byte { return must(io.ReadAll(io.LimitReader(conn, 3))) })
	run := sender(t, PutTCP, address)
	for _, content := range []string{"one", "two", "six"} {
		run.Enqueue(content)
		run.Drain()
		run.Next("success").Content(content)
		expect(t, received, content)
	}
}

func TestWhatOnlyTheLocalBufferTookIsNoSuccess(t *testing.T) {
	needLinux(t)
	deaf := must(net.Listen("tcp", "127.0.0.1:0"))
	defer deaf.Close()
	run := sender(t, PutTCP, deaf.Addr().String(), "Timeout", "200 ms", "Max Size of Socket Send Buffer", "0 B")
	run.Enqueue(strings.Repeat("x", 1<<20))
	run.Drain()
	run.Next("failure").Reason("timeout")

	conn := must(deaf.Accept())
	defer conn.Close()
	if _, err := io.ReadAll(conn); err == nil {
		t.Error("the receiver saw an orderly end to part of a FlowFile")
	}
}

func TestConnectionPerFlowFileAndIdleExpiration(t *testing.T) {
	address, received := receiver(t, toTheEnd)
	run := sender(t, PutTCP, address, "Connection Per FlowFile", "true")
	for _, content := range []string{"one", "", "two"} {
		run.Enqueue(content)
	}
	run.Drain()
	for _, content := range []string{"one", "", "two"} {
		expect(t, received, content)
	}

	run = sender(t, PutSyslog, address, "Protocol", "TCP", "Idle Connection Expiration", "10 ms", "Character Set", "ISO-8859-1",
		"Message Priority", "0", "Message Version", "${none}", "Message Timestamp", "-", "Message Hostname", "${host}", "Message Body", "${body}")
	run.Enqueue("", "host", "a", "body", "é")
	run.Enqueue("", "host", "a", "body", "€")
	run.Enqueue("", "host", "a su:", "body", "b")
	run.Drain()
	expect(t, received, "<0>- a \xe9\n")
	run.Next("invalid").Reason("cannot hold")
	run.Next("invalid").Reason("more than a timestamp and a host name")
}

func TestNoRecordOfAMalformedFlowFileIsSent(t *testing.T) {
	address, received := receiver(t, toTheEnd)
	run := sender(t, PutTCP, address, "Transmission Strategy", byRecord).
		Service("Record Reader", csv.CSVReader, "Schema Access Strategy", "csv-header-derived").Service("Record Writer", csv.CSVRecordSetWriter)
	large := "id\n" + strings.Repeat(strings.Repeat("x", 999)+"\n", 5000)
	run.Enqueue(large + `"open`)
	run.Enqueue(large)
	run.Drain()
	run.Next("failure").Content(large + `"open`)
	run.Next("success").Attr(attrTransmitted, "5000")
	run.Stop()
	expect(t, received, large)
}

func TestARefusedDatagramIsNoSuccess(t *testing.T) {
	needLinux(t)
	// A socket that is connected to itself holds the port, and refuses everyone else.
	probe := must(net.ListenPacket("udp", "127.0.0.1:0"))
	address := probe.LocalAddr().(*net.UDPAddr)
	probe.Close()
	defer must(net.DialUDP("udp", address, address)).Close()
	run := sender(t, PutUDP, address.String())
	run.Enqueue("one")
	run.Drain()
	run.Next("failure").Reason("refused")
}

func TestTLSNamesTheSenderAndRefusesOneWithoutACertificate(t *testing.T) {
	server := withTLS(componenttest.New(t, ListenTCP, "Port", "0"), "ec")
	address := listening(server)

	stranger := withTLS(sender(t, PutTCP, address), "")
	stranger.Enqueue("stranger\n")
	stranger.Drain()
	stranger.Next("failure").Reason("TLS handshake failed")

	friend := withTLS(sender(t, PutTCP, address), "rsa")
	if steps := friend.Verify(); steps[len(steps)-1].Outcome != component.Successful {
		t.Errorf("verification: %v", steps)
	}
	friend.Enqueue("friend\n")
	friend.Drain()
	friend.Next("success")
	got := awaitOutputs(t, server, "success", 1)[0].Content("friend")
	if subject := got.Attributes["client.certificate.subject.dn"]; !strings.Contains(subject, "CN=rsa") {
		t.Errorf("the subject is %q", subject)
	}
}
