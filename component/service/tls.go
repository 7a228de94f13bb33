// Package service holds the interfaces through which processors use controller
// services. Each comes with the kind of the property that refers to it, so a
// processor and a service need not import one another.
package service

import (
	"crypto/tls"

	"runnel.example/runnel/component"
)

// TLSProvider gives the keys and trusted certificates for TLS. Its methods may be
// called from a processor's OnStart hooks on. Each returns a new configuration,
// which the caller may change.
type TLSProvider interface {
	// ClientConfig verifies servers, and presents a certificate if there is one.
	ClientConfig() *tls.Config
	// ServerConfig fails if the service has no private key. It asks clients for no
	// certificate; a caller that wants one sets ClientAuth. ClientCAs is nil if the
	// service trusts the system's authorities instead of its own.
	ServerConfig() (*tls.Config, error)
}

// TLSAPI is NiFi's name for a [TLSProvider].
const TLSAPI = "org.apache.nifi.ssl.SSLContextProvider"

// TLS is the kind of a property that refers to a [TLSProvider].
var TLS = component.ServiceOf[TLSProvider](TLSAPI)
