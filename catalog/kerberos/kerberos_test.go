package kerberos_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/kerberos"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestConformance(t *testing.T) { componenttest.Conformance(t, kerberos.All...) }

func configure(typ *component.Type, principal, name, value string) (*component.Instance, []*component.Problem) {
	return typ.Configure(component.Config{Properties: map[string]string{"Kerberos Principal": principal, name: value}})
}

func TestValidationNamesWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	noRealm, keytab := write("krb5.conf", "[libdefaults]\n"), write("keytab", "\x05\x02\x00\x00\x10\x00secret key")
	for _, c := range []struct{ config, principal, want string }{
		{filepath.Join(dir, "absent"), "a@B", "KRB5_CONFIG"},
		{noRealm, "a", "names no realm"},
		{noRealm, "a@B", "is not a keytab"},
	} {
		t.Setenv("KRB5_CONFIG", c.config)
		_, problems := configure(kerberos.KerberosKeytabUserService, c.principal, "Kerberos Keytab", keytab)
		if text := fmt.Sprint(problems); !strings.Contains(text, c.want) || strings.Contains(text, "secret") {
			t.Errorf("want %q, got %s", c.want, text)
		}
	}
}
