// Package listen has what servers share: where they listen, how they check their
// clients, and a backlog for senders that get no answer.
package listen

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"

	"runnel.example/runnel/component"
)

// AddressVariable names the default of the Listening Address property.
const AddressVariable = "RUNNEL_LISTEN_ADDRESS"

// Address is the properties that say where a server listens.
type Address struct {
	host, device *component.Property[string]
}

// DeclareAddress declares Listening Address.
func DeclareAddress(s *component.Spec) *Address {
	return &Address{host: component.Prop(s, "Listening Address", component.NonEmpty,
		"The IP address or host name to listen on. If unset, that of the environment variable "+AddressVariable+", and without that every interface. NiFi lacks this property.").
		Optional().Environment()}
}

// DeclareAddressOrInterface declares Local Network Interface too.
func DeclareAddressOrInterface(s *component.Spec) *Address {
	device := component.Prop(s, "Local Network Interface", component.NonEmpty,
		"The name of an interface, such as `eth0`, in place of a Listening Address. Its first address is used, IPv4 before IPv6.").Optional().Environment()
	a := DeclareAddress(s)
	a.device = device
	s.Validate(func() error {
		if !device.IsSet() {
			return nil
		}
		if a.host.IsSet() {
			return device.Invalidf("cannot be set together with %q", a.host.Name())
		}
		if _, err := net.InterfaceByName(device.Get()); err != nil {
			return device.Invalidf("this machine has no interface %q", device.Get())
		}
		return nil
	})
	return a
}

// AddressIn is for a component that has, from NiFi, its own property for the Listening Address.
func AddressIn(host *component.Property[string]) *Address { return &Address{host: host} }

// TCP binds a port.
func (a *Address) TCP(ctx context.Context, port int) (*net.TCPListener, error) {
	address, err := a.withPort(port)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return listener.(*net.TCPListener), nil
}

// UDP binds a port.
func (a *Address) UDP(ctx context.Context, port int) (*net.UDPConn, error) {
	address, err := a.withPort(port)
	if err != nil {
		return nil, err
	}
	conn, err := new(net.ListenConfig).ListenPacket(ctx, "udp", address)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

func (a *Address) withPort(port int) (_ string, err error) {
	host := cmp.Or(a.host.Get(), os.Getenv(AddressVariable))
	if a.device != nil && a.device.IsSet() {
		host, err = addressOf(a.device.Get())
	}
	return net.JoinHostPort(host, strconv.Itoa(port)), err
}

func addressOf(name string) (string, error) {
	device, err := net.InterfaceByName(name)
	if err != nil {
		return "", err
	}
	addresses, err := device.Addrs()
	if err != nil {
		return "", err
	}
	var ips []net.IP
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok {
			ips = append(ips, network.IP)
		}
	}
	if ips == nil {
		return "", fmt.Errorf("the interface %s has no address", name)
	}
	ip := ips[max(0, slices.IndexFunc(ips, func(ip net.IP) bool { return ip.To4() != nil }))]
	if ip.To4() == nil && ip.IsLinkLocalUnicast() {
		return ip.String() + "%" + name, nil
	}
	return ip.String(), nil
}
