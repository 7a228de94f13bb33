// Package dn writes the distinguished names of certificates as Java does.
package dn

import (
	"cmp"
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

// Spaced writes a certificate's raw subject or issuer in the form of RFC 1779,
// which the patterns of ListenHTTP are written against.
func Spaced(der []byte) string {
	return joinName(der, ", ", " + ", func(pair pkix.AttributeTypeAndValue) string {
		value := fmt.Sprint(pair.Value)
		// Quotes keep one value from passing for several.
		if strings.ContainsAny(value, ",+=\n<>#;\\\"") || strings.Contains(value, "  ") || strings.Trim(value, " ") != value {
			value = `"` + quotedNameEscapes.Replace(value) + `"`
		}
		return cmp.Or(nameKeywords[pair.Type.String()], "OID."+pair.Type.String()) + "=" + value
	})
}

var quotedNameEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

// Compact writes it in the form of RFC 2253, as InvokeHTTP reports it.
func Compact(der []byte) string {
	return joinName(der, ",", "+", func(pair pkix.AttributeTypeAndValue) string {
		keyword, known := nameKeywords[pair.Type.String()]
		if !known {
			return pkix.RDNSequence{{pair}}.String()
		}
		// The standard library escapes text only under keywords that it knows, and it lacks DC and UID.
		return keyword + strings.TrimPrefix(pkix.Name{CommonName: fmt.Sprint(pair.Value)}.String(), "CN")
	})
}

func joinName(der []byte, between, within string, format func(pkix.AttributeTypeAndValue) string) string {
	var sequence pkix.RDNSequence
	if _, err := asn1.Unmarshal(der, &sequence); err != nil {
		return fmt.Sprintf("#%x", der)
	}
	var names []string
	for _, set := range slices.Backward(sequence) {
		pairs := make([]string, len(set))
		for i, pair := range set {
			pairs[i] = format(pair)
		}
		names = append(names, strings.Join(pairs, within))
	}
	return strings.Join(names, between)
}
