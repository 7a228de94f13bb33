package access

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/auth"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
)

const (
	formType = "application/x-www-form-urlencoded"
	// maxForm has room for the longest credentials, with every byte escaped.
	maxForm = 16 << 10
)

// Register adds the routes of signing in and out.
func (g Gate) Register(r *rest.Router, n *node.Node) {
	r = r.Under(resource.NiFi)
	rest.Raw(r, http.MethodPost, "/access/token", "Sign in with the form fields username and password, and get a token", g.signIn).
		Public().Media(formType, "text/plain").Replies(http.StatusCreated).Limit(maxForm)
	rest.Raw(r, http.MethodDelete, "/access/logout", "Revoke the caller's token", g.signOut)
	rest.Get(r, "/authentication/configuration", "Say how to sign in", configuration).Public()
	rest.Get(r, "/flow/current-user", "Get the caller's name and rights", func(c *rest.Call) (*wire.CurrentUserEntity, error) {
		v, err := resource.Look(n, c)
		return currentUser(v), err
	})
}

func (g Gate) signIn(c *rest.Call) error {
	attempt, err := attemptOf(c)
	if err != nil {
		return err
	}
	token, session, err := g.Auth.SignIn(c.Context(), attempt)
	if throttled, ok := errors.AsType[auth.Throttled](err); ok {
		c.Reply.Header().Set("Retry-After", strconv.Itoa(throttled.Seconds()))
	}
	if err != nil {
		return err
	}
	kept := cookie(c.Request)
	kept.Value, kept.Expires = token, session.Expires
	http.SetCookie(c.Reply, kept)
	c.Reply.Header().Set("Location", attempt.Issuer+"/access/token")
	c.Reply.Header().Set("Content-Type", "text/plain; charset=utf-8")
	c.Reply.WriteHeader(http.StatusCreated)
	_, _ = io.WriteString(c.Reply, token) // a client that has left needs no answer
	return nil
}

// attemptOf reads only the body: a password in the URL would end up in proxies' logs.
func attemptOf(c *rest.Call) (a auth.Attempt, err error) {
	body, err := io.ReadAll(c.Body)
	if err != nil {
		return a, refusal.Invalid.Errorf("the request did not arrive whole: %w", err)
	}
	if media, _, _ := mime.ParseMediaType(c.Header.Get("Content-Type")); media != formType {
		return a, refusal.Invalid.Errorf("send username and password as a form, with the Content-Type %s", formType)
	}
	form, err := url.ParseQuery(string(body))
	if err != nil { // whose message quotes the text
		return a, refusal.Invalid.Errorf("the form does not read; a %% or a ; in a value must be percent-encoded")
	}
	if form.Get("username") == "" || form.Get("password") == "" {
		return a, refusal.Invalid.Errorf("the form needs both a username and a password")
	}
	return auth.Attempt{
		User: form.Get("username"), Password: secret.New(form.Get("password")),
		From: callerOf(c.Request).address, Issuer: resource.Base(c.Context()) + resource.NiFi,
	}, nil
}

func (g Gate) signOut(c *rest.Call) error {
	gone := cookie(c.Request)
	gone.MaxAge = -1
	http.SetCookie(c.Reply, gone)
	return g.Auth.SignOut(callerOf(c.Request).session)
}

func configuration(c *rest.Call) (wire.AuthenticationConfigurationEntity, error) {
	base := resource.Base(c.Context())
	return wire.AuthenticationConfigurationEntity{AuthenticationConfiguration: wire.AuthenticationConfiguration{
		LoginSupported: true, LoginURI: base + "/nifi/#/login", LogoutURI: base + resource.NiFi + "/access/logout",
	}}, nil
}

func currentUser(v resource.View) *wire.CurrentUserEntity {
	controller := v.Permissions(control.Component, "")
	return &wire.CurrentUserEntity{
		Identity: v.User, LogoutSupported: true,
		ProvenancePermissions: v.Permissions(control.Provenance, ""),
		CountersPermissions:   v.Permissions(control.Counters, ""),
		SystemPermissions:     v.Permissions(control.Diagnosis, ""),
		// These have no rights of their own, and follow the controller's.
		ControllerPermissions: controller, ParameterContextPermissions: controller,
		TenantsPermissions: controller, PoliciesPermissions: controller,
		ConnectorsPermissions: &wire.Permissions{}, RestrictedComponentsPermissions: &wire.Permissions{},
		ComponentRestrictionPermissions: []struct{}{},
	}
}
