package handlehttp

import (
	"cmp"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/language"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/spelling"
	"runnel.example/runnel/component"
)

// maxForm bounds a form, or a field of one, that is searched for parameters.
const maxForm = 1 << 20

// facts are what a request's FlowFiles are told of it.
type facts struct {
	pairs []string // of name and value; a later one wins
	event component.Event

	// wanted are the Parameters to Attributes that have not been found yet.
	wanted      []string
	contentType string
	charsetName string
	charset     encoding.Encoding
}

func (f *facts) set(name, value string) { f.pairs = append(f.pairs, name, value) }

func (f *facts) describe(file component.FlowFile) {
	for i := 0; i < len(f.pairs); i += 2 {
		file.Set(f.pairs[i], f.pairs[i+1])
	}
	file.Report(f.event)
}

func (c *settings) learn(r *http.Request, id string) (*facts, error) {
	conn := httpserver.PerConnection(r, func() *connection { return learnConnection(r) })
	f := &facts{pairs: append(make([]string, 0, 64), conn.pairs...), wanted: slices.Clone(c.parameters.Get()), charset: c.charset.Get()}
	path, _, hasQuery := strings.Cut(r.RequestURI, "?")
	if !strings.HasPrefix(path, "/") {
		path = r.URL.EscapedPath()
	}
	path = spelling.Text(path)
	host := cmp.Or(r.Host, conn.local)
	asked := url.URL{Host: host}
	port := cmp.Or(asked.Port(), conn.defaultPort)
	f.pairs = append(f.pairs,
		attrContext, id, "http.method", r.Method, "http.protocol", r.Proto, "http.dispatcher.type", "REQUEST",
		"http.request.uri", path, "http.request.url", conn.scheme+host+path, "http.servlet.path", spelling.Text(r.URL.Path), "http.context.path", "",
		"http.server.name", strings.TrimSuffix(host, ":"+port), "http.server.port", port, "http.locale", locale(r.Header.Get("Accept-Language")))
	f.event = component.Event{Type: component.Receive, URI: conn.scheme + conn.remote + "@" + conn.local + path, Details: conn.details}

	if f.contentType = r.Header.Get("Content-Type"); f.contentType != "" {
		f.set("mime.type", spelling.Text(f.contentType))
	}
	if mediaType := httpserver.MediaType(f.contentType); mediaType == "application/json" || mediaType == "text/json" {
		f.set("http.character.encoding", "UTF-8")
	}
	if strings.Contains(f.contentType, ";") {
		if _, parameters, _ := mime.ParseMediaType(f.contentType); parameters["charset"] != "" {
			f.charsetName, f.charset = spelling.Text(parameters["charset"]), nil
			f.set("http.character.encoding", strings.ToUpper(f.charsetName))
		}
	}
	f.addHeaders(r)
	if hasQuery {
		return f, f.addQuery(r.URL.RawQuery)
	}
	return f, nil
}

// connection is what all the requests of one connection share.
type connection struct {
	pairs                                       []string
	scheme, defaultPort, local, remote, details string
}

func learnConnection(r *http.Request) *connection {
	c := &connection{scheme: "http://", defaultPort: "80", remote: httpserver.Sender(r), local: r.Context().Value(http.LocalAddrContextKey).(net.Addr).String()}
	local, _, _ := net.SplitHostPort(c.local)
	c.pairs = []string{"http.local.addr", local, "http.local.name", local, "http.remote.addr", c.remote, "http.remote.host", c.remote}
	c.details = "Received from " + c.remote
	if r.TLS != nil {
		c.scheme, c.defaultPort = "https://", "443"
		if len(r.TLS.PeerCertificates) > 0 {
			c.addCertificate(r.TLS.PeerCertificates[0])
		}
	}
	return c
}

// standardHeaders have one spelling in NiFi, however a client writes them, and flows rely on it.
var standardHeaders = []string{
	"Accept", "Accept-Charset", "Accept-Encoding", "Accept-Language", "Access-Control-Request-Headers", "Access-Control-Request-Method", "Authorization",
	"Cache-Control", "Connection", "Content-Encoding", "Content-Language", "Content-Length", "Content-Location", "Content-Range", "Content-Type", "Cookie",
	"Date", "Expect", "Forwarded", "From", "Host", "If-Match", "If-Modified-Since", "If-None-Match", "If-Range", "If-Unmodified-Since", "Keep-Alive",
	"Max-Forwards", "Origin", "Pragma", "Proxy-Authorization", "Range", "Referer", "Trailer", "Transfer-Encoding", "Upgrade", "User-Agent", "Via", "Warning",
	"X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Port", "X-Forwarded-Proto", "X-Forwarded-Server",
}

