package lookup

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// REST is the service RestLookupService.
var REST = component.Service(servicePackage+"RestLookupService", "Looks up a record by calling an HTTP API.", declareREST).In(serviceBundle)

const (
	basicLogin, tokenLogin = "BASIC", "OAUTH2"
	lenient                = "RETURNED"
)

const restDetails = "The URL can refer to coordinates, and then to the FlowFile's attributes: `https://example.com/users/${id}`. " +
	"What an expression gives is percent-encoded, so it stays one piece of the path or the query. Only an expression at the very start of the URL is taken as it is. " +
	"`urlEncode()` is not needed, and does no harm.\n\n" +
	"| Coordinate | Meaning |\n| --- | --- |\n| `request.method` | `get`, the default, or `post`, `put` or `delete` |\n" +
	"| `request.body` | The body, which `post` and `put` need and `get` leaves out |\n| `mime.type` | The media type of that body |\n\n" +
	"The result is the first record of the answer, which may have 64 MB. An empty answer is no match. " +
	"The body of an error is never read as a result, and neither is an HTML page. " +
	"Redirects are followed unless they would change the method, and another scheme, host or port gets no credentials and none of your headers."

type restFinder struct {
	url                *component.Expression[string]
	reader             *component.Property[record.ReaderFactory]
	path               *component.Property[*recordpath.Path]
	handling           *component.Property[string]
	tls                *component.Property[service.TLSProvider]
	tokens             *component.Property[service.TokenProvider]
	proxy              *component.Property[service.ProxyProvider]
	username, password *component.Property[string]
	digest             *component.Property[bool]
	connect, read      *component.Property[time.Duration]
	headers            *component.Dynamic[*component.Expression[string]]

	wire   *httpclient.Wire
	client http.Client
}

func declareREST(s *component.Spec) service.RecordFinder {
	const former = "rest-lookup-"
	r := &restFinder{
		url:    component.Expr(s, "URL", component.NonEmpty, "An http or https URL, with expressions for what is looked up.").Formerly(former + "url"),
		reader: recordio.DeclareReader(s, "Record Reader").Formerly(former + "record-reader"),
		path: component.Prop(s, "Record Path", recordpath.Kind, "The part of the answer to give. What is no record is given as one with a single field, and null is no match.").
			Optional().Environment().Formerly(former + "record-path"),
		handling: component.Prop(s, "Response Handling Strategy", component.Choices(
			component.Choice{Value: lenient, Label: "Returned", Doc: "404 and 410 are no match, and the others fail the lookup."},
			component.Choice{Value: "EVALUATED", Label: "Evaluated", Doc: "All fail the lookup."},
		), "What a status other than 2xx means.").Default(lenient).Formerly(former + "response-handling-strategy"),
		tls: httpclient.DeclareTLS(s).Formerly(former + "ssl-context-service"),
	}
	login := component.Prop(s, "Authentication Strategy", component.Choices(
		component.Choice{Value: "NONE", Label: "None", Doc: "Not at all, or by a header that you add."},
		component.Choice{Value: basicLogin, Label: "Basic", Doc: "With a name and a password."},
		component.Choice{Value: tokenLogin, Label: "OAuth2", Doc: "With a bearer token."},
	), "How to sign in.").Default("NONE").Formerly(former + "authentication-strategy")
	r.tokens = component.Prop(s, "OAuth2 Access Token Provider", service.OAuth2, "Gives the token. One that gets a 401 is not used again.").
		When(login, tokenLogin).Formerly(former + "oauth2-access-token-provider")
	r.proxy = httpclient.DeclareProxy(s)
	r.username = component.Prop(s, "Basic Authentication Username", httpclient.Credential, "The user.").
		Optional().Environment().When(login, basicLogin).Formerly(former + "basic-auth-username")
	r.password = component.Prop(s, "Basic Authentication Password", httpclient.Credential, "That user's password.").
		Optional().Environment().Sensitive().When(login, basicLogin).Formerly(former + "basic-auth-password")
	r.digest = component.Prop(s, "Use Digest Authentication", component.Bool, "Answers the server's digest challenge instead of sending the password.").
		Optional().Default("false").When(login, basicLogin).Formerly(former + "digest-auth")
	r.connect = component.Prop(s, "Connection Timeout", component.Duration, "The longest wait for a connection.").Default("5 secs").Formerly(former + "connection-timeout")
	r.read = component.Prop(s, "Read Timeout", component.Duration, "The longest wait for the server at each further step.").Default("15 secs").Formerly(former + "read-timeout")
	r.headers = component.DynamicExpr(s, "Header name", component.String, "Sends the header. Expressions see the FlowFile's attributes.").MayBeSensitive()

	s.Migrate(func(stored map[string]string) {
		// Flows from before there was a strategy signed in whenever they had a user.
		if _, chosen := stored[login.Name()]; !chosen && stored[r.username.Name()] != "" {
			stored[login.Name()] = basicLogin
		}
	})
	s.Validate(r.validate)
	s.OnStart(func(context.Context) error {
		r.wire = r.newWire()
		login := httpclient.Login{Username: r.username.Get(), Password: r.password.Get(), Digest: r.digest.Get()}
		r.client = http.Client{Transport: login.Over(r.wire), CheckRedirect: httpclient.RedirectIntact}
		return nil
	})
	s.OnStop(func() error {
		r.wire.CloseIdleConnections()
		return nil
	})
	s.Verify("Connect to the server", r.verify)
	s.Provides(service.LookupAPI, service.RecordLookupAPI)
	s.Tags("lookup", "enrich", "rest", "http")
	s.Details(restDetails)
	return r
}

func (r *restFinder) newWire() *httpclient.Wire {
	return httpclient.NewWire(httpclient.Options{TLS: r.tls.Get(), Proxy: r.proxy.Get(), Connect: r.connect.Get(), Read: r.read.Get(), Write: r.read.Get()})
}

func (r *restFinder) validate() (err error) {
	if text, literal := r.url.Literal(); literal {
		if _, problem := httpclient.ParseTarget(text); problem != nil {
			err = r.url.Invalidf("%v", problem)
		}
	}
	if strings.Contains(r.username.Get(), ":") {
		err = errors.Join(err, r.username.Invalidf("must not hold a colon"))
	}
	for _, header := range r.headers.All() {
		if !httpclient.IsToken(header.Name) {
			err = errors.Join(err, header.Value.Invalidf("there is no such property, and it is not a valid header name"))
		}
	}
	return err
}

func (r *restFinder) verify(ctx context.Context, attributes expression.Attributes) (string, error) {
	target, err := fillURL(r.url.Compiled(), attributes)
	if err != nil {
		return "", fmt.Errorf("with these attributes, %w", err)
	}
	address, err := r.newWire().Reach(ctx, target)
	return "Connected to " + address + ". No request was sent.", err
}

func (*restFinder) RequiredKeys() []string { return nil }
func (*restFinder) FindsRecords()          {}
