package service

import "runnel.example/runnel/component"

// NiFi's names for a [KerberosUser]. There only one with a keytab is self-contained.
const (
	KerberosAPI              = "org.apache.nifi.kerberos.KerberosUserService"
	SelfContainedKerberosAPI = "org.apache.nifi.kerberos.SelfContainedKerberosUserService"
)

// The kinds of the properties that refer to one.
var (
	Kerberos              = component.ServiceOf[KerberosUser](KerberosAPI)
	SelfContainedKerberos = component.ServiceOf[KerberosUser](SelfContainedKerberosAPI)
)

// KerberosUser says who to log in to Kerberos as. It gives credentials and not tickets, so that
// only the families that log in link a Kerberos library. It is safe for concurrent use.
type KerberosUser interface {
	KerberosCredentials() KerberosCredentials
}

// KerberosCredentials has a keytab or a password.
type KerberosCredentials struct {
	// Principal is in the default realm unless it names another.
	Principal string
	// Keytab is the path of a file, which may be replaced while the service runs.
	Keytab string
	// Password must stay out of logs and errors.
	Password string
}
