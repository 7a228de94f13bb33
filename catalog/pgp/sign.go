package pgp

import (
	"context"
	"crypto"
	"fmt"
	"hash"
	"io"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/catalog/internal/pump"
	"runnel.example/runnel/component"
)

// SignContentPGP signs content.
var SignContentPGP = component.Transform("org.apache.nifi.processors.pgp.SignContentPGP",
	"Signs content with an OpenPGP private key.", declareSign).In(artifact)

var signingHashes = map[string]crypto.Hash{"SHA256": crypto.SHA256, "SHA384": crypto.SHA384, "SHA512": crypto.SHA512}

func declareSign(s *component.Spec) component.TransformFunc {
	out := declareOutput(s)
	hashName := component.Prop(s, "Hash Algorithm", component.OneOf("SHA256", "SHA384", "SHA512"), "The hash that is signed.").
		Default("SHA512").Formerly("hash-algorithm")
	strategy := component.Prop(s, "Signing Strategy", component.Choices(
		component.Choice{Value: "SIGNED", Doc: "A message that holds the content and its signature."},
		component.Choice{Value: "DETACHED", Doc: "The signature alone. Send the content down another connection first to keep it."},
	), "What the content becomes.").Default("SIGNED").Formerly("signing-strategy")
	keys := component.Prop(s, "Private Key Service", privateService, "Has the key.").Formerly("private-key-service")
	keyID := component.Expr(s, "Private Key ID", component.NonEmpty, "The key's ID of 16 hexadecimal digits, or its fingerprint.").Formerly("private-key-id")
	success := s.Relationship("success", "Signed messages, or signatures.")
	s.Failure("failure", "FlowFiles for which there is no usable key, unchanged.")
	declareSignatureAttributes(s)
	s.Tags("gpg", "openpgp", "pgp", "signature")
	s.Details("A primary key that cannot sign stands for its newest subkey that can. A key that is revoked or has expired does not sign." + testedWith)

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		name, err := keyID.Eval(f)
		if err != nil {
			return nil, err
		}
		key, ok := keys.Get().named(name)
		if !ok {
			return nil, fmt.Errorf("there is no private key with the ID %.100q", name)
		}
		signer, err := newSigner(key, signingHashes[hashName.Get()])
		if err != nil {
			return nil, err
		}
		describeSignature(f.Set, signer.signature, signer.key.KeyId)
		content := f.Open()
		if strategy.Get() == "DETACHED" {
			return success, out.replace(f, openpgp.SignatureType, func(w io.Writer) error { return signer.detached(ctx, w, content) })
		}
		return success, out.replace(f, messageType, func(w io.Writer) error { return signer.attached(ctx, w, content, f.Get("filename")) })
	}
}

// signer makes one signature.
type signer struct {
	key       *packet.PrivateKey
	signature *packet.Signature
	hash      hash.Hash
}

func newSigner(named openpgp.Key, hash crypto.Hash) (*signer, error) {
	now := time.Now().Truncate(time.Second)
	key, err := signing.choose(named, now)
	if err != nil {
		return nil, err
	}
	public := key.PublicKey
	s := &signer{key: key.PrivateKey, signature: &packet.Signature{
		Version: public.Version, SigType: packet.SigTypeBinary, PubKeyAlgo: public.PubKeyAlgo, Hash: hash, CreationTime: now,
		IssuerKeyId: &public.KeyId, IssuerKeyVersion: uint8(public.Version), IssuerFingerprint: public.Fingerprint,
	}}
	s.hash, err = s.signature.PrepareSign(nil)
	return s, err
}

func (s *signer) detached(ctx context.Context, out io.Writer, content io.Reader) error {
	if err := pump.Copy(ctx, s.hash, content); err != nil {
		return err
	}
	return s.finish(out)
}

func (s *signer) attached(ctx context.Context, out io.Writer, content io.Reader, name string) error {
	sig := s.signature
	announcement := packet.OnePassSignature{Version: 3, SigType: sig.SigType, Hash: sig.Hash, PubKeyAlgo: sig.PubKeyAlgo, KeyId: s.key.KeyId, IsLast: true}
	if sig.Version == 6 {
		announcement.Version, announcement.Salt, announcement.KeyFingerprint = 6, sig.Salt(), s.key.Fingerprint
	}
	if err := announcement.Serialize(out); err != nil {
		return err
	}
	if err := writeLiteral(ctx, out, io.TeeReader(content, s.hash), name); err != nil {
		return err
	}
	return s.finish(out)
}

func (s *signer) finish(out io.Writer) error {
	if err := s.signature.Sign(s.hash, s.key, nil); err != nil {
		return err
	}
	return s.signature.Serialize(out)
}
