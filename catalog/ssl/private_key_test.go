package ssl

import (
	"crypto"
	"encoding/pem"
	"fmt"
	"os"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// The keys here are throwaways that OpenSSL made. Those of one algorithm are one key in several forms.
const privateKeys = "testdata/private-keys/"

func configureKey(t *testing.T, properties map[string]string) (crypto.PrivateKey, string) {
	t.Helper()
	instance, problems := StandardPrivateKeyService.Configure(component.Config{Properties: properties})
	if len(problems) > 0 {
		return nil, fmt.Sprint(problems[0].Property, ": ", problems[0].Message)
	}
	if err := instance.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	return instance.Service.(service.KeyProvider).PrivateKey(), ""
}

func TestEveryFormGivesTheSameKey(t *testing.T) {
	for _, name := range []string{"rsa-pkcs1", "rsa-dek", "ec-sec1", "ec-aes128-sha1", "ec-des3", "ed25519-aes256"} {
		algorithm, _, _ := strings.Cut(name, "-")
		plain, err := os.ReadFile(privateKeys + algorithm + ".pem")
		if err != nil {
			t.Fatal(err)
		}
		want, _ := configureKey(t, map[string]string{"Key": "\ufeff" + strings.ReplaceAll(string(plain), "\n", "\r\n  ")})
		got, problem := configureKey(t, map[string]string{"key-file": privateKeys + name + ".pem", "key-password": "throwaway"})
		if problem != "" || !got.(interface{ Equal(crypto.PrivateKey) bool }).Equal(want) {
			t.Errorf("%s gave another key: %s", name, problem)
		}
	}
}

func TestUnusableKeysAreRefused(t *testing.T) {
	for _, c := range []struct {
		properties map[string]string
		want       string
	}{
		{nil, "set either"},
		{map[string]string{"Key": "x", "Key File": privateKeys + "ec.pem"}, "set either"},
		{map[string]string{"Key": "text"}, "no private key"},
		{map[string]string{"Key File": privateKeys + "ec-des3.pem"}, "Key Password: the key is encrypted"},
		{map[string]string{"Key File": privateKeys + "rsa-dek.pem", "Key Password": "another"}, "Key Password: the key is encrypted"},
		{map[string]string{"Key File": privateKeys + "ec-pbes1.pem", "Key Password": "throwaway"}, "convert it"},
	} {
		if _, problem := configureKey(t, c.properties); !strings.Contains(problem, c.want) {
			t.Errorf("%v: got %q, want %q", c.properties, problem, c.want)
		}
	}
}

func FuzzDecryptPKCS8(f *testing.F) {
	for _, name := range []string{"ec-des3", "ed25519-aes256"} {
		text, err := os.ReadFile(privateKeys + name + ".pem")
		if err != nil {
			f.Fatal(err)
		}
		block, _ := pem.Decode(text)
		f.Add(block.Bytes)
	}
	f.Fuzz(func(t *testing.T, der []byte) {
		if plain, err := decryptPKCS8(der, "throwaway"); err == nil && len(plain) >= len(der) {
			t.Errorf("%d bytes came out of %d", len(plain), len(der))
		}
	})
}
