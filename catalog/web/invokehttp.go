package web

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javaregex"
)

// InvokeHTTP calls an HTTP server.
var InvokeHTTP = component.Transform("org.apache.nifi.processors.standard.InvokeHTTP",
	"Makes an HTTP request for each FlowFile, or on its schedule if it has no input, and routes by the status of the response.",
	func(s *component.Spec) component.TransformFunc {
		v := &invoker{spec: s}
		v.declareConnection(s)
		v.declareRequest(s)
		v.declareResponse(s)
		v.declareRoutes(s)
		describeInvoke(s)
		s.Migrate(migrateInvoke)
		s.Migrate(func(stored map[string]string) { _, v.passwordGiven = stored[v.password.Name()] })
		s.Validate(v.validate)
		s.Verify("Connect to the server", v.verify)
		s.OnStart(func(context.Context) error { return v.connect() })
		s.OnStop(v.disconnect)
		s.WithoutInput(v.poll)
		s.Endless(nil)
		return v.transform
	})

// formFieldPrefix starts the names of the dynamic properties that are not headers.
const formFieldPrefix = "post:form:"

type invoker struct {
	spec *component.Spec

	method                                                 *component.Expression[string]
	url                                                    *component.Expression[*httpclient.Target]
	onlyHTTP1                                              *component.Property[bool]
	tls                                                    *component.Property[service.TLSProvider]
	proxy                                                  *component.Property[service.ProxyProvider]
	tokens                                                 *component.Property[service.TokenProvider]
	refresh                                                *component.Property[string]
	connectTimeout, readTimeout, writeTimeout, idleTimeout *component.Property[time.Duration]
	idleConnections                                        *component.Property[int]

	username, password, encoding                                   *component.Property[string]
	digest, penalizeNoRetry, sendBody, sendFilename, chunked, date *component.Property[bool]
	formName, contentType, userAgent                               *component.Expression[string]
	headerAttributes                                               *component.Property[*javaregex.Regexp]
	dynamic                                                        *component.Dynamic[*component.Expression[string]]

	bodyAttribute, headerPrefix                                     *component.Expression[string]
	bodyAttributeSize                                               *component.Property[int]
	ignoreBody, useCache, alwaysRespond, headersToRequest, redirect *component.Property[bool]
	cacheSize                                                       *component.Property[int64]
	cookies, naming                                                 *component.Property[string]

	original, response, retry, noRetry, failure *component.Relationship

	// passwordGiven is true even if the password is a parameter without a value, which reads as not set.
	passwordGiven bool
	// encoded has the passwords as they are sent, and as a server or a proxy may quote them.
	encoded component.Secrets

	client
}

var (
	capitalBool = component.Convert(component.OneOf("True", "False"), func(text string) (bool, error) { return text == "True", nil })

	httpMethod = component.Convert(component.String, func(text string) (string, error) {
		method := strings.ToUpper(strings.TrimSpace(text))
		if !httpclient.IsToken(method) {
			return "", errors.New("must be one word, such as GET")
		}
		return method, nil
	})

	// optionalPattern takes an empty value for none.
	optionalPattern = component.NewKind("regular expression", func(text string) (*javaregex.Regexp, error) {
		if text = strings.TrimSpace(text); text == "" {
			return nil, nil
		}
		return javaregex.Compile(text, 0)
	})
)

func (v *invoker) declareConnection(s *component.Spec) {
	v.method = component.Expr(s, "HTTP Method", httpMethod, "Any method. POST, PUT and PATCH send the content.").Default("GET")
	v.url = component.Expr(s, "HTTP URL", httpclient.URL, "An http or https URL. Characters that a URL may not hold are percent-encoded.").Formerly("Remote URL")
	v.onlyHTTP1 = component.Prop(s, "HTTP/2 Disabled", capitalBool, "Uses HTTP/1.1 even where a TLS server offers HTTP/2.").Default("False").Formerly("disable-http2")
	v.tls = httpclient.DeclareTLS(s)
	v.connectTimeout = component.Prop(s, "Connection Timeout", component.Duration, "The longest wait for a connection. With 0 there is no limit, here and in the next two.").Default("5 secs")
	v.readTimeout = component.Prop(s, "Socket Read Timeout", component.Duration, "The longest wait for the TLS handshake, for the response, and for each further piece of its body.").
		Default("15 secs").Formerly("Read Timeout")
	v.writeTimeout = component.Prop(s, "Socket Write Timeout", component.Duration, "The longest wait for the server to take each piece of the request's body.").Default("15 secs")
	v.idleTimeout = component.Prop(s, "Socket Idle Timeout", component.Duration, "How long an unused connection is kept open.").Default("5 mins").Formerly("idle-timeout")
	v.idleConnections = component.Prop(s, "Socket Idle Connections", component.NonNegativeInt, "How many unused connections are kept open.").Default("5").Formerly("max-idle-connections")
	v.proxy = httpclient.DeclareProxy(s)
	v.tokens = component.Prop(s, "Request OAuth2 Access Token Provider", service.OAuth2, "Gives a bearer token for each request.").
		Optional().Formerly("oauth2-access-token-provider")
	v.refresh = component.Prop(s, "OAuth2 Access Token Refresh Strategy", component.Choices(
		component.Choice{Value: "ON_TOKEN_EXPIRATION", Doc: "When the token expires."},
		component.Choice{Value: refreshWhenRefused, Doc: "Also after a 401. That request still goes to No Retry."},
	), "When a new token is fetched.").Optional().Default("ON_TOKEN_EXPIRATION").When(v.tokens)
}