func (f *facts) addHeaders(r *http.Request) {
	for name, values := range httpserver.Headers(r) {
		usual, separator := http.CanonicalHeaderKey(name), ", "
		if usual != name && r.ProtoMajor == 1 && slices.Contains(standardHeaders, usual) {
			name = usual
		}
		if usual == "Cookie" {
			separator = "; "
		}
		f.set("http.headers."+name, spelling.Text(strings.Join(values, separator)))
	}
	for _, cookie := range r.Cookies() {
		prefix := "http.cookie." + cookie.Name
		f.pairs = append(f.pairs, prefix+".value", cookie.Value, prefix+".max.age", "-1", prefix+".secure", "false")
	}
}

// locale is the preferred language of an Accept-Language, as Java writes one.
func locale(accepted string) string {
	if accepted != "" {
		if tags, _, err := language.ParseAcceptLanguage(accepted); err == nil && len(tags) > 0 && tags[0].String() != "mul" {
			return strings.ReplaceAll(tags[0].String(), "-", "_")
		}
	}
	return "en_US"
}

func (f *facts) addQuery(query string) error {
	whole, err := f.unescape(query)
	if err != nil {
		return err
	}
	f.set("http.query.string", whole)
	return f.eachParameter(query, func(name, value string) {
		f.set("http.query.param."+name, value)
		f.offer(name, value)
	})
}

func (f *facts) offer(name, value string) {
	if at := slices.Index(f.wanted, name); at >= 0 {
		f.wanted = slices.DeleteFunc(f.wanted, func(other string) bool { return other == name })
		f.set("http.param."+name, value)
	}
}

func (f *facts) addFormParameters(files []component.FlowFile, areParts bool) error {
	if len(f.wanted) == 0 || !areParts && httpserver.MediaType(f.contentType) != "application/x-www-form-urlencoded" {
		return nil
	}
	for _, file := range files {
		name := file.Get(httpserver.AttrPartName)
		if _, isUpload := file.Attr(httpserver.AttrPartFilename); areParts && (isUpload || !slices.Contains(f.wanted, name)) {
			continue
		}
		if file.Size() > maxForm {
			return httpserver.Refusef(http.StatusRequestEntityTooLarge, "the form's parameters are larger than %d bytes", maxForm)
		}
		data, err := file.Bytes(maxForm)
		if err != nil {
			return err
		}
		if !areParts {
			return f.eachParameter(string(data), f.offer)
		}
		value, err := f.decode(string(data))
		if err != nil {
			return err
		}
		f.offer(name, value)
	}
	return nil
}

func (f *facts) eachParameter(query string, visit func(name, value string)) (err error) {
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		if name, err = f.unescape(name); err != nil {
			return err
		}
		if value, err = f.unescape(value); err != nil {
			return err
		}
		visit(name, value)
	}
	return nil
}

func (f *facts) unescape(text string) (string, error) {
	raw, err := url.QueryUnescape(text)
	if err != nil {
		// The error would quote a piece of what may be a secret.
		return "", httpserver.Refusef(http.StatusBadRequest, `a "%%" in the parameters is not followed by two hexadecimal digits`)
	}
	if raw == text && !strings.ContainsFunc(raw, func(r rune) bool { return r > '~' }) {
		return raw, nil
	}
	return f.decode(raw)
}

func (f *facts) decode(raw string) (text string, err error) {
	if f.charset == nil {
		if f.charset, err = component.ParseCharset(f.charsetName); err != nil {
			return "", httpserver.Refusef(http.StatusUnsupportedMediaType, "the character set %q is unknown", f.charsetName)
		}
	}
	if text, err = f.charset.NewDecoder().String(raw); err != nil {
		return "", httpserver.Malformed("the parameters cannot be decoded", err)
	}
	return text, nil
}
