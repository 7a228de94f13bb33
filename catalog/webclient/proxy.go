package webclient

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// ProxyConfiguration is the service StandardProxyConfigurationService.
var ProxyConfiguration = component.Service("org.apache.nifi.proxy.StandardProxyConfigurationService",
	"Names the HTTP or SOCKS proxy that other components go through.", declareProxy).In("nifi-proxy-configuration-nar")

const direct, socks = "DIRECT", "SOCKS"

var hostName = component.Convert(component.NonEmpty, func(text string) (string, error) {
	host := strings.Trim(text, " []")
	if _, err := netip.ParseAddr(host); err != nil && (host == "" || strings.ContainsAny(host, ":/@ ")) {
		return "", errors.New("must be a name or an address, with no scheme and no port")
	}
	return host, nil
})

type proxy struct {
	kind, host, user, password *component.Property[string]
	port                       *component.Property[int]
}

func declareProxy(s *component.Spec) service.ProxyProvider {
	p := new(proxy)
	p.kind = component.Prop(s, "Proxy Type", component.OneOf(direct, "HTTP", socks), "The proxy's protocol. DIRECT is no proxy.").Default(direct).Formerly("proxy-type")
	component.Prop(s, "SOCKS Version", component.OneOf("SOCKS4", "SOCKS5"), "The version of SOCKS.").
		Default("SOCKS5").When(p.kind, socks).Formerly("socks-version").Unsupported("only SOCKS5 is spoken")
	p.host = component.Prop(s, "Proxy Server Host", hostName, "The proxy's name or address.").Optional().Environment().Formerly("proxy-server-host")
	p.port = component.Prop(s, "Proxy Server Port", component.Port, "The proxy's port.").Optional().Environment().Formerly("proxy-server-port")
	p.user = component.Prop(s, "Proxy User Name", component.NonEmpty, "The user, if the proxy asks for one.").Optional().Environment().Formerly("proxy-user-name")
	p.password = component.Prop(s, "Proxy User Password", component.NonEmpty, "That user's password.").Optional().Environment().Sensitive().Formerly("proxy-user-password")
	s.Validate(p.validate)
	s.Verify("Connect to the proxy", p.verify)
	s.Provides(service.ProxyAPI)
	s.Tags("proxy", "http", "socks")
	s.Details("The proxy resolves the names of servers. An HTTP proxy gets the password by basic authentication, and tunnels https with CONNECT.")
	return p
}

func (p *proxy) validate() (err error) {
	if p.kind.Get() == direct {
		return nil
	}
	if !p.host.IsSet() {
		err = p.host.Invalidf("is required for a proxy of type %s", p.kind.Get())
	}
	if p.port.Get() == 0 {
		err = errors.Join(err, p.port.Invalidf("is required for a proxy of type %s", p.kind.Get()))
	}
	if p.password.IsSet() && !p.user.IsSet() {
		err = errors.Join(err, p.user.Invalidf("is required with %q", p.password.Name()))
	}
	return err
}

func (p *proxy) verify(ctx context.Context, _ expression.Attributes) (string, error) {
	u := p.ProxyURL()
	if u == nil {
		return "", component.Skip("Connections are direct.")
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", u.Host)
	if err != nil {
		return "", err
	}
	return "Connected to " + u.Host + ". Nothing was sent.", conn.Close()
}

func (p *proxy) ProxyURL() *url.URL {
	if p.kind.Get() == direct {
		return nil
	}
	u := &url.URL{Scheme: "http", Host: net.JoinHostPort(p.host.Get(), strconv.Itoa(p.port.Get()))}
	if p.kind.Get() == socks {
		u.Scheme = "socks5"
	}
	if p.user.IsSet() {
		u.User = url.UserPassword(p.user.Get(), p.password.Get())
	}
	return u
}
