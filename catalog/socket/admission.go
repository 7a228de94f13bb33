package socket

import (
	"crypto/tls"
	"errors"
	"time"
)

// ticketWait is how long a verdict is waited for, since a server need not send tickets.
const ticketWait = time.Second

// admission learns whether a server has accepted a client's certificate. In TLS 1.3 the
// client's handshake ends before that; the server then sends a session ticket or an alert.
type admission struct {
	// asked is true if the server wanted a certificate.
	asked  bool
	ticket chan struct{}
}

func watchAdmission(config *tls.Config) *admission {
	a := &admission{ticket: make(chan struct{}, 1)}
	choose := config.GetClientCertificate
	config.ClientSessionCache = a
	config.GetClientCertificate = func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
		if a.asked = true; choose != nil {
			return choose(request)
		}
		for i := range config.Certificates {
			if request.SupportsCertificate(&config.Certificates[i]) == nil {
				return &config.Certificates[i], nil
			}
		}
		return new(tls.Certificate), nil
	}
	return a
}

func (*admission) Get(string) (*tls.ClientSessionState, bool) { return nil, false }

func (a *admission) Put(string, *tls.ClientSessionState) {
	select {
	case a.ticket <- struct{}{}:
	default:
	}
}

func (a *admission) await(l *link) error {
	select {
	case <-a.ticket:
	case <-time.After(ticketWait):
	case <-l.ended:
		if l.endErr == nil {
			return errors.New("the receiver closed the connection")
		}
		return l.endErr
	}
	return nil
}
