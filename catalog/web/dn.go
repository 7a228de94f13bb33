package web

import (
	"crypto/x509/pkix"
	"encoding/asn1"
	"fmt"
	"slices"
	"strings"
)

var nameKeywords = map[string]string{
	"2.5.4.3": "CN", "2.5.4.6": "C", "2.5.4.7": "L", "2.5.4.8": "ST", "2.5.4.9": "STREET", "2.5.4.10": "O", "2.5.4.11": "OU",
	"0.9.2342.19200300.100.1.1": "UID", "0.9.2342.19200300.100.1.25": "DC",
}

// distinguishedName writes a certificate's raw subject or issuer in the form of
// RFC 1779, which the patterns in NiFi flows are written against.
func distinguishedName(der []byte) string {
	var sequence pkix.RDNSequence
	if _, err := asn1.Unmarshal(der, &sequence); err != nil {
		return fmt.Sprintf("#%x", der)
	}
	var names []string
	for _, set := range slices.Backward(sequence) {
		pairs := make([]string, len(set))
		for i, pair := range set {
			keyword, known := nameKeywords[pair.Type.String()]
			if !known {
				keyword = "OID." + pair.Type.String()
			}
			pairs[i] = keyword + "=" + quoteName(fmt.Sprint(pair.Value))
		}
		names = append(names, strings.Join(pairs, " + "))
	}
	return strings.Join(names, ", ")
}

var nameEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

// quoteName keeps a value from passing for more than one.
func quoteName(value string) string {
	if strings.ContainsAny(value, ",+=\n<>#;\\\"") || strings.Contains(value, "  ") || strings.Trim(value, " ") != value {
		return `"` + nameEscapes.Replace(value) + `"`
	}
	return value
}
