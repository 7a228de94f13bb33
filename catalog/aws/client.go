package aws

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/encoding/httpbinding"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// width is how many requests one task has under way.
const width = 8

// client is the properties that say how to reach S3. The processors have them in different
// orders, so each group has a method that declares it.
type client struct {
	spec             *component.Spec
	region, endpoint *component.Property[string]
	custom           *component.Expression[string]
	credentials      *component.Property[CredentialsSource]
	timeout          *component.Property[time.Duration]
	tls              *component.Property[service.TLSProvider]
	proxy            *component.Property[service.ProxyProvider]
	// pathStyle is nil where the processor has no such property.
	pathStyle *component.Property[bool]

	once sync.Once
	wire *httpclient.Wire
	sdk  *s3.Client
}

func newClient(s *component.Spec) *client {
	c := &client{spec: s}
	s.Tags("amazon", "aws", "s3")
	s.Obsolete(obsoleteSigner...)
	s.Obsolete("Signer Override", "Access Key", "Secret Key", "Credentials File", "Owner", "Write Permission User List")
	transfer.ObsoleteProxy(s, "Proxy Host", "Proxy Host Port", "proxy-user-name", "proxy-user-password")
	s.OnStop(func() error {
		c.wire.CloseIdleConnections()
		return nil
	})
	return c
}

func (c *client) declareRegion() {
	c.region = component.Prop(c.spec, "Region", regionKind(globalRegions, customRegion), "The bucket's region.").Default(defaultRegion).Formerly("aws-region")
	c.custom = component.Expr(c.spec, "Custom Region", component.NonEmpty, "A region that is not in the list, such as another provider's.").When(c.region, customRegion)
	c.spec.Migrate(func(properties map[string]string) {
		if properties[c.region.Name()] == "attribute-defined-region" {
			properties[c.region.Name()], properties[c.custom.Name()] = customRegion, "${s3.region}"
		}
	})
}

func (c *client) declareCredentials() {
	c.credentials = component.Prop(c.spec, "AWS Credentials Provider Service", component.ServiceOf[CredentialsSource](credentialsAPI),
		"The service that says who is asking.").Formerly("AWS Credentials Provider service")
}

func (c *client) declareTimeout() {
	c.timeout = component.Prop(c.spec, "Communications Timeout", component.Duration,
		"The longest wait for a connection, or for any progress on it.").Default("30 secs")
}

func (c *client) declareEndpoint() {
	c.tls = httpclient.DeclareTLS(c.spec)
	c.endpoint = component.Prop(c.spec, "Endpoint Override URL", component.NewKind("URL", parseEndpoint),
		"The server to use in place of the region's, such as `https://s3.example.com:9000`. The bucket then goes in the path.").Optional().Environment()
}

func parseEndpoint(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	if u, err := url.Parse(text); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" {
		return "", errors.New("must be an http or https URL, with no password and no query")
	}
	return text, nil
}

func (c *client) declareProxy() { c.proxy = httpclient.DeclareProxy(c.spec) }

func (c *client) declareEncryption() {
	component.Prop(c.spec, "Encryption Service", component.ServiceOf[any]("org.apache.nifi.processors.aws.s3.AmazonS3EncryptionService"),
		"Says how to encrypt. A bucket's default encryption needs none.").Optional().Formerly("encryption-service").Unsupported("encryption services for S3")
}

// newRetryer tries three times in about two seconds. Longer waits are the flow's to choose.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.RateLimiter, o.Backoff = ratelimit.None, retry.NewExponentialJitterBackoff(time.Second)
	})
}

func (c *client) usesPaths() bool {
	return c.endpoint.Get() != "" || c.pathStyle != nil && c.pathStyle.Get()
}

