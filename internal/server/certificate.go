package server

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
	"unicode"

	"runnel.example/runnel/internal/store/vfs"
)

// pemFiles is a certificate that the operator keeps. The files are read at each
// handshake, which costs far less than the handshake does, and needs no watcher.
type pemFiles struct {
	certFile, keyFile string
	log               *slog.Logger

	mu   sync.Mutex
	seen [sha256.Size]byte
	good *tls.Certificate
}

func givenCertificate(certFile, keyFile string, log *slog.Logger) (func() *tls.Certificate, error) {
	if certFile == "" || keyFile == "" {
		return nil, errors.New("TLS needs both the certificate's file and the key's, or neither")
	}
	p := &pemFiles{certFile: certFile, keyFile: keyFile, log: log}
	if _, err := p.reload(); err != nil {
		return nil, err
	}
	return p.current, nil
}

func (p *pemFiles) current() *tls.Certificate {
	p.mu.Lock()
	defer p.mu.Unlock()
	if changed, err := p.reload(); err != nil {
		p.log.Warn("the certificate's files have changed and cannot be used, so the earlier certificate stays", "error", err)
	} else if changed {
		p.log.Info("the certificate was reloaded", "file", p.certFile, "expires", p.good.Leaf.NotAfter)
	}
	return p.good
}

// reload fails only once for the same contents.
func (p *pemFiles) reload() (changed bool, err error) {
	cert, certErr := os.ReadFile(p.certFile)
	key, keyErr := os.ReadFile(p.keyFile)
	sum := sha256.Sum256(slices.Concat(cert, []byte{0}, key))
	if sum == p.seen {
		return false, nil
	}
	p.seen = sum
	if err := errors.Join(certErr, keyErr); err != nil {
		return false, err
	}
	const byteOrderMark = "\ufeff"
	pair, err := tls.X509KeyPair(bytes.TrimPrefix(cert, []byte(byteOrderMark)), bytes.TrimPrefix(key, []byte(byteOrderMark)))
	if err != nil {
		return false, fmt.Errorf("%s and %s must be a certificate and its unencrypted key, in PEM: %w", p.certFile, p.keyFile, err)
	}
	// The PEM reader skips a block that is cut short, as in a file that is still being written.
	if bytes.Count(cert, []byte("-----BEGIN CERTIFICATE")) != len(pair.Certificate) {
		return false, fmt.Errorf("%s has a certificate that is damaged or cut short", p.certFile)
	}
	if time.Now().After(pair.Leaf.NotAfter) {
		expired := fmt.Errorf("the certificate in %s expired on %s", p.certFile, pair.Leaf.NotAfter.Format(time.DateOnly))
		if p.good != nil {
			return false, expired
		}
		p.log.Warn(expired.Error()) // the flow should run all the same
	}
	p.good = &pair
	return true, nil
}

const (
	ownCertFile, ownKeyFile = "tls-cert.pem", "tls-key.pem"

	day = 24 * time.Hour
	// ownLifetime is within the 825 days that Apple's systems accept.
	ownLifetime = 730 * day
	renewBefore = 30 * day
)

// ownCertificate is a self-signed certificate in the data folder. Clients are told to
// trust that very file, so it is replaced only when it has to be.
type ownCertificate struct {
	dir  string
	site *site
	log  *slog.Logger

	mu      sync.Mutex
	pair    *tls.Certificate
	renewAt time.Time
}

func (o *ownCertificate) certFile() string { return filepath.Join(o.dir, ownCertFile) }
func (o *ownCertificate) keyFile() string  { return filepath.Join(o.dir, ownKeyFile) }

func (o *ownCertificate) open() error {
	pair, err := tls.LoadX509KeyPair(o.certFile(), o.keyFile())
	if err != nil || slices.ContainsFunc(o.required(), func(host string) bool { return pair.Leaf.VerifyHostname(host) != nil }) {
		return o.renew()
	}
	o.pair, o.renewAt = &pair, pair.Leaf.NotAfter.Add(-renewBefore)
	return nil
}

func (o *ownCertificate) current() *tls.Certificate {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Now().After(o.renewAt) {
		if err := o.renew(); err != nil {
			o.renewAt = time.Now().Add(time.Hour)
			o.log.Warn("the server's own certificate could not be renewed", "expires", o.pair.Leaf.NotAfter, "error", err)
		}
	}
	return o.pair
}

// required is the hosts that the settings name. The machine's own name and addresses
// are not among them, since a container has new ones at each start.
func (o *ownCertificate) required() []string {
	hosts := []string{localhost}
	if a := o.site.bound.Addr(); !a.IsUnspecified() {
		hosts = append(hosts, a.WithZone("").String())
	}
	if o.site.public != nil {
		hosts = append(hosts, o.site.public.Hostname())
	}
	return hosts
}

func (o *ownCertificate) template() *x509.Certificate {
	now := time.Now()
	t := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Runnel"}, NotBefore: now.Add(-day), NotAfter: now.Add(ownLifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		// It is no authority, so whoever trusts it trusts it for these hosts alone.
		BasicConstraintsValid: true,
	}
	hosts := slices.Concat(o.required(), o.site.names, []string{"127.0.0.1", "::1"})
	if o.site.bound.Addr().IsUnspecified() {
		addresses, _ := net.InterfaceAddrs() // the names will do without them
		for _, a := range addresses {
			if n, ok := a.(*net.IPNet); ok && n.IP.IsGlobalUnicast() {
				hosts = append(hosts, n.IP.String())
			}
		}
	}
	slices.Sort(hosts)
	for _, host := range slices.Compact(hosts) {
		if ip := net.ParseIP(host); ip != nil {
			t.IPAddresses = append(t.IPAddresses, ip)
		} else if !slices.ContainsFunc([]rune(host), func(r rune) bool { return r > unicode.MaxASCII }) {
			t.DNSNames = append(t.DNSNames, host)
		}
	}
	return t
}

func (o *ownCertificate) renew() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := o.template()
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(certErr, keyErr); err != nil {
		return err
	}
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	// A crash between the two files leaves a pair that does not match, which is made anew.
	if err = errors.Join(err, vfs.WriteFile(vfs.OS, o.keyFile(), keyPEM), vfs.WriteFile(vfs.OS, o.certFile(), certPEM)); err != nil {
		return err
	}
	o.pair, o.renewAt = &pair, template.NotAfter.Add(-renewBefore)
	o.log.Info("made a self-signed certificate, which clients must be told to trust", "file", o.certFile(),
		"sha256", fmt.Sprintf("%X", sha256.Sum256(certDER)), "expires", template.NotAfter.Format(time.DateOnly))
	return nil
}
