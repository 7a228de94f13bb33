package pgp

import (
	"fmt"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
)

// use is something that a key may be fit for. The library's own choice of keys refuses
// those without usage flags, which older programs make, and does not say why it refuses.
type use struct {
	verb string
	fits func(key openpgp.Key) bool
}

var (
	encrypting = use{"encrypt", func(key openpgp.Key) bool {
		self := key.SelfSignature
		return key.PublicKey.PubKeyAlgo.CanEncrypt() && (!self.FlagsValid || self.FlagEncryptCommunications || self.FlagEncryptStorage)
	}}
	verifying = use{"sign", maySign}
	signing   = use{"sign", func(key openpgp.Key) bool { return maySign(key) && hasSecret(key) }}
)

func maySign(key openpgp.Key) bool {
	return key.PublicKey.PubKeyAlgo.CanSign() && (!key.SelfSignature.FlagsValid || key.SelfSignature.FlagSign)
}

func hasSecret(key openpgp.Key) bool { return key.PrivateKey != nil && !key.PrivateKey.Dummy() }

// check says why a key was not fit at some time. A revocation counts whenever it was made.
func (u use) check(key openpgp.Key, at time.Time) error {
	self, _ := key.Entity.PrimarySelfSignature()
	var problem string
	switch {
	case self == nil || key.SelfSignature == nil:
		problem = "has no self-signature"
	case len(key.Entity.Revocations) > 0 || len(key.Revocations) > 0:
		problem = "is revoked"
	case at.Before(key.PublicKey.CreationTime):
		problem = "is not valid yet"
	case key.Entity.PrimaryKey.KeyExpired(self, at) || key.PublicKey.KeyExpired(key.SelfSignature, at):
		problem = "has expired"
	case !u.fits(key):
		problem = "cannot " + u.verb
	default:
		return nil
	}
	return fmt.Errorf("the key %s %s", formatID(key.PublicKey.KeyId), problem)
}

// choose returns the key that was named if it is fit. A primary key also stands for
// its newest subkey that is, which comes first for encryption.
func (u use) choose(named openpgp.Key, now time.Time) (openpgp.Key, error) {
	problem := u.check(named, now)
	if named.PublicKey != named.Entity.PrimaryKey || problem == nil && u.verb != encrypting.verb {
		return named, problem
	}
	chosen, found := named, false
	for _, sub := range keysOf(named.Entity)[1:] {
		err := u.check(sub, now)
		switch {
		case err == nil && (!found || sub.PublicKey.CreationTime.After(chosen.PublicKey.CreationTime)):
			chosen, found, problem = sub, true, nil
		case err != nil && problem != nil && u.fits(sub):
			problem = err
		}
	}
	return chosen, problem
}
