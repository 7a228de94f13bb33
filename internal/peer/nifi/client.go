package nifi

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Client calls NiFi's REST API, and is safe for concurrent use. Paths are
// relative to /nifi-api. Methods that wait do so until their context ends.
type Client struct {
	URL string // such as http://127.0.0.1:8080
	// Token is sent if it is set. Runnel, which this client can call too, needs one.
	Token string
}

// Object is a JSON object.
type Object = map[string]any

// Entity is the envelope that NiFi puts around a component.
type Entity struct {
	ID        string   `json:"id,omitempty"`
	Revision  Revision `json:"revision"`
	Component Object   `json:"component"`
}

// Revision is the version of a component, which each change to it must quote.
type Revision struct {
	Version int64 `json:"version"`
}

// Error is a reply with a status other than 2xx.
type Error struct {
	Method, Path string
	Status       int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("NiFi answered %s %s with %d: %s", e.Method, e.Path, e.Status, e.Message)
}

// Get reads path into out. Here and in Post, Put and Delete, a nil out discards
// the reply, a *[]byte takes it as it is, and anything else is decoded as JSON.
func (c *Client) Get(ctx context.Context, path string, out any) error {
	return c.send(ctx, http.MethodGet, path, "", nil, out)
}

// Post sends in as JSON.
func (c *Client) Post(ctx context.Context, path string, in, out any) error {
	return c.sendJSON(ctx, http.MethodPost, path, in, out)
}

// Put sends in as JSON.
func (c *Client) Put(ctx context.Context, path string, in, out any) error {
	return c.sendJSON(ctx, http.MethodPut, path, in, out)
}

// Delete deletes a resource that has no revision. For a component, use Remove.
func (c *Client) Delete(ctx context.Context, path string, out any) error {
	return c.send(ctx, http.MethodDelete, path, "", nil, out)
}

// Create adds a component to a collection such as /process-groups/ID/processors.
func (c *Client) Create(ctx context.Context, path string, component Object) (Entity, error) {
	var created Entity
	err := c.Post(ctx, path, Entity{Component: component}, &created)
	return created, err
}

// Update changes the given fields of the component at a path such as
// /processors/ID, at whatever revision it has.
func (c *Client) Update(ctx context.Context, path string, fields Object) (Entity, error) {
	var current, updated Entity
	if err := c.Get(ctx, path, &current); err != nil {
		return updated, err
	}
	current.Component = Object{"id": current.ID}
	for name, value := range fields {
		current.Component[name] = value
	}
	err := c.Put(ctx, path, current, &updated)
	return updated, err
}

// Remove deletes the component at path, at whatever revision it has.
func (c *Client) Remove(ctx context.Context, path string) error {
	var current Entity
	if err := c.Get(ctx, path, &current); err != nil {
		return err
	}
	return c.Delete(ctx, fmt.Sprintf("%s?version=%d", path, current.Revision.Version), nil)
}

// SignIn sets Token.
func (c *Client) SignIn(ctx context.Context, user, password string) error {
	var token []byte
	form := url.Values{"username": {user}, "password": {password}}.Encode()
	err := c.send(ctx, http.MethodPost, "/access/token", "application/x-www-form-urlencoded", strings.NewReader(form), &token)
	c.Token = string(token)
	return err
}

// SetMaxTimerThreads sizes the pool that runs processors.
func (c *Client) SetMaxTimerThreads(ctx context.Context, n int) error {
	_, err := c.Update(ctx, "/controller/config", Object{"maxTimerDrivenThreadCount": n})
	return err
}

// RuntimeManifest returns NiFi's JSON description of every component it has.
func (c *Client) RuntimeManifest(ctx context.Context) ([]byte, error) {
	var manifest []byte
	err := c.Get(ctx, "/flow/runtime-manifest", &manifest)
	return manifest, err
}

// ping succeeds once the flow is loaded, which is later than the port opens.
func (c *Client) ping(ctx context.Context) error {
	return c.Get(ctx, "/flow/status", nil)
}

func (c *Client) sendJSON(ctx context.Context, method, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	return c.send(ctx, method, path, "application/json", bytes.NewReader(body), out)
}

func (c *Client) send(ctx context.Context, method, path, contentType string, body io.Reader, out any) error {
	req, err := http.NewRequestWithContext(ctx, method, c.URL+"/nifi-api"+path, body)
	if err != nil {
		return err
	}
	if contentType != "" {
		req.Header.Set("Content-Type", contentType)
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err != nil {
		return fmt.Errorf("reading NiFi's answer to %s %s: %w", method, path, err)
	}
	if resp.StatusCode/100 != 2 {
		return &Error{method, path, resp.StatusCode, strings.TrimSpace(string(reply))}
	}
	switch out := out.(type) {
	case nil:
	case *[]byte:
		*out = reply
	default:
		if err := json.Unmarshal(reply, out); err != nil {
			return fmt.Errorf("decoding NiFi's answer to %s %s: %w", method, path, err)
		}
	}
	return nil
}

// Poll calls done until it reports true or fails. The pause grows, so that a
// long wait takes little processor time from NiFi.
func Poll(ctx context.Context, what string, done func() (bool, error)) error {
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		ok, err := done()
		if err != nil {
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
		if ok {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, context.Cause(ctx))
		case <-time.After(pause):
		}
	}
}