func (v *invoker) declareRequest(s *component.Spec) {
	v.username = component.Prop(s, "Request Username", httpclient.Credential, "The user for basic or digest authentication.").Optional().Formerly("Basic Authentication Username")
	v.password = component.Prop(s, "Request Password", httpclient.Credential, "That user's password.").Optional().Sensitive().Formerly("Basic Authentication Password")
	v.digest = component.Prop(s, "Request Digest Authentication Enabled", component.Bool, "Answers the server's digest challenge instead of sending the password.").
		Default("false").When(v.username).Formerly("Digest Authentication")
	v.penalizeNoRetry = component.Prop(s, "Request Failure Penalization Enabled", component.Bool, "Penalizes what goes to No Retry.").
		Optional().Default("false").Formerly(`Penalize on "No Retry"`)
	v.sendBody = component.Prop(s, "Request Body Enabled", component.Bool, "With POST, PUT and PATCH, sends the content as the body.").
		Optional().Default("true").When(v.method, bodyMethods...).Formerly("send-message-body")
	v.formName = component.Expr(s, "Request Multipart Form-Data Name", component.String, "Sends a multipart form, with the content in the field of this name.").
		Optional().When(v.sendBody, "true").Formerly("form-body-form-name")
	v.sendFilename = component.Prop(s, "Request Multipart Form-Data Filename Enabled", component.Bool, "Gives that field the FlowFile's filename.").
		Optional().Default("true").When(v.formName).Formerly("set-form-filename")
	v.chunked = component.Prop(s, "Request Chunked Transfer-Encoding Enabled", component.Bool, "Sends the body in chunks, without a Content-Length.").
		Default("false").When(v.method, bodyMethods...).Formerly("Use Chunked Encoding")
	v.encoding = component.Prop(s, encodingProperty, component.OneOf("DISABLED", "GZIP"), "Compresses the body, which is then sent in chunks.").
		Default("DISABLED").When(v.method, bodyMethods...)
	v.contentType = component.Expr(s, "Request Content-Type", component.String, "The media type of the content. If empty, application/octet-stream.").
		Default("${mime.type}").When(v.method, bodyMethods...).Formerly("Content-Type")
	v.date = component.Prop(s, "Request Date Header Enabled", capitalBool, "Sends a Date header.").Default("True").Formerly("Include Date Header")
	v.headerAttributes = component.Prop(s, "Request Header Attributes Pattern", optionalPattern,
		"Attributes whose whole name matches are sent as headers, except `path` and those that this processor writes about a call.").Optional().Formerly("Attributes to Send")
	v.userAgent = component.Expr(s, "Request User-Agent", component.String, "The User-Agent header. None is sent by default.").Optional().Formerly("Useragent")
	v.dynamic = component.DynamicExpr(s, "Header name, or "+formFieldPrefix+"NAME", component.String,
		"Sends the header, or adds the field NAME to a multipart form.").MayBeSensitive()
}

