package pgp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/component"
)

// VerifyContentPGP checks signed messages and unwraps their data.
var VerifyContentPGP = component.Transform("org.apache.nifi.processors.pgp.VerifyContentPGP",
	"Checks the signature of an OpenPGP message, and passes on the data that was signed.", declareVerify).In(artifact)

const verifyDetails = "It takes what `gpg --sign`, SignContentPGP, or DecryptContentPGP with the strategy PACKAGED writes. Detached and cleartext signatures go to failure." + `

Any key of the service may have signed; route on pgp.signature.key.id to demand a certain one. Signatures by other keys are passed over. At least one must be by a known key, and all of those must be right. The key must not be revoked, nor have expired before the time that the signature states.

A FlowFile that fails has the attributes of the signature that it claims, which prove nothing.` + limits + testedWith

func declareVerify(s *component.Spec) component.TransformFunc {
	keys := component.Prop(s, "Public Key Service", publicService, "Has the keys that are trusted to sign.").Formerly("public-key-service")
	success := s.Relationship("success", "The data of messages with a good signature.")
	s.Failure("failure", "FlowFiles that are unsigned, changed, or signed by an unknown key, unchanged.")
	declareLiteralAttributes(s)
	declareSignatureAttributes(s)
	s.Tags("gpg", "openpgp", "pgp", "signature")
	s.Details(verifyDetails)

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		v := verifier{keys: keys.Get()}
		v.limit = codec.MaxExpansion.Limit(f.Size())
		v.open = func() (io.Writer, error) { return v.begin(f), nil }
		if err := unarmored(f.Open(), func(in *bufio.Reader) error { return v.read(ctx, in) }); err != nil {
			return nil, err
		}
		sig, keyID, err := v.verify()
		if err != nil {
			claims := map[string]string{}
			v.describe(func(name, value string) { claims[name] = value })
			if sig != nil {
				describeSignature(func(name, value string) { claims[name] = value }, sig, keyID)
			}
			return nil, &component.Failure{Err: err, Attributes: claims}
		}
		v.describe(f.Set)
		describeSignature(f.Set, sig, keyID)
		return success, nil
	}
}

// verifier checks the signatures of one message.
type verifier struct {
	message
	keys   *publicKeys
	checks []check
}

// check is a signature that a known key has announced, and the hash of the data for it.
type check struct {
	*packet.OnePassSignature
	key  openpgp.Key
	hash hash.Hash
}

// begin returns where the data goes. With no signature to check, that is nowhere.
func (v *verifier) begin(f component.FlowFile) io.Writer {
	var writers []io.Writer
	for _, announced := range v.announced {
		keys := v.keys.entities.KeysById(announced.KeyId)
		if len(keys) == 0 || !announced.Hash.Available() {
			continue
		}
		h := announced.Hash.New()
		h.Write(announced.Salt)
		v.checks = append(v.checks, check{announced, keys[0], h})
		if announced.SigType == packet.SigTypeText {
			h = openpgp.NewCanonicalTextHash(h)
		}
		writers = append(writers, h)
	}
	if len(writers) == 0 {
		return io.Discard
	}
	return io.MultiWriter(append(writers, f.Write())...)
}

// verify returns the signature that decided the matter, if there is one, and its key.
func (v *verifier) verify() (sig *packet.Signature, keyID uint64, err error) {
	switch {
	case len(v.checks) > 0:
	case len(v.announced) > 0:
		keyID = v.announced[0].KeyId
		return v.take(keyID), keyID, fmt.Errorf("the message is signed by the key %s, which the service does not have", formatID(keyID))
	case v.unsupported != nil:
		return nil, 0, fmt.Errorf("cannot check the signature: %w", v.unsupported)
	case len(v.signatures) > 0:
		return nil, 0, errors.New("the signature is not announced before the data, as a one-pass signature is")
	default:
		return nil, 0, errors.New("the message is not signed")
	}
	// Signatures follow the data in the reverse order of their announcements.
	for _, c := range slices.Backward(v.checks) {
		sig, keyID = v.take(c.KeyId), c.KeyId
		if sig == nil && v.unsupported != nil {
			return nil, 0, fmt.Errorf("cannot check the signature: %w", v.unsupported)
		} else if sig == nil {
			return nil, 0, errors.New("the message is cut short: its signature is missing")
		}
		if err := c.verify(sig); err != nil {
			return sig, keyID, err
		}
	}
	return sig, keyID, nil
}

// take removes and returns the first signature by a key, or nil.
func (v *verifier) take(keyID uint64) *packet.Signature {
	i := slices.IndexFunc(v.signatures, func(sig *packet.Signature) bool { return sig.IssuerKeyId == nil || *sig.IssuerKeyId == keyID })
	if i < 0 {
		return nil
	}
	sig := v.signatures[i]
	v.signatures = slices.Delete(v.signatures, i, i+1)
	return sig
}

func (c check) verify(sig *packet.Signature) error {
	// A key's signature over anything but a document, such as another key, must not pass for one.
	ofDocument := sig.SigType == packet.SigTypeBinary || sig.SigType == packet.SigTypeText
	asAnnounced := sig.SigType == c.SigType && sig.Hash == c.Hash && slices.Equal(sig.Salt(), c.Salt)
	if !ofDocument || !asAnnounced || c.key.PublicKey.VerifySignature(c.hash, sig) != nil {
		return fmt.Errorf("the signature by the key %s does not match: the message was changed", formatID(c.KeyId))
	}
	if lifetime := sig.SigLifetimeSecs; lifetime != nil && *lifetime > 0 && time.Since(sig.CreationTime) > time.Duration(*lifetime)*time.Second {
		return errors.New("the signature has expired")
	}
	for _, notation := range sig.Notations {
		if notation.IsCritical {
			return fmt.Errorf("the signature holds only under the condition %.100q, which is unknown", notation.Name)
		}
	}
	return verifying.check(c.key, sig.CreationTime)
}
