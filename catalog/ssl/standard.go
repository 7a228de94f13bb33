package ssl

import (
	"cmp"
	"errors"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// StandardSSLContextService provides TLS from Java key stores.
var StandardSSLContextService = component.Service("org.apache.nifi.ssl.StandardSSLContextService",
	"Provides a private key and trusted certificates for TLS, from JKS or PKCS12 files.",
	func(s *component.Spec) service.TLSProvider {
		return declareStores(s, protocol("SSL", "TLS", "TLSv1.3", "TLSv1.2", "TLSv1.1", "TLSv1"))
	}).In(artifact)

// StandardRestrictedSSLContextService is a type of its own in NiFi, with fewer protocols to choose from.
var StandardRestrictedSSLContextService = component.Service("org.apache.nifi.ssl.StandardRestrictedSSLContextService",
	"Does what StandardSSLContextService does. It is here for the flows that name it.",
	func(s *component.Spec) service.TLSProvider {
		s.Provides("org.apache.nifi.ssl.RestrictedSSLContextService")
		return declareStores(s, modernProtocol)
	}).In(artifact)

var storeType = component.Convert(component.OneOf("BCFKS", "PKCS12", "JKS"), func(name string) (string, error) {
	if name == "BCFKS" {
		return "", component.NotSupported("BCFKS stores; convert the file to PKCS12 with keytool -importkeystore")
	}
	return name, nil
})

func declareStores(s *component.Spec, protocols component.Kind[uint16]) service.TLSProvider {
	const typeDoc = "The format of the file. As in Java, either of JKS and PKCS12 reads both."
	keyFile := component.Prop(s, "Keystore Filename", component.File, "The file with the private key and its certificates. A server needs one.").Optional().Environment()
	storePassword := component.Prop(s, "Keystore Password", component.NonEmpty, "Opens the key store.").Optional().Sensitive()
	keyPassword := component.Prop(s, "Key Password", component.NonEmpty, "Opens the private key, if its password is not the store's.").
		Optional().Sensitive().Formerly("key-password")
	keyType := component.Prop(s, "Keystore Type", storeType, typeDoc).Optional()
	trustFile := component.Prop(s, "Truststore Filename", component.File, "The file with the certificates to trust. Without one, the system's authorities are trusted for servers, and no client can be verified.").
		Optional().Environment()
	trustPassword := component.Prop(s, "Truststore Password", component.String, "Opens the trust store.").Optional().Sensitive()
	trustType := component.Prop(s, "Truststore Type", storeType, typeDoc).Optional()
	newest := component.Prop(s, "TLS Protocol", protocols, protocolDoc).Optional().Default("TLS").Formerly("SSL Protocol")
	s.Provides("org.apache.nifi.ssl.SSLContextService")
	s.Tags("certificate", "jks", "keystore", "p12", "pkcs12", "ssl", "tls", "truststore")
	s.Details("The files are read when the service is enabled; enable it again after renewing them. " +
		"A PKCS12 key store must hold one private key, under the store's password. A JKS store may hold several, and the one that suits the peer is used. " +
		"A key store that is named as the trust store gives its trusted entries and its keys' own certificates.\n\n" +
		"Tested with stores made by keytool and OpenSSL.")

	loadKeys := func(p *provider) error {
		switch {
		case keyFile.IsSet() != storePassword.IsSet() || keyFile.IsSet() != keyType.IsSet():
			return keyFile.Invalidf("set this, %q and %q together, or none of them", storePassword.Name(), keyType.Name())
		case !keyFile.IsSet():
			return nil
		}
		store, err := openStore(keyFile.Get(), storePassword.Get())
		if err == nil {
			p.keys, err = store.keys(cmp.Or(keyPassword.Get(), storePassword.Get()))
		}
		if err != nil {
			return keyFile.Invalidf("cannot use %s: %v", keyFile.Get(), err)
		}
		return nil
	}
	loadTrust := func(p *provider) error {
		switch {
		case trustFile.IsSet() != trustType.IsSet():
			return trustFile.Invalidf("set this and %q together, or neither", trustType.Name())
		case !trustFile.IsSet():
			p.byDefault = true
			return nil
		}
		store, err := openStore(trustFile.Get(), trustPassword.Get())
		if err == nil {
			err = p.trust(store.trusted)
		}
		if err != nil {
			return trustFile.Invalidf("cannot use %s: %v", trustFile.Get(), err)
		}
		return nil
	}
	return provide(s, func(p *provider) error {
		p.newest = newest.Get()
		err := errors.Join(loadKeys(p), loadTrust(p))
		if err == nil && !keyFile.IsSet() && !trustFile.IsSet() {
			return errors.New("set a key store, a trust store or both")
		}
		return err
	})
}
