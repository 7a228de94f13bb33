package dn

import (
	"crypto/x509/pkix"
	"encoding/asn1"
	"testing"
)

func TestOneNameCannotPassForSeveral(t *testing.T) {
	name := pkix.Name{CommonName: `eve", O=Bank`, Country: []string{"CH"}, SerialNumber: "7"}
	der, err := asn1.Marshal(name.ToRDNSequence())
	if err != nil {
		t.Fatal(err)
	}
	if got, want := Spaced(der), `OID.2.5.4.5=7, CN="eve\", O=Bank", C=CH`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := Compact(der), `SERIALNUMBER=7,CN=eve\"\, O=Bank,C=CH`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
