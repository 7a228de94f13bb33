package rest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/refusal"
)

// Call is one request.
type Call struct {
	*http.Request
	Reply http.ResponseWriter
	// User is empty on a public route.
	User string

	log    *slog.Logger
	route  *Route
	values []string
	query  url.Values
}

// Var returns the value of a variable in the route's path.
func (c *Call) Var(name string) string { return c.values[slices.Index(c.route.Variables, name)] }

// Queries returns all values of a query parameter.
func (c *Call) Queries(name string) []string {
	if !c.declares(name) {
		panic(fmt.Sprintf("%s %s does not declare the query parameter %s", c.route.Method, c.route.Path, name))
	}
	if c.query == nil {
		c.query = c.URL.Query()
	}
	return c.query[name]
}

func (c *Call) declares(name string) bool {
	return slices.ContainsFunc(c.route.Queries, func(q Query) bool { return q.Name == name })
}

func (c *Call) checkQuery() (err error) {
	if c.query, err = url.ParseQuery(c.URL.RawQuery); err != nil {
		return refusal.Invalid.Errorf("the query does not read: %w", err)
	}
	for name := range c.query {
		if !c.declares(name) {
			return refusal.Invalid.Errorf("this call takes no query parameter %.100q", name)
		}
	}
	return nil
}

// Query returns a query parameter, or "".
func (c *Call) Query(name string) string {
	if values := c.Queries(name); len(values) > 0 {
		return values[0]
	}
	return ""
}

// Bool returns a query parameter. As in NiFi, all but "true" in any case is false.
func (c *Call) Bool(name string, otherwise bool) bool {
	if text := c.Query(name); text != "" {
		return strings.EqualFold(text, "true")
	}
	return otherwise
}

// Flag is Bool for a parameter that must not be misread. It is false if it is absent.
func (c *Call) Flag(name string) (bool, error) {
	if text := c.Query(name); c.Queries(name) != nil && !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
		return false, refusal.Invalid.Errorf("%s must be true or false, not %.100q", name, text)
	}
	return c.Bool(name, false), nil
}

// Int returns a query parameter.
func (c *Call) Int(name string, otherwise int64) (int64, error) {
	text := c.Query(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, refusal.Invalid.Errorf("%s must be a whole number, not %q", name, text)
	}
	return n, nil
}

func (c *Call) decode(in any) error {
	body, err := io.ReadAll(c.Body)
	if err != nil {
		return refusal.Invalid.Errorf("the request did not arrive whole: %w", err)
	}
	if len(bytes.TrimSpace(body)) == 0 {
		return nil
	}
	if media, _, _ := strings.Cut(c.Header.Get("Content-Type"), ";"); media != "" && !strings.EqualFold(strings.TrimSpace(media), "application/json") {
		return statusError{http.StatusUnsupportedMediaType, fmt.Sprintf("the Content-Type must be application/json, not %s", media)}
	}
	err = c.unmarshal(body, in)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if body, err = conform(body, reflect.TypeOf(in)); err == nil {
			err = c.unmarshal(body, in)
		}
	}
	// The message quotes no value, which could be a secret.
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return refusal.Invalid.Errorf("the request is not valid JSON at byte %d", syntax.Offset)
	}
	return refusal.Invalid.Wrap(err)
}

func (c *Call) unmarshal(body []byte, in any) error {
	if !c.route.strict || !json.Valid(body) {
		return json.Unmarshal(body, in)
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(in)
}

// JSON writes the reply.
func (c *Call) JSON(status int, out any) error {
	body, err := json.Marshal(out)
	if err != nil {
		return err
	}
	c.Reply.Header().Set("Content-Type", "application/json")
	c.Reply.Header().Set("Content-Length", strconv.Itoa(len(body)))
	c.Reply.WriteHeader(status)
	_, _ = c.Reply.Write(body) // a client that has left needs no answer
	return nil
}
