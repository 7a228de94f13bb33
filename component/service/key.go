package service

import (
	"crypto"

	"runnel.example/runnel/component"
)

// KeyProvider gives one private key, from a processor's OnStart hooks on.
type KeyProvider interface {
	// PrivateKey is an *rsa.PrivateKey, an *ecdsa.PrivateKey, an ed25519.PrivateKey
	// or an *ecdh.PrivateKey. Callers must not change it.
	PrivateKey() crypto.PrivateKey
}

// PrivateKeyAPI is NiFi's name for a [KeyProvider].
const PrivateKeyAPI = "org.apache.nifi.key.service.api.PrivateKeyService"

// PrivateKey is the kind of a property that refers to a [KeyProvider].
var PrivateKey = component.ServiceOf[KeyProvider](PrivateKeyAPI)