// api is made at first use, which may be a verification.
func (c *client) api() *s3.Client {
	c.once.Do(func() {
		timeout := c.timeout.Get()
		c.wire = httpclient.NewWire(httpclient.Options{
			TLS: c.tls.Get(), Proxy: c.proxy.Get(), Connect: timeout, Read: timeout, Write: timeout, Only: httpclient.HTTP1,
			Idle: &httpclient.Idle{Connections: 64, Timeout: 15 * time.Second}, // S3 closes them after about 20
		})
		provider := c.credentials.Get().Credentials()
		if _, anonymous := provider.(aws.AnonymousCredentials); !anonymous {
			provider = signedIn{provider}
		}
		c.sdk = s3.New(s3.Options{
			Region: defaultRegion, Credentials: provider, BaseEndpoint: given(c.endpoint.Get()), UsePathStyle: c.usesPaths(),
			HTTPClient: exchanger{c.wire}, Retryer: newRetryer(),
			RequestChecksumCalculation: aws.RequestChecksumCalculationWhenSupported,
			ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
		})
	})
	return c.sdk
}

// signedIn marks a failure to get credentials as no fault of any FlowFile's.
type signedIn struct{ aws.CredentialsProvider }

func (s signedIn) Retrieve(ctx context.Context) (aws.Credentials, error) {
	found, err := s.CredentialsProvider.Retrieve(ctx)
	if err != nil {
		err = transfer.Down(err)
	}
	return found, err
}

// verify declares a step, after which no connection stays open.
func (c *client) verify(name string, step component.VerifyFunc) {
	c.spec.Verify(name, func(ctx context.Context, attributes expression.Attributes) (string, error) {
		defer func() { c.wire.CloseIdleConnections() }()
		return step(ctx, attributes)
	})
}

func (c *client) regionOf(f expression.Attributes) (string, error) {
	if c.region.Get() == customRegion {
		return c.custom.Eval(f)
	}
	return c.region.Get(), nil
}

// object is where one is.
type object struct{ region, bucket, key string }

// in is the option that sends a request to the object's region.
func (o object) in(options *s3.Options) { options.Region = o.region }

func (o object) String() string { return "s3://" + o.bucket + "/" + o.key }

func (o object) job() transfer.Job {
	return transfer.Job{Server: o.region + " " + o.bucket, Target: o.String()}
}

func (o object) escapedKey() string { return httpbinding.EscapePath(o.key, false) }

// url is the address of an object that has just been reached.
func (c *client) url(o object) string {
	endpoint, err := c.api().Options().EndpointResolverV2.ResolveEndpoint(context.Background(), s3.EndpointParameters{
		Bucket: &o.bucket, Region: &o.region, Endpoint: given(c.endpoint.Get()), ForcePathStyle: new(c.usesPaths()),
	})
	if err != nil {
		return o.String()
	}
	return strings.TrimSuffix(endpoint.URI.String(), "/") + "/" + o.escapedKey()
}

// address is the properties that name an object.
type address struct {
	client      *client
	bucket, key *component.Expression[string]
}

func (c *client) declareAddress(bucket, key string) address {
	return address{
		client: c,
		bucket: component.Expr(c.spec, bucket, component.NonEmpty, "The name of the bucket.").Default("${s3.bucket}"),
		key:    component.Expr(c.spec, key, component.NonEmpty, "The object's key.").Default("${filename}"),
	}
}

func (a address) eval(f expression.Attributes) (o object, err error) {
	var errs [3]error
	o.region, errs[0] = a.client.regionOf(f)
	o.bucket, errs[1] = a.bucket.Eval(f)
	o.key, errs[2] = a.key.Eval(f)
	return o, errors.Join(errs[:]...)
}

// verifyBucket declares a step that asks for the bucket.
func (a address) verifyBucket(name string) {
	a.client.verify(name, func(ctx context.Context, attributes expression.Attributes) (string, error) {
		bucket, err := transfer.ForVerify(a.bucket, attributes)
		if err != nil {
			return "", err
		}
		region, err := a.client.regionOf(attributes)
		if err != nil {
			return "", err
		}
		_, err = a.client.api().HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &bucket}, object{region: region}.in)
		return fmt.Sprintf("The bucket %s is there, and the credentials are accepted.", bucket), err
	})
}

func declareVersion(s *component.Spec) *component.Expression[string] {
	return component.Expr(s, "Version", component.String, "The object's version. Without it, the latest is meant.").Optional()
}