func (v *invoker) declareResponse(s *component.Spec) {
	v.bodyAttribute = component.Expr(s, "Response Body Attribute Name", component.NonEmpty, "Puts the response's body in this attribute of the request, instead of in a FlowFile of its own.").
		Optional().Formerly("Put Response Body In Attribute")
	v.bodyAttributeSize = component.Prop(s, "Response Body Attribute Size", component.PositiveInt, "How many bytes of the body that attribute takes. The rest is left out.").
		Default("256").When(v.bodyAttribute).Formerly("Max Length To Put In Attribute")
	v.ignoreBody = component.Prop(s, "Response Body Ignored", component.Bool, "Does not read the response's body.").Default("false").Formerly("ignore-response-content")
	v.useCache = component.Prop(s, "Response Cache Enabled", component.Bool, "Keeps responses to GET, and uses them again while they are fresh or the server says that they have not changed.").
		Default("false").Formerly("use-etag")
	v.cacheSize = component.Prop(s, "Response Cache Size", component.DataSize, "The memory that the cache may use.").Default("10MB").When(v.useCache, "true").Formerly("etag-max-cache-size")
	v.cookies = component.Prop(s, "Response Cookie Strategy", component.Choices(
		component.Choice{Value: "DISABLED", Doc: "Ignores cookies."},
		component.Choice{Value: acceptCookies, Doc: "Keeps cookies and sends them back, until the processor stops."},
	), "What becomes of the cookies that servers set.").Default("DISABLED").Formerly("cookie-strategy")
	v.alwaysRespond = component.Prop(s, "Response Generation Required", component.Bool, "Makes a FlowFile of every response, whatever its status.").
		Optional().Default("false").Formerly("Always Output Response")
	v.naming = component.Prop(s, "Response FlowFile Naming Strategy", component.Choices(
		component.Choice{Value: "RANDOM", Doc: "The request's filename, or a UUID if there is no input."},
		component.Choice{Value: nameByURL, Doc: "For GET, the last part of the URL's path."},
	), "The filename of a response.").Default("RANDOM").Formerly("flow-file-naming-strategy")
	v.headersToRequest = component.Prop(s, "Response Header Request Attributes Enabled", component.Bool, "Also adds the response's headers to the request's FlowFile.").
		Optional().Default("false").Formerly("Add Response Headers to Request")
	v.headerPrefix = component.Expr(s, "Response Header Request Attributes Prefix", component.String, "Put before the names of those attributes.").Optional().When(v.headersToRequest, "true")
	v.redirect = component.Prop(s, "Response Redirects Enabled", capitalBool, "Follows up to 20 redirects.").Default("True").Formerly("Follow Redirects")
}

func (v *invoker) declareRoutes(s *component.Spec) {
	v.original = s.Relationship("Original", "Requests that got a 2xx status.")
	v.response = s.Relationship("Response", "Responses with a 2xx status, or all of them with Response Generation Required.")
	v.retry = s.Relationship("Retry", "Requests that got a 5xx status, penalized.")
	v.noRetry = s.Relationship("No Retry", "Requests that got any other status.")
	v.failure = s.Failure("Failure", "Requests that could not be made or got no complete response, penalized.").Penalizing()
}

const (
	refreshWhenRefused             = "ON_UNAUTHORIZED_RESPONSE"
	oldProxyHost, encodingProperty = "Proxy Host", "Request Content-Encoding"
	acceptCookies, nameByURL       = "ACCEPT_ALL", "URL_PATH"
)

func migrateInvoke(properties map[string]string) {
	// NiFi 2 turns these into a service. A host stays, to be refused: dropping it would bypass the proxy.
	if properties[oldProxyHost] == "" {
		delete(properties, oldProxyHost)
	}
	for _, name := range []string{"Proxy Port", "Proxy Type", "invokehttp-proxy-user", "invokehttp-proxy-password"} {
		delete(properties, name)
	}
	// With any other value it is a header, for content that is compressed already.
	if old := properties["Content-Encoding"]; old == "DISABLED" || old == "GZIP" {
		properties[encodingProperty] = old
		delete(properties, "Content-Encoding")
	}
}

