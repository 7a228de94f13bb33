// Package krb logs in to Kerberos.
package krb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/keytab"

	"runnel.example/runnel/component/service"
)

// ConfigVariable names the file that says where the realms' key distribution centres are.
const ConfigVariable = "KRB5_CONFIG"

// Login returns a client that has a ticket-granting ticket, and renews it until it is destroyed.
func Login(ctx context.Context, user service.KerberosUser) (*client.Client, error) {
	credentials := user.KerberosCredentials()
	cl, err := NewClient(credentials)
	if err != nil {
		return nil, err
	}
	// The library takes no context, but gives up on each centre after some seconds.
	result := make(chan error)
	go func() {
		select {
		case result <- cl.Login():
		case <-ctx.Done():
			cl.Destroy()
		}
	}()
	select {
	case err = <-result:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot log in to Kerberos as %s: %w", credentials.Principal, err)
	}
	return cl, nil
}

// NewClient reads the configuration and the keytab, and touches no network.
func NewClient(credentials service.KerberosCredentials) (*client.Client, error) {
	path := cmp.Or(os.Getenv(ConfigVariable), "/etc/krb5.conf")
	settings, err := config.Load(path)
	// What it reports as unsupported are leftovers of Kerberos 4, and it reads the rest.
	if _, harmless := errors.AsType[config.UnsupportedDirective](err); err != nil && !harmless {
		return nil, fmt.Errorf("cannot read the Kerberos configuration, whose path %s sets: %w", ConfigVariable, err)
	}
	name, realm := credentials.Principal, settings.LibDefaults.DefaultRealm
	if at := strings.LastIndexByte(name, '@'); at >= 0 {
		name, realm = name[:at], name[at+1:]
	}
	if realm == "" {
		return nil, fmt.Errorf("the principal %s names no realm, and %s has no default_realm", credentials.Principal, path)
	}
	// Active Directory does not answer the offer of FAST as the library demands.
	withoutFAST := client.DisablePAFXFAST(true)
	if credentials.Keytab == "" {
		return client.NewWithPassword(name, realm, credentials.Password, settings, withoutFAST), nil
	}
	data, err := os.ReadFile(credentials.Keytab)
	if err != nil {
		return nil, err
	}
	keys := keytab.New()
	if keys.Unmarshal(data) != nil { // its errors quote the file, keys and all
		return nil, fmt.Errorf("%s is not a keytab, or is damaged", credentials.Keytab)
	}
	return client.NewWithKeytab(name, realm, keys, settings, withoutFAST), nil
}
