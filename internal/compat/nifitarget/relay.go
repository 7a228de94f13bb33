package nifitarget

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/peer/nifi"
)

const loopback, loopback6, loopback6InJava = "127.0.0.1", "::1", "0:0:0:0:0:0:0:1"

// listensOnIPv6 reports whether NiFi will bind ::1, as it does for the loopback interface
// on a machine that has that address.
func listensOnIPv6(rig *flowtest.Rig) bool {
	for p := range flow.All[*flow.Processor](rig.Document) {
		if name := p.Properties["Local Network Interface"]; name != nil && *name == "lo" && rig.Network != "" {
			probe, err := net.Listen("tcp", net.JoinHostPort(loopback6, "0"))
			return err == nil && probe.Close() == nil
		}
	}
	return false
}

// relay passes what comes to a port of 127.0.0.1 on to that of ::1, until ctx ends. It holds
// data until NiFi listens, so a sender in the same flow may start first.
func relay(ctx context.Context, network, port string) error {
	if network == "udp" {
		return relayDatagrams(ctx, port)
	}
	forward := func(data io.Reader) {
		if awaitListener(ctx, network, loopback6, port) != nil {
			return
		}
		if conn, err := net.Dial(network, net.JoinHostPort(loopback6, port)); err == nil {
			defer conn.Close()
			_, _ = io.Copy(conn, data) // the test sees what is missing
		}
	}
	listener, err := net.Listen(network, net.JoinHostPort(loopback, port))
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				forward(conn)
			}()
		}
	}()
	return nil
}

func relayDatagrams(ctx context.Context, port string) error {
	in, err := net.ListenPacket("udp", net.JoinHostPort(loopback, port))
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { in.Close() })
	out, err := net.Dial("udp", net.JoinHostPort(loopback6, port))
	if err != nil {
		return err
	}
	go func() {
		defer out.Close()
		for buffer := make([]byte, 1<<16); ; {
			n, _, err := in.ReadFrom(buffer)
			if err != nil || awaitListener(ctx, "udp", loopback6, port) != nil {
				return
			}
			_, _ = out.Write(buffer[:n]) // the test sees what is missing
		}
	}()
	return nil
}

func awaitListener(ctx context.Context, network, host, port string) error {
	return nifi.Poll(ctx, "the listener", func() (bool, error) {
		if network == "udp" {
			return udpBound(host, port)
		}
		conn, err := net.Dial("tcp", net.JoinHostPort(host, port))
		return err == nil && conn.Close() == nil, nil
	})
}

// udpBound asks Linux whether a port is taken. A probe would be received as data.
func udpBound(host, port string) (bool, error) {
	number, err := strconv.Atoi(port)
	if err != nil {
		return false, err
	}
	table, _ := os.ReadFile("/proc/net/udp6") // absent without IPv6
	if host != loopback6 {
		var more []byte
		more, err = os.ReadFile("/proc/net/udp")
		table = append(table, more...)
	}
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) > 1 && strings.HasSuffix(fields[1], fmt.Sprintf(":%04X", number)) {
			return true, nil
		}
	}
	return false, err
}
