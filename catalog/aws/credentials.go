package aws

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/javaprops"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// AWSCredentialsProviderControllerService says who the processors for AWS are.
var AWSCredentialsProviderControllerService = component.Service(
	"org.apache.nifi.processors.aws.credentials.provider.service.AWSCredentialsProviderControllerService",
	"Gives credentials to the processors for Amazon Web Services and for other S3 servers.", credentialsService).In(bundle)

const credentialsDetails = `Set at most one source: a key pair, a file, a profile, anonymous access, or the default chain. With none, the default
chain is used: the ´AWS_´ variables of the environment, the files in ´~/.aws´, a web identity token, and then the role of the container or the instance.

With Assume Role ARN, those credentials are exchanged for the role's. With OAuth2 Access Token Provider too, its access token is exchanged instead.

Nothing is read or asked for until a processor needs it. Temporary credentials are renewed five minutes before they end,
and Credentials File is read again every minute.

Key pairs and files were tested against SeaweedFS 4.18, and roles against a stand-in for STS. The roles of containers and instances were not tested.`

const credentialsAPI = "org.apache.nifi.processors.aws.credentials.provider.AwsCredentialsProviderService"

// CredentialsSource is what the processors ask of a credentials service.
type CredentialsSource interface {
	Credentials() aws.CredentialsProvider
}

type identity struct {
	useDefault, anonymous               *component.Property[bool]
	accessKey, secretKey, file, profile *component.Property[string]

	role, sessionName, externalID, stsRegion, stsEndpoint *component.Property[string]
	sessionSeconds                                        *component.Property[int]
	tls                                                   *component.Property[service.TLSProvider]
	proxy                                                 *component.Property[service.ProxyProvider]
	tokens                                                *component.Property[service.TokenProvider]

	provider aws.CredentialsProvider
	wire     *httpclient.Wire
}

func credentialsService(s *component.Spec) CredentialsSource {
	id := new(identity)
	id.useDefault = component.Prop(s, "Use Default Credentials", component.Bool, "Whether to use the default chain, as is done when nothing else is set.").
		Default("false").Optional().Formerly("default-credentials")
	id.accessKey = component.Prop(s, "Access Key ID", component.NonEmpty, "The first half of a key pair.").
		Optional().Sensitive().Environment().Formerly("Access Key")
	id.secretKey = component.Prop(s, "Secret Access Key", component.NonEmpty, "The second half of a key pair.").
		Optional().Sensitive().Environment().Formerly("Secret Key")
	id.file = component.Prop(s, "Credentials File", component.File, "A properties file with `accessKey` and `secretKey`.").Optional()
	id.profile = component.Prop(s, "Profile Name", component.NonEmpty, "A profile in the files under `~/.aws`.").
		Optional().Environment().Formerly("profile-name")
	id.anonymous = component.Prop(s, "Use Anonymous Credentials", component.Bool, "Whether to send requests unsigned, as a public bucket allows.").
		Default("false").Optional().Formerly("anonymous-credentials")
	id.declareRole(s)

	s.Provides(credentialsAPI)
	s.Tags("aws", "s3", "credentials", "provider")
	s.Details(prose.Markdown(credentialsDetails))
	s.Validate(id.validate)
	s.Verify("Obtain credentials", id.verify)
	s.OnStart(func(context.Context) error {
		id.provider = id.build()
		return nil
	})
	s.OnStop(func() error {
		id.wire.CloseIdleConnections()
		return nil
	})
	return id
}

func (id *identity) declareRole(s *component.Spec) {
	id.role = component.Prop(s, "Assume Role ARN", component.NonEmpty, "A role to act as.").Optional()
	id.sessionName = component.Prop(s, "Assume Role Session Name", component.NonEmpty, "What the account's logs call the session.").When(id.role)
	id.sessionSeconds = component.Prop(s, "Assume Role Session Time", component.IntBetween(900, 3600), "How many seconds the role's credentials last.").
		Default("3600").Optional().When(id.role).Formerly("Session Time")
	id.externalID = component.Prop(s, "Assume Role External ID", component.NonEmpty, "The external ID that the role's policy asks for.").
		Optional().When(id.role).Formerly("assume-role-external-id")
	id.tls = component.Prop(s, "Assume Role SSL Context Service", service.TLS, "The certificates to trust and to present at STS.").
		Optional().When(id.role).Formerly("assume-role-ssl-context-service")
	id.proxy = component.Prop(s, "Assume Role Proxy Configuration Service", service.Proxy, "The proxy to reach STS through.").
		Optional().When(id.role).Formerly("assume-role-proxy-configuration-service")
	id.stsRegion = component.Prop(s, "Assume Role STS Region", regionKind(), "The region of STS.").
		Default(defaultRegion).Optional().When(id.role).Formerly("assume-role-sts-region")
	id.stsEndpoint = component.Prop(s, "Assume Role STS Endpoint Override", component.NonEmpty, "A URL or a host to use in place of the region's STS.").
		Optional().When(id.role).Formerly("assume-role-sts-endpoint")
	id.tokens = component.Prop(s, "OAuth2 Access Token Provider", service.OAuth2, "Gives a web identity token to exchange for the role.").
		Optional().When(id.role)
	transfer.ObsoleteProxy(s, "assume-role-proxy-host", "assume-role-proxy-port")
	s.Obsolete("assume-role-sts-signer-override", "Assume Role STS Signer Override")
	s.Obsolete(obsoleteSigner...)
}

