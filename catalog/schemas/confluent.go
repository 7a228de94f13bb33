package schemas

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

// ConfluentRegistry is the service ConfluentSchemaRegistry.
var ConfluentRegistry = component.Service(confluentPackage+"ConfluentSchemaRegistry",
	"Fetches schemas from a Confluent Schema Registry, by subject or by id.", declareConfluent).In(confluentBundle)

const (
	headerPrefix = "request.header."
	basic        = "BASIC"
)

const confluentDetails = "A schema's name is its subject. The schemas that one refers to are fetched with it, up to 1,000. " +
	"The URLs are tried in order until one has the schema. Redirects are not followed, and a reply may be 32 MB.\n\n" +
	"A FlowFile whose schema the registry lacks goes to failure. If a registry cannot be reached or reports a fault of its own, " +
	"the FlowFile stays in its queue and is tried again.\n\n" +
	"This service follows Confluent's published REST API. It is tested against a mock of that API, not against a real registry."

var registryURLs = component.NewKind("list of URLs", func(text string) (urls []string, err error) {
	for part := range strings.SplitSeq(text, ",") {
		u, err := url.Parse(strings.TrimSpace(part))
		switch {
		case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.RawQuery != "" || u.Fragment != "":
			return nil, errors.New("must be http or https URLs, separated by commas")
		case u.User != nil:
			return nil, errors.New("must hold no credentials: use Username and Password")
		}
		urls = append(urls, strings.TrimRight(u.String(), "/"))
	}
	return urls, nil
})

type confluentProperties struct {
	urls               *component.Property[[]string]
	tls                *component.Property[service.TLSProvider]
	timeout, lifetime  *component.Property[time.Duration]
	size               *component.Property[int]
	username, password *component.Property[string]
	headers            *component.Dynamic[*component.Property[string]]
}

func declareConfluent(s *component.Spec) record.SchemaRegistry {
	p := &confluentProperties{
		urls: component.Prop(s, "Schema Registry URLs", registryURLs, "The registry's base URLs, separated by commas.").
			Environment().Default("http://localhost:8081").Formerly("url"),
		tls: component.Prop(s, "SSL Context Service", service.TLS, "The certificates to trust and to present.").Optional().Formerly("ssl-context"),
		timeout: component.Prop(s, "Communications Timeout", component.Duration, "The longest that one request may take.").
			Default("30 secs").Formerly("timeout"),
		size: component.Prop(s, "Cache Size", component.NonNegativeInt, "How many schemas to keep.").Default("1000").Formerly("cache-size"),
		lifetime: component.Prop(s, "Cache Expiration", component.Duration, "How long a schema is used before it is fetched again.").
			Default("1 hour").Formerly("cache-expiration"),
	}
	authentication := component.Prop(s, "Authentication Type", component.OneOf(basic, "NONE"), "How to sign in to the registry.").
		Default("NONE").Optional().Formerly("authentication-type")
	p.username = component.Prop(s, "Username", component.NonEmpty, "The user's name, or an API key.").When(authentication, basic).Optional().Formerly("username")
	p.password = component.Prop(s, "Password", component.NonEmpty, "The user's password, or the API key's secret.").
		When(authentication, basic).Optional().Sensitive().Formerly("password")
	p.headers = component.DynamicProp(s, headerPrefix+"NAME", component.NonEmpty, "The value of a header to send with each request.")
	s.Validate(func() error { return p.validate(authentication.Get() == basic) })

	r := &confluentRegistry{}
	s.OnStart(func(context.Context) error {
		r.client, r.lifetime, r.cache = p.client(), p.lifetime.Get(), lru.New[record.SchemaID, *fetched](p.size.Get())
		return nil
	})
	s.OnStop(func() error {
		if r.client != nil {
			r.client.http.CloseIdleConnections()
		}
		return nil
	})
	s.Verify("Reach the registry", func(ctx context.Context, _ expression.Attributes) (string, error) {
		client := p.client()
		defer client.http.CloseIdleConnections()
		return "The registry answers.", client.get(ctx, "/subjects?limit=1", new([]string))
	})
	s.Provides(service.SchemaRegistryAPI)
	s.Tags("schema", "registry", "confluent", "avro", "kafka")
	s.Details(confluentDetails)
	return r
}

func (p *confluentProperties) validate(signsIn bool) error {
	var problems []error
	if p.tls.IsSet() && slices.ContainsFunc(p.urls.Get(), func(u string) bool { return !strings.HasPrefix(u, "https:") }) {
		problems = append(problems, p.urls.Invalidf("must all be https when %s is set", p.tls.Name()))
	}
	for _, needed := range []*component.Property[string]{p.username, p.password} {
		if signsIn && !needed.IsSet() {
			problems = append(problems, needed.Invalidf("is required for %s authentication", basic))
		}
	}
	if strings.Contains(p.username.Get(), ":") {
		problems = append(problems, p.username.Invalidf("must not contain a colon"))
	}
	for _, e := range p.headers.All() {
		if name, prefixed := strings.CutPrefix(e.Name, headerPrefix); !prefixed || !httpclient.IsToken(name) {
			problems = append(problems, e.Value.Invalidf("must be named %s and then the name of a header", headerPrefix))
		} else if strings.ContainsFunc(e.Value.Get(), unicode.IsControl) {
			problems = append(problems, e.Value.Invalidf("must be one line of text"))
		}
	}
	return errors.Join(problems...)
}

func (p *confluentProperties) client() *confluentClient {
	c := &confluentClient{
		urls:   p.urls.Get(),
		header: http.Header{"Accept": {"application/vnd.schemaregistry.v1+json, application/json"}},
		http: &http.Client{
			Transport: httpclient.NewWire(httpclient.Options{TLS: p.tls.Get(), Connect: p.timeout.Get(), Read: p.timeout.Get()}), Timeout: p.timeout.Get(),
			// Headers may hold secrets, which must go nowhere else.
			CheckRedirect: httpclient.NoRedirect,
		},
	}
	for _, e := range p.headers.All() {
		c.header.Set(strings.TrimPrefix(e.Name, headerPrefix), e.Value.Get())
	}
	if p.username.IsSet() {
		(&http.Request{Header: c.header}).SetBasicAuth(p.username.Get(), p.password.Get())
	}
	return c
}
