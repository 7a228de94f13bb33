package pgp

import (
	"crypto"
	"strconv"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/component"
)

const (
	signatureCreatedAttr   = "pgp.signature.created"
	signatureAlgorithmAttr = "pgp.signature.algorithm"
	signatureHashIDAttr    = "pgp.signature.hash.algorithm.id"
	signatureKeyKindAttr   = "pgp.signature.key.algorithm.id"
	signatureKeyAttr       = "pgp.signature.key.id"
	signatureTypeAttr      = "pgp.signature.type.id"
	signatureVersionAttr   = "pgp.signature.version"
)

var (
	hashNames = map[crypto.Hash]string{
		crypto.SHA1: "SHA1", crypto.SHA224: "SHA224", crypto.SHA256: "SHA256", crypto.SHA384: "SHA384", crypto.SHA512: "SHA512",
		crypto.SHA3_256: "SHA3-256", crypto.SHA3_512: "SHA3-512",
	}
	keyNames = map[packet.PublicKeyAlgorithm]string{packet.PubKeyAlgoRSA: "RSA", packet.PubKeyAlgoRSASignOnly: "RSA", packet.PubKeyAlgoDSA: "DSA"}
)

func declareSignatureAttributes(s *component.Spec) {
	s.Writes(signatureCreatedAttr, "When it was signed, in milliseconds since 1970.")
	s.Writes(signatureAlgorithmAttr, "Such as SHA512withRSA; for RSA and DSA keys only.")
	s.Writes(signatureHashIDAttr, "OpenPGP's number for the hash.")
	s.Writes(signatureKeyKindAttr, "OpenPGP's number for the key's algorithm.")
	s.Writes(signatureKeyAttr, "The ID of the key or subkey that signed.")
	s.Writes(signatureTypeAttr, "0 for binary data, 1 for text.")
	s.Writes(signatureVersionAttr, "The version of the signature's format.")
}

func describeSignature(set func(name, value string), sig *packet.Signature, keyID uint64) {
	hashID, ok := openpgp.HashToHashId(sig.Hash)
	if !ok {
		hashID = 2 // SHA-1, which the library reads but does not write
	}
	if key, ok := keyNames[sig.PubKeyAlgo]; ok {
		set(signatureAlgorithmAttr, hashNames[sig.Hash]+"with"+key)
	}
	set(signatureCreatedAttr, strconv.FormatInt(sig.CreationTime.UnixMilli(), 10))
	set(signatureHashIDAttr, strconv.Itoa(int(hashID)))
	set(signatureKeyKindAttr, strconv.Itoa(int(sig.PubKeyAlgo)))
	set(signatureKeyAttr, formatID(keyID))
	set(signatureTypeAttr, strconv.Itoa(int(sig.SigType)))
	set(signatureVersionAttr, strconv.Itoa(sig.Version))
}