var obsoleteSigner = []string{"custom-signer-class-name", "Custom Signer Class Name", "custom-signer-module-location", "Custom Signer Module Location"}

func (id *identity) validate() error {
	if id.accessKey.IsSet() != id.secretKey.IsSet() {
		return id.secretKey.Invalidf("must be set together with %s", id.accessKey.Name())
	}
	var chosen []string
	choose := func(name string, is bool) {
		if is {
			chosen = append(chosen, name)
		}
	}
	choose(id.useDefault.Name(), id.useDefault.Get())
	choose(id.accessKey.Name(), id.accessKey.IsSet())
	choose(id.file.Name(), id.file.IsSet())
	choose(id.profile.Name(), id.profile.IsSet())
	choose(id.anonymous.Name(), id.anonymous.Get())
	if len(chosen) > 1 {
		return fmt.Errorf("only one source of credentials may be set, and these are: %s", strings.Join(chosen, ", "))
	}
	return nil
}

func (id *identity) Credentials() aws.CredentialsProvider { return id.provider }

func (id *identity) build() aws.CredentialsProvider {
	if !id.role.IsSet() {
		return id.own()
	}
	const timeout = 30 * time.Second
	id.wire = httpclient.NewWire(httpclient.Options{TLS: id.tls.Get(), Proxy: id.proxy.Get(), Connect: timeout, Read: timeout, Write: timeout})
	options := sts.Options{Region: id.stsRegion.Get(), Credentials: id.own(), HTTPClient: exchanger{id.wire}, Retryer: newRetryer()}
	if endpoint := id.stsEndpoint.Get(); strings.Contains(endpoint, "://") {
		options.BaseEndpoint = &endpoint
	} else if endpoint != "" {
		options.BaseEndpoint = new("https://" + endpoint)
	}
	client, duration := sts.New(options), time.Duration(id.sessionSeconds.Get())*time.Second
	if !id.tokens.IsSet() {
		return cached(stscreds.NewAssumeRoleProvider(client, id.role.Get(), func(o *stscreds.AssumeRoleOptions) {
			o.RoleSessionName, o.Duration, o.ExternalID = id.sessionName.Get(), duration, given(id.externalID.Get())
		}))
	}
	return cached(aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
		token, err := id.tokens.Get().AccessToken(ctx)
		if err != nil {
			return aws.Credentials{}, err
		}
		return stscreds.NewWebIdentityRoleProvider(client, id.role.Get(), webToken(token), func(o *stscreds.WebIdentityRoleOptions) {
			o.RoleSessionName, o.Duration = id.sessionName.Get(), duration
		}).Retrieve(ctx)
	}))
}

type webToken string

func (t webToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

const renewEarly = 5 * time.Minute

func cached(provider aws.CredentialsProvider) aws.CredentialsProvider {
	return aws.NewCredentialsCache(provider, func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewEarly })
}

// own is the credentials before any role is assumed.
func (id *identity) own() aws.CredentialsProvider {
	switch {
	case id.anonymous.Get():
		return aws.AnonymousCredentials{}
	case id.accessKey.IsSet():
		return credentials.NewStaticCredentialsProvider(id.accessKey.Get(), id.secretKey.Get(), "")
	case id.file.IsSet():
		return cached(aws.CredentialsProviderFunc(id.fromFile))
	}
	return cached(aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
		loaded, err := config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(id.profile.Get()), config.WithDefaultRegion(defaultRegion))
		if err != nil {
			return aws.Credentials{}, err
		}
		return loaded.Credentials.Retrieve(ctx)
	}))
}

func (id *identity) fromFile(context.Context) (aws.Credentials, error) {
	text, err := os.ReadFile(id.file.Get())
	if err != nil {
		return aws.Credentials{}, err
	}
	values, err := javaprops.Parse(string(text))
	access, secret := values["accessKey"], values["secretKey"]
	if err != nil || access == nil || secret == nil {
		return aws.Credentials{}, errors.Join(fmt.Errorf("%s must have the properties accessKey and secretKey", id.file.Get()), err)
	}
	return aws.Credentials{
		AccessKeyID: strings.TrimSpace(access[len(access)-1]), SecretAccessKey: strings.TrimSpace(secret[len(secret)-1]),
		CanExpire: true, Expires: time.Now().Add(renewEarly + time.Minute),
	}, nil
}

func (id *identity) verify(ctx context.Context, _ expression.Attributes) (string, error) {
	if id.anonymous.Get() && !id.role.IsSet() {
		return "", component.Skip("Requests are not signed.")
	}
	provider := id.build()
	defer id.wire.CloseIdleConnections()
	_, err := provider.Retrieve(ctx)
	return "There are credentials. Verify a processor to see whether its server accepts them.", err
}

// exchanger is an HTTP client that follows no redirect, which a signature would not survive.
type exchanger struct{ *httpclient.Wire }

func (e exchanger) Do(request *http.Request) (*http.Response, error) { return e.RoundTrip(request) }
