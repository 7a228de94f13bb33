package pgp

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/ProtonMail/go-crypto/openpgp/s2k"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func withPassphrase(t *testing.T, config packet.Config, content string) string {
	if config.S2KConfig == nil {
		config.S2KConfig = &s2k.Config{S2KCount: 65536}
	}
	return written(t, func(out io.Writer) (io.WriteCloser, error) {
		return openpgp.SymmetricallyEncrypt(out, []byte(passphrase), &openpgp.FileHints{IsBinary: true}, &config)
	}, content)
}

// everyDamage cuts a message at each byte, and changes each byte. A change may be to
// something that does not count, but then the result must be right.
func everyDamage(t *testing.T, run *componenttest.Run, whole string) {
	want := result(run, whole)
	for i := range len(whole) {
		through(run, whole[:i], "failure").Content(whole[:i])
	}
	for i := range len(whole) {
		changed := []byte(whole)
		changed[i] ^= 4
		run.Enqueue(string(changed))
	}
	run.Drain()
	for _, passed := range run.All("success") {
		passed.Content(want)
	}
	if failed := len(run.All("failure")); failed < len(whole)/2 {
		t.Errorf("only %d of %d changes failed", failed, len(whole))
	}
}

func TestDamageNeverGivesOtherContent(t *testing.T) {
	for _, strategy := range []string{"DECRYPTED", "PACKAGED"} {
		for _, config := range []packet.Config{{DefaultCompressionAlgo: packet.CompressionZLIB}, {AEADConfig: &packet.AEADConfig{ChunkSize: 64}}} {
			run := componenttest.New(t, DecryptContentPGP, "Passphrase", passphrase, "Decryption Strategy", strategy)
			everyDamage(t, run, withPassphrase(t, config, strings.Repeat("secret", 20)))
		}
	}
	owner := newOwner(t, packet.Config{})
	everyDamage(t, verifierOf(t, exported(t, owner)), result(signerOf(t, owner), "signed"))
}

func TestNothingMayRideAlong(t *testing.T) {
	verify := verifierOf(t, fixture(t, "ann.pub.asc")+fixture(t, "joann.pub.asc"))
	signed, unsigned := fixture(t, "by-ann.gpg"), fixture(t, "unsigned.gpg")
	for _, joined := range []string{signed + unsigned, unsigned + signed, signed + signed, strings.Repeat(fixture(t, "by-joann.asc"), 2)} {
		through(verify, joined, "failure").Content(joined).Reason("other data follows")
	}
	decrypt := decrypter(t, fixture(t, "joann.key.asc"))
	for _, name := range []string{"to-joann.gpg", "to-both.asc"} {
		through(decrypt, strings.Repeat(fixture(t, name), 2), "failure").Reason("other data follows")
	}
	mailed := "\ufeffHello,\r\n\r\n" + strings.ReplaceAll(fixture(t, "to-both.asc"), "\n", "\r\n") + "\r\nRegards"
	through(decrypt, mailed, "success").Content("hello\n")
}

func TestExpansionIsLimited(t *testing.T) {
	small := component.Transform("DecryptLittle", "Has a small limit.", func(s *component.Spec) component.TransformFunc {
		return declareDecrypt(s, codec.Expansion{Ratio: 1, Least: 100_000, Most: 100_000})
	})
	run := componenttest.New(t, small, "Passphrase", passphrase)
	zlib := packet.Config{DefaultCompressionAlgo: packet.CompressionZLIB}
	through(run, withPassphrase(t, zlib, strings.Repeat("0", 99_000)), "success").Content(strings.Repeat("0", 99_000))
	through(run, withPassphrase(t, zlib, strings.Repeat("0", 100_001)), "failure").Reason("expands to more than 100000 bytes")

	// Each pair of bytes is a compressed packet that runs to the end.
	through(verifierOf(t, fixture(t, "ann.pub.asc")), strings.Repeat("\xa3\x00", 4)+fixture(t, "by-ann.gpg"), "failure").Reason("more than 4 layers")
}

func TestArgon2IsLimited(t *testing.T) {
	run := componenttest.New(t, DecryptContentPGP, "Passphrase", passphrase)
	argon2 := &s2k.Config{S2KMode: s2k.Argon2S2K, Argon2Config: &s2k.Argon2Config{NumberOfPasses: 1, DegreeOfParallelism: 1, Memory: 64}}
	for memoryAt, aead := range map[int]*packet.AEADConfig{23: nil, 26: {}} {
		sealed := []byte(withPassphrase(t, packet.Config{S2KConfig: argon2, AEADConfig: aead}, "a"))
		through(run, string(sealed), "success").Content("a")
		sealed[memoryAt] = 22
		through(run, string(sealed), "failure").Reason("Argon2")
	}
}

func TestSecondPassphraseIsTried(t *testing.T) {
	// A packet that holds no session key gives a key for any passphrase.
	const foreign = "\xc3\x0d\x04\x09\x03\x08saltsalt\x60"
	run := componenttest.New(t, DecryptContentPGP, "Passphrase", passphrase)
	through(run, foreign+fixture(t, "passphrase.gpg"), "success").Content("hello\n")
	through(run, strings.Repeat(foreign, 8)+fixture(t, "passphrase.gpg"), "failure").Reason("8 passphrases")
}

func FuzzMessage(f *testing.F) {
	for _, name := range []string{"by-ann.gpg", "by-joann.asc", "unsigned.gpg", "to-both.asc", "passphrase.gpg"} {
		f.Add([]byte(fixture(f, name)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var out bytes.Buffer
		m := message{limit: 1 << 16, open: func() (io.Writer, error) { return &out, nil }}
		err := unarmored(bytes.NewReader(data), func(in *bufio.Reader) error { return m.read(t.Context(), in) })
		if err == nil && m.literal == nil || out.Len() > max(len(data), 1<<16) {
			t.Errorf("%d bytes came out of the packet %v", out.Len(), m.literal)
		}
		err = unarmored(bytes.NewReader(data), func(in *bufio.Reader) error {
			e, err := readEnvelope(in)
			if err == nil && e.data == nil {
				t.Error("an envelope has no data")
			}
			return err
		})
		if err == nil && m.literal != nil {
			t.Error("it is both encrypted and not")
		}
	})
}
