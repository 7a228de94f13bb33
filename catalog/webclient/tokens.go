package webclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/component"
)

const (
	tokenPatience = 10 * time.Second
	maxTokenReply = 1 << 20
)

// tokens is a running StandardOauth2AccessTokenProvider.
type tokens struct {
	oauth2Properties
	spec    *component.Spec
	client  http.Client
	current atomic.Pointer[token]

	// turn is held by the one caller who fetches, and guards renewal. Unlike a mutex, it can be given up on.
	turn    chan struct{}
	renewal string
}

type token struct {
	text    string
	renewAt time.Time
}

func (t *token) usable() bool { return t != nil && time.Now().Before(t.renewAt) }

func (t *tokens) connect() {
	only := map[string]string{"HTTP_1_1": httpclient.HTTP1, "H2": httpclient.HTTP2}[t.protocols.Get()]
	t.client.Transport = httpclient.NewWire(httpclient.Options{
		TLS: t.tls.Get(), Proxy: t.proxy.Get(), Only: only, Connect: tokenPatience, Read: tokenPatience, Write: tokenPatience,
	})
	t.client.CheckRedirect = httpclient.NoRedirect // the form holds the secrets
	t.renewal = t.refreshToken.Get()
}

func (t *tokens) AccessToken(ctx context.Context) (string, error) {
	if held := t.current.Load(); held.usable() {
		return held.text, nil
	}
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if held := t.current.Load(); held.usable() {
		return held.text, nil
	}
	fresh, err := t.renew(ctx)
	if err != nil {
		return "", cmp.Or(ctx.Err(), errors.New("no access token: "+t.spec.Scrub(err.Error())))
	}
	t.current.Store(fresh)
	return fresh.text, nil
}

func (t *tokens) Discard(text string) {
	if held := t.current.Load(); held != nil && held.text == text {
		t.current.CompareAndSwap(held, nil)
	}
}

func (t *tokens) renew(ctx context.Context) (*token, error) {
	if t.renewal != "" {
		fresh, err := t.fetch(ctx, url.Values{"grant_type": {refreshGrant}, "refresh_token": {t.renewal}})
		if err == nil || t.grant.Get() == refreshGrant {
			return fresh, err
		}
		t.renewal = ""
	}
	form := url.Values{"grant_type": {t.grant.Get()}}
	if t.grant.Get() == passwordGrant {
		form.Set("username", t.username.Get())
		form.Set("password", t.password.Get())
	}
	return t.fetch(ctx, form)
}

func (t *tokens) newRequest(ctx context.Context, form url.Values) (*http.Request, error) {
	fields := map[string]*component.Property[string]{"scope": t.scope, "resource": t.resource, "audience": t.audience}
	if t.clientStrategy.Get() == inBody {
		fields["client_id"], fields["client_secret"] = t.clientID, t.clientSecret
	}
	for _, field := range t.form.All() {
		fields[strings.TrimPrefix(field.Name, formPrefix)] = field.Value
	}
	for name, value := range fields {
		if value.IsSet() {
			form.Set(name, value.Get())
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.url.Get().URL.String(), strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"application/json"}}
	if t.clientStrategy.Get() == inHeader && t.clientID.IsSet() {
		request.SetBasicAuth(t.clientID.Get(), t.clientSecret.Get())
	}
	return request, nil
}

// errorCode is what RFC 6749's codes look like. Other text might repeat a secret.
var errorCode = regexp.MustCompile(`^[a-z]{2,20}(_[a-z]{2,20}){1,3}$`)

func (t *tokens) fetch(ctx context.Context, form url.Values) (*token, error) {
	request, err := t.newRequest(ctx, form)
	if err != nil {
		return nil, err
	}
	asked := time.Now()
	reply, err := httpclient.Call(&t.client, request, nil, maxTokenReply)
	var answer struct {
		AccessToken  string      `json:"access_token"`
		RefreshToken string      `json:"refresh_token"`
		ExpiresIn    json.Number `json:"expires_in"` // some servers quote it
		Error        string      `json:"error"`
	}
	unreadable := json.Unmarshal(reply.Body, &answer)
	if err == nil && (unreadable != nil || answer.AccessToken == "" || httpclient.CheckHeader("Authorization", answer.AccessToken) != nil) {
		err = fmt.Errorf("the answer of %s is not JSON with a valid access_token", httpclient.Endpoint(request.URL))
	}
	if err != nil && errorCode.MatchString(answer.Error) && answer.Error != t.renewal {
		err = fmt.Errorf("%w (%s)", err, answer.Error)
	}
	if err != nil {
		return nil, err
	}
	lifetime := t.defaultTokenLifetime.Get()
	if seconds, err := answer.ExpiresIn.Float64(); err == nil {
		const longest = 1e9 // more would overflow
		lifetime = time.Duration(min(max(seconds, 0), longest) * float64(time.Second))
	}
	t.renewal = cmp.Or(answer.RefreshToken, t.renewal)
	return &token{answer.AccessToken, asked.Add(lifetime - t.refreshWindow.Get())}, nil
}
