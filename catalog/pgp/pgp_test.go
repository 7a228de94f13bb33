package pgp

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/component/componenttest"
)

const passphrase = "throwaway"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return string(data)
}

// through sends one FlowFile through a processor, and returns it from where it must come out.
func through(run *componenttest.Run, content, relationship string) *componenttest.Output {
	run.Enqueue(content)
	run.Drain()
	return run.Next(relationship)
}

func result(run *componenttest.Run, content string) string {
	return string(through(run, content, "success").Bytes)
}

func encrypter(t *testing.T, keys, search string, properties ...string) *componenttest.Run {
	return componenttest.New(t, EncryptContentPGP, properties...).Set("Public Key Search", search).Service("Public Key Service", StandardPGPPublicKeyService, "Keyring", keys)
}

func decrypter(t *testing.T, keys string, properties ...string) *componenttest.Run {
	return componenttest.New(t, DecryptContentPGP, properties...).Service("Private Key Service", StandardPGPPrivateKeyService, "Keyring", keys, "Key Password", passphrase)
}

func signerOf(t *testing.T, owner *openpgp.Entity, properties ...string) *componenttest.Run {
	return componenttest.New(t, SignContentPGP, properties...).Set("Private Key ID", formatID(owner.PrimaryKey.KeyId)).
		Service("Private Key Service", StandardPGPPrivateKeyService, "Keyring", exported(t, owner))
}

func verifierOf(t *testing.T, keys string) *componenttest.Run {
	return componenttest.New(t, VerifyContentPGP).Service("Public Key Service", StandardPGPPublicKeyService, "Keyring", keys)
}

// newOwner makes a throwaway key for a@example.com, which is dated 2020.
func newOwner(t *testing.T, config packet.Config) *openpgp.Entity {
	config.Algorithm, config.Time = packet.PubKeyAlgoEd25519, in2020
	owner, err := openpgp.NewEntity("", "", "a@example.com", &config)
	must(t, err)
	return owner
}

func in2020() time.Time { return time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC) }

// exported has the secrets too, so it suits both services.
func exported(t *testing.T, owner *openpgp.Entity) string {
	return written(t, func(out io.Writer) (io.WriteCloser, error) { return armor.Encode(out, openpgp.PrivateKeyType, nil) },
		written(t, func(out io.Writer) (io.WriteCloser, error) {
			return unclosed{out}, owner.SerializePrivateWithoutSigning(out, nil)
		}, "")) + "\n"
}

// written is content after one of the library's writers.
func written(t *testing.T, begin func(io.Writer) (io.WriteCloser, error), content string) string {
	var out bytes.Buffer
	w, err := begin(&out)
	must(t, err)
	_, err = io.WriteString(w, content)
	must(t, err)
	must(t, w.Close())
	return out.String()
}

func TestSignEncryptDecryptVerify(t *testing.T) {
	for encoding, config := range map[string]packet.Config{"BINARY": {}, "ASCII": {V6Keys: true}} {
		owner := newOwner(t, config)
		keys := exported(t, owner)
		sign, encrypt := signerOf(t, owner, "File Encoding", encoding), encrypter(t, keys, "a@example", "File Encoding", encoding)
		decrypt, unwrap, verify := decrypter(t, keys), decrypter(t, keys, "Decryption Strategy", "PACKAGED"), verifierOf(t, keys)
		for _, size := range []int{0, 1, 22, 512, 65536, 300_001} {
			content := strings.Repeat("x", size)
			sealed := result(encrypt, result(sign, content))
			through(decrypt, sealed, "success").Content(content)
			through(verify, result(unwrap, sealed), "success").Content(content)
		}
	}
}

func TestContentThatBeginsLikeAPacketSurvives(t *testing.T) {
	encrypt, decrypt := componenttest.New(t, EncryptContentPGP, "Passphrase", passphrase), componenttest.New(t, DecryptContentPGP, "Passphrase", passphrase)
	for _, content := range []string{
		"\xac\xed\x00\x05" + strings.Repeat("a serialized Java object", 20), "\xafb\x00 and any bytes", "\xa3\x01 pounds",
		fixture(t, "by-ann.gpg") + "more", fixture(t, "to-ann.gpg"), fixture(t, "to-both.asc"),
	} {
		through(decrypt, result(encrypt, content), "success").Content(content)
	}
}

func TestLongNameIsCutBetweenCharacters(t *testing.T) {
	encrypt := componenttest.New(t, EncryptContentPGP, "Passphrase", passphrase)
	encrypt.Enqueue("a", "filename", strings.Repeat("é", 200))
	encrypt.Drain()
	through(componenttest.New(t, DecryptContentPGP, "Passphrase", passphrase), string(encrypt.Next("success").Bytes), "success").Attr(nameAttr, strings.Repeat("é", 127))
}
