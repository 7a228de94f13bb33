package pgp

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// keyring is a set of primary keys, each with its subkeys.
type keyring struct{ entities openpgp.EntityList }

// readKeys reads a binary export, or any number of armored ones.
func readKeys(data []byte) (entities openpgp.EntityList, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, err
	}
	if len(data) > 0 && isPacketStart(data[0]) {
		entities, err = openpgp.ReadKeyRing(bytes.NewReader(data))
	} else {
		entities, err = readArmoredKeys(bufio.NewReader(bytes.NewReader(data)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read its keys: %w", err)
	}
	if len(entities) == 0 {
		return nil, errors.New("there is no OpenPGP key in it; it must be an export from gpg, with its line breaks")
	}
	return entities, nil
}

func readArmoredKeys(text *bufio.Reader) (entities openpgp.EntityList, err error) {
	for {
		block, err := armor.Decode(text)
		if errors.Is(err, io.EOF) {
			return entities, nil
		} else if err != nil {
			return nil, err
		}
		more, err := openpgp.ReadKeyRing(block.Body)
		if err != nil {
			return nil, err
		}
		entities = append(entities, more...)
	}
}

// add lets a later copy of a key replace an earlier one, unless that would lose
// its revocation or its secret.
func (k *keyring) add(entities openpgp.EntityList) {
	for _, entity := range entities {
		i := slices.IndexFunc(k.entities, func(e *openpgp.Entity) bool {
			return bytes.Equal(e.PrimaryKey.Fingerprint, entity.PrimaryKey.Fingerprint)
		})
		switch {
		case i < 0:
			k.entities = append(k.entities, entity)
		case len(k.entities[i].Revocations) == 0 && (entity.PrivateKey != nil || k.entities[i].PrivateKey == nil):
			k.entities[i] = entity
		}
	}
}

// keysOf lists the primary key and then the subkeys.
func keysOf(e *openpgp.Entity) []openpgp.Key {
	self, _ := e.PrimarySelfSignature()
	keys := []openpgp.Key{{Entity: e, PublicKey: e.PrimaryKey, PrivateKey: e.PrivateKey, SelfSignature: self, Revocations: e.Revocations}}
	for _, sub := range e.Subkeys {
		keys = append(keys, openpgp.Key{Entity: e, PublicKey: sub.PublicKey, PrivateKey: sub.PrivateKey, SelfSignature: sub.Sig, Revocations: sub.Revocations})
	}
	return keys
}

func (k *keyring) all() (keys []openpgp.Key) {
	for _, entity := range k.entities {
		keys = append(keys, keysOf(entity)...)
	}
	return keys
}

// named finds a key or a subkey by its ID or its fingerprint, as gpg prints them.
func (k *keyring) named(name string) (openpgp.Key, bool) {
	id, err := hex.DecodeString(strings.TrimPrefix(strings.ReplaceAll(name, " ", ""), "0x"))
	if err != nil || len(id) < 8 {
		return openpgp.Key{}, false
	}
	for _, key := range k.all() {
		if bytes.Equal(id, key.PublicKey.Fingerprint) || len(id) == 8 && key.PublicKey.KeyId == binary.BigEndian.Uint64(id) {
			return key, true
		}
	}
	return openpgp.Key{}, false
}

// recipient finds the key to encrypt to. It never chooses between two owners.
func (k *keyring) recipient(search string, now time.Time) (openpgp.Key, error) {
	if key, ok := k.named(search); ok {
		return encrypting.choose(key, now)
	}
	var usable []openpgp.Key
	problem := fmt.Errorf("no public key matches %.200q", search)
	for _, entity := range k.matching(search) {
		if key, err := encrypting.choose(keysOf(entity)[0], now); err != nil {
			problem = err
		} else {
			usable = append(usable, key)
		}
	}
	switch len(usable) {
	case 0:
		return openpgp.Key{}, problem
	case 1:
		return usable[0], nil
	}
	return openpgp.Key{}, fmt.Errorf("%.200q matches %d keys, among them %s and %s; give a key ID", search, len(usable),
		formatID(usable[0].Entity.PrimaryKey.KeyId), formatID(usable[1].Entity.PrimaryKey.KeyId))
}

// matching lists the keys that have search as a whole user ID, name or address or,
// if there are none, as a part of a user ID.
func (k *keyring) matching(search string) openpgp.EntityList {
	if strings.TrimSpace(search) == "" {
		return nil
	}
	var whole, part openpgp.EntityList
	for _, entity := range k.entities {
		var is, has bool
		for text, identity := range entity.Identities {
			is = is || text == search || identity.UserId.Name == search || strings.EqualFold(identity.UserId.Email, search)
			has = has || strings.Contains(text, search)
		}
		if is {
			whole = append(whole, entity)
		} else if has {
			part = append(part, entity)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return part
}
