package handlehttp

import (
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"net"
	"strconv"

	"runnel.example/runnel/catalog/internal/dn"
)

var alternativeNamesID = asn1.ObjectIdentifier{2, 5, 29, 17}

// nameTypes are the kinds of RFC 5280's GeneralName, by their tags.
var nameTypes = []string{"otherName", "rfc822Name", "dNSName", "x400Address", "directoryName", "ediPartyName", "uniformResourceIdentifier", "iPAddress", "registeredID"}

func (c *connection) addCertificate(certificate *x509.Certificate) {
	subject := dn.Spaced(certificate.RawSubject)
	c.pairs = append(c.pairs, "http.subject.dn", subject, "http.issuer.dn", dn.Spaced(certificate.RawIssuer))
	c.details += " with DN=" + subject
	// The parsed certificate has the names by kind, which loses their order.
	for _, extension := range certificate.Extensions {
		var names []asn1.RawValue
		if !extension.Id.Equal(alternativeNamesID) {
			continue
		}
		_, _ = asn1.Unmarshal(extension.Value, &names) // the handshake has parsed it
		for i, name := range names {
			if name.Tag < len(nameTypes) {
				prefix := "http.certificate.sans." + strconv.Itoa(i)
				c.pairs = append(c.pairs, prefix+".nameType", nameTypes[name.Tag], prefix+".name", nameText(name))
			}
		}
	}
}

func nameText(name asn1.RawValue) string {
	switch nameTypes[name.Tag] {
	case "rfc822Name", "dNSName", "uniformResourceIdentifier":
		return string(name.Bytes)
	case "iPAddress":
		return net.IP(name.Bytes).String()
	case "directoryName":
		return dn.Compact(name.Bytes)
	case "registeredID":
		var id x509.OID
		if id.UnmarshalBinary(name.Bytes) == nil {
			return id.String()
		}
	}
	return base64.StdEncoding.EncodeToString(name.FullBytes)
}
