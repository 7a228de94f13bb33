//go:build integration || compat

package kerberos_test

import (
	"fmt"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/kerberos"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	kdc "runnel.example/runnel/internal/peer/kerberos"
)

func TestRealLogins(t *testing.T) {
	realm := kdc.ForTest(t)
	keytab, err := realm.Keytab(t.Context(), "etl/host")
	if err != nil {
		t.Fatal(err)
	}
	leaks := componenttest.WatchGoroutines()
	try := func(typ *component.Type, principal, name, value, want string) {
		t.Helper()
		service, problems := configure(typ, principal, name, value)
		if problems != nil {
			t.Fatal(problems)
		}
		if got := fmt.Sprint(service.Checks()[0].Run(t.Context(), nil)); !strings.Contains(got, want) || strings.Contains(got, "not-this-one") {
			t.Errorf("%s: want %q, got %q", principal, want, got)
		}
	}
	try(kerberos.KerberosKeytabUserService, "etl/host@"+kdc.Realm, "Kerberos Keytab", keytab, "granted")
	try(kerberos.KerberosKeytabUserService, kdc.User, "Kerberos Keytab", keytab, "matching key not found")
	try(kerberos.KerberosPasswordUserService, kdc.User, "Kerberos Password", kdc.Password, "granted")
	try(kerberos.KerberosPasswordUserService, kdc.User, "Kerberos Password", "not-this-one", "KDC_ERR_PREAUTH_FAILED")
	try(kerberos.KerberosPasswordUserService, "nobody", "Kerberos Password", "not-this-one", "KDC_ERR_C_PRINCIPAL_UNKNOWN")
	if err := leaks(); err != nil {
		t.Error(err)
	}
	realm.Kill()
	try(kerberos.KerberosPasswordUserService, kdc.User, "Kerberos Password", kdc.Password, "connection refused")
}
