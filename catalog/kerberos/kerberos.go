// Package kerberos has the services that say who to log in to Kerberos as.
package kerberos

import (
	"context"

	"runnel.example/runnel/catalog/internal/krb"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// All is the family's components.
var All = []*component.Type{KerberosKeytabUserService, KerberosPasswordUserService}

const (
	services = "org.apache.nifi.kerberos."
	nar      = "nifi-kerberos-user-service-nar"
)

// KerberosKeytabUserService logs in with a keytab.
var KerberosKeytabUserService = component.Service(services+"KerberosKeytabUserService", "Logs other components in to Kerberos with a principal and a keytab.",
	func(s *component.Spec) service.KerberosUser {
		s.Provides(service.KerberosAPI, service.SelfContainedKerberosAPI)
		principal := declarePrincipal(s)
		keytab := component.Prop(s, "Kerberos Keytab", component.File, "The file with the principal's keys. It is read again at each login.").Environment()
		return declareUser(s, func() service.KerberosCredentials {
			return service.KerberosCredentials{Principal: principal.Get(), Keytab: keytab.Get()}
		})
	}).In(nar)

// KerberosPasswordUserService logs in with a password.
var KerberosPasswordUserService = component.Service(services+"KerberosPasswordUserService", "Logs other components in to Kerberos with a principal and a password.",
	func(s *component.Spec) service.KerberosUser {
		s.Provides(service.KerberosAPI)
		principal := declarePrincipal(s)
		password := component.Prop(s, "Kerberos Password", component.NonEmpty, "The principal's password.").Sensitive()
		return declareUser(s, func() service.KerberosCredentials {
			return service.KerberosCredentials{Principal: principal.Get(), Password: password.Get()}
		})
	}).In(nar)

type user func() service.KerberosCredentials

func (u user) KerberosCredentials() service.KerberosCredentials { return u() }

func declarePrincipal(s *component.Spec) *component.Property[string] {
	return component.Prop(s, "Kerberos Principal", component.NonEmpty, "Who to log in as, such as etl@EXAMPLE.COM. The realm may be left out if it is the default one.").Environment()
}

func declareUser(s *component.Spec, u user) user {
	s.Tags("kerberos", "gssapi", "login", "credentials")
	s.Details(prose.Markdown(
		"The realms are read from the file that the environment variable ´"+krb.ConfigVariable+"´ names, or else from ´/etc/krb5.conf´. Its ´include´ and ´includedir´ lines are not followed.",
		"Enabling the service asks nothing of the key distribution centre. A component logs in when it connects.",
		"Tested against MIT Kerberos 1.20, with AES keys."))
	s.Validate(func() error {
		_, err := krb.NewClient(u())
		return err
	})
	s.Verify("Log in", func(ctx context.Context, _ expression.Attributes) (string, error) {
		client, err := krb.Login(ctx, u)
		if err != nil {
			return "", err
		}
		client.Destroy()
		return "The key distribution centre has granted a ticket.", nil
	})
	return u
}
