package sftp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"runnel.example/runnel/catalog/internal/fileserver"
	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// dialer is the properties that say how to reach a server. It is the [fileserver.Protocol].
type dialer struct {
	spec   *component.Spec
	client *fileserver.Client
	keys   hostKeys

	key, passphrase                    *component.Expression[string]
	connectTimeout, dataTimeout        *component.Property[time.Duration]
	keepAlive                          *component.Property[bool]
	proxy                              *component.Property[service.ProxyProvider]
	ciphers, keyTypes, exchanges, macs *component.Property[[]string]
}

func newDialer(s *component.Spec, details string) *dialer {
	d := &dialer{spec: s}
	d.client, d.keys.spec = &fileserver.Client{Spec: s, Protocol: d}, s
	s.Tags("sftp", "ssh", "remote", "files")
	s.Details(prose.Markdown(details, sharedDetails))
	s.Stateful("The host key of each server that was trusted at first use.", component.Local)
	return d
}

func (d *dialer) declareLogin() {
	d.client.DeclareLogin("22")
	d.key = component.Expr(d.spec, "Private Key Path", component.NewKind("file", func(path string) (string, error) {
		if _, err := os.Stat(path); err != nil && path != "" {
			return "", errors.New("names no file that exists") // the value may be a key that was pasted here
		}
		return path, nil
	}), "A file with the user's private key.").Optional()
	d.passphrase = component.Expr(d.spec, "Private Key Passphrase", component.String, "What that key is encrypted with.").Optional().Sensitive()
}

func (d *dialer) declareTimeouts() {
	d.connectTimeout = component.Prop(d.spec, "Connection Timeout", component.Duration, "The longest that connecting and signing in may take.").Default("30 sec")
	d.dataTimeout = component.Prop(d.spec, "Data Timeout", component.Duration, "The longest wait for any progress from the server.").Default("30 sec")
}

func (d *dialer) declareKeepAlive() {
	d.keepAlive = component.Prop(d.spec, "Send Keep Alive On Timeout", component.Bool,
		"Whether to send a message every 5 seconds, so that nothing on the way drops a quiet connection.").Default("true")
}

func (d *dialer) declareCompression() {
	component.Prop(d.spec, "Use Compression", component.Bool, "Whether SSH compresses what it carries.").Default("false").Unsupported("compression in SSH")
}

func (d *dialer) declareProxy() { d.proxy = httpclient.DeclareProxy(d.spec) }

func (d *dialer) declareAlgorithms() {
	const custom = "CUSTOM"
	negotiation := component.Prop(d.spec, "Algorithm Negotiation", component.Choices(
		component.Choice{Value: "DEFAULT", Doc: "The usual algorithms, and `ssh-rsa`."},
		component.Choice{Value: custom, Doc: "Those of the lists that are set, which may be old and weak ones."},
	), "Which algorithms are offered.").Default("DEFAULT")
	var names []string
	list := func(name, what string, of func(ssh.Algorithms) []string) *component.Property[[]string] {
		names = append(names, name)
		return component.Prop(d.spec, name, algorithms(of), "The "+what+" to offer, separated by commas. Those that Runnel lacks are left out.").
			Optional().Environment().When(negotiation, custom)
	}
	d.ciphers = list("Ciphers Allowed", "ciphers", func(a ssh.Algorithms) []string { return a.Ciphers })
	d.keyTypes = list("Key Algorithms Allowed", "kinds of host key", func(a ssh.Algorithms) []string { return a.HostKeys })
	d.exchanges = list("Key Exchange Algorithms Allowed", "key exchanges", func(a ssh.Algorithms) []string { return a.KeyExchanges })
	d.macs = list("Message Authentication Codes Allowed", "codes", func(a ssh.Algorithms) []string { return a.MACs })
	d.spec.Migrate(func(properties map[string]string) {
		_, chosen := properties[negotiation.Name()]
		if !chosen && slices.ContainsFunc(names, func(name string) bool { return properties[name] != "" }) {
			properties[negotiation.Name()] = custom
		}
	})
}

func algorithms(of func(ssh.Algorithms) []string) component.Kind[[]string] {
	return component.NewKind("text", func(text string) (chosen []string, err error) {
		known := slices.Concat(of(ssh.SupportedAlgorithms()), of(ssh.InsecureAlgorithms()))
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); slices.Contains(known, name) {
				chosen = append(chosen, name)
			}
		}
		if chosen == nil {
			return nil, component.NotSupported("any of these; there are %s", strings.Join(known, ", "))
		}
		return chosen, nil
	})
}

func (d *dialer) Name() string             { return "sftp" }
func (d *dialer) Sync(s component.Session) { d.keys.sync(s) }

func (d *dialer) Complete(login *fileserver.Login, f expression.Attributes) error {
	var noKey, noPassphrase error
	login.Key, noKey = d.key.Eval(f)
	login.Passphrase, noPassphrase = d.passphrase.Eval(f)
	return errors.Join(noKey, noPassphrase)
}

func (d *dialer) Dial(ctx context.Context, login fileserver.Login) (fileserver.Conn, error) {
	methods, err := authMethods(login)
	if err != nil {
		return nil, err
	}
	check, err := d.keys.checkFor(login.Address())
	if err != nil {
		return nil, err
	}
	config := &ssh.ClientConfig{
		Config: ssh.Config{Ciphers: d.ciphers.Get(), KeyExchanges: d.exchanges.Get(), MACs: d.macs.Get()},
		User:   login.User, Auth: methods, HostKeyCallback: check.verify, HostKeyAlgorithms: check.order(d.keyTypes.Get()),
	}
	timeout := cmp.Or(d.connectTimeout.Get(), math.MaxInt64)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timeout: it took more than %v", timeout))
	defer cancel()
	stream, err := httpclient.Dial(ctx, d.proxy.Get(), login.Address(), timeout)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { _ = stream.Close() })
	c, err := open(stream, login.Address(), config, cmp.Or(d.dataTimeout.Get(), math.MaxInt64))
	if !keep() || err != nil {
		_ = stream.Close() // which ends all that reads it
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if d.keepAlive.Get() {
		go c.keepAlive()
	}
	return c, nil
}

func authMethods(login fileserver.Login) (methods []ssh.AuthMethod, err error) {
	if login.Key != "" {
		signer, err := readKey(login.Key, login.Passphrase)
		if err != nil {
			return nil, fmt.Errorf("the private key %s: %w", login.Key, err)
		}
		methods = append(methods, ssh.PublicKeys(signer))
	}
	if login.Password == "" && login.Key != "" {
		return methods, nil
	}
	// Many servers ask for the password only in this second way.
	answer := func(_, _ string, questions []string, _ []bool) ([]string, error) {
		if len(questions) > 1 {
			return nil, errors.New("the server asks for more than a password")
		}
		return slices.Repeat([]string{login.Password}, len(questions)), nil
	}
	return append(methods, ssh.Password(login.Password), ssh.KeyboardInteractive(answer)), nil
}

func readKey(path, passphrase string) (ssh.Signer, error) {
	const largestKey = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, largestKey))
	if err != nil {
		return nil, err
	}
	signer, err := ssh.ParsePrivateKey(text)
	if errors.As(err, new(*ssh.PassphraseMissingError)) && passphrase != "" {
		return ssh.ParsePrivateKeyWithPassphrase(text, []byte(passphrase))
	}
	return signer, err
}