func (v *invoker) validate() error {
	var problems []error
	if strings.Contains(v.username.Get(), ":") {
		problems = append(problems, v.username.Invalidf("must not hold a colon"))
	}
	if v.username.IsSet() && v.passwordGiven && !v.password.IsSet() {
		problems = append(problems, v.password.Invalidf("is needed for %q", v.username.Name()))
	}
	if v.tokens.IsSet() && (v.username.IsSet() || v.password.IsSet()) {
		problems = append(problems, v.tokens.Invalidf("cannot be used with %q or %q", v.username.Name(), v.password.Name()))
	}
	if v.idleTimeout.Get() < time.Millisecond {
		problems = append(problems, v.idleTimeout.Invalidf("must be at least 1 ms"))
	}
	if method, _ := v.method.Literal(); slices.Contains(bodyMethods, method) && !v.sendBody.IsSet() {
		// The properties of the body would read as unset, and the content go unsent.
		problems = append(problems, v.method.Invalidf("must have no spaces around it"))
	}
	hasFields := false
	for _, entry := range v.dynamic.All() {
		switch {
		case strings.HasPrefix(entry.Name, formFieldPrefix):
			hasFields = true
		case entry.Name == oldProxyHost:
			problems = append(problems, &component.Problem{Kind: component.Unsupported, Property: oldProxyHost,
				Message: "remove it, and set " + v.proxy.Name() + " to a StandardProxyConfigurationService"})
		case !httpclient.IsToken(entry.Name):
			problems = append(problems, entry.Value.Invalidf("InvokeHTTP has no such property, and it is not a valid header name"))
		}
	}
	if hasFields && v.sendBody.Get() && !v.formName.IsSet() {
		problems = append(problems, v.formName.Invalidf("is required to send the content beside %s fields", formFieldPrefix))
	}
	return errors.Join(problems...)
}

// The attributes that InvokeHTTP writes.
const (
	attrStatusCode       = "invokehttp.status.code"
	attrStatusMessage    = "invokehttp.status.message"
	attrResponseBody     = "invokehttp.response.body"
	attrRequestURL       = "invokehttp.request.url"
	attrDuration         = "invokehttp.request.duration"
	attrResponseURL      = "invokehttp.response.url"
	attrTransaction      = "invokehttp.tx.id"
	attrRemoteDN         = "invokehttp.remote.dn"
	attrExceptionClass   = "invokehttp.java.exception.class"
	attrExceptionMessage = "invokehttp.java.exception.message"
)

func describeInvoke(s *component.Spec) {
	s.Tags("client", "http", "https", "rest")
	s.Reads("mime.type", "By default, the Content-Type of the request.")
	s.Writes(attrStatusCode, "The status of the response.")
	s.Writes(attrStatusMessage, "The words after the status. HTTP/2 has none.")
	s.Writes(attrResponseBody, "On a request whose status is not 2xx: the first 256 bytes of the response's body.")
	s.Writes(attrRequestURL, "The URL that was asked for, without any password in it.")
	s.Writes(attrDuration, "Milliseconds until the response began.")
	s.Writes(attrResponseURL, "The URL that answered, after redirects.")
	s.Writes(attrTransaction, "A UUID that a request and its response share.")
	s.Writes(attrRemoteDN, "Beside the response's headers: the subject of the server's certificate.")
	s.Writes(attrExceptionClass, "On Failure: the kind of error, by the name of the Java exception that NiFi would report.")
	s.Writes(attrExceptionMessage, "On Failure: what went wrong.")
	s.Writes("mime.type", "On a response: its Content-Type.")
	s.Writes("user-defined", "On a response: each of its headers, with repeated ones joined by commas. On a request: the attribute that Response Body Attribute Name names.")
	s.Details(prose.Markdown(`
Bodies are streamed both ways. A response may have 256 KB of headers and 100 GB of body. One that is cut short sends the request to Failure and makes no FlowFile, and so does a 2xx status from a server that did not take the whole request. A crash may repeat a request; send ´${uuid}´ in a header to let the server drop repeats.

A header value must be printable ASCII, or the request goes to Failure unsent. Encode other text, as in ´${filename:urlEncode()}´.

**Redirects.** 302 and 303 are followed with GET; 307 and 308 repeat the method and the body. A 301 in answer to POST, PUT or PATCH goes to No Retry, because following it would drop the content. Another scheme, host or port gets no password, no token and none of your headers except ´Accept´, ´Accept-Encoding´, ´Accept-Language´, ´Cache-Control´, ´Range´ and ´User-Agent´, and a form with ´post:form:´ fields is not sent on to it. The step from http to https on the same host counts as staying.

**Diagnostics.** A request that goes to Retry or No Retry logs a warning, and a SEND event has the status in its details. Sensitive values are masked in the ´invokehttp.*´ attributes. The response's content and headers, and the attribute that Response Body Attribute Name names, are data and stay as they came.

**Without input**, methods that send content cannot be used. A status other than 2xx is logged, and the processor yields.

Only Proxy Configuration Service chooses a proxy; settings in the environment are not used.

Tested against Go's HTTP/1.1 and HTTP/2 servers and against ListenHTTP.`))
}
