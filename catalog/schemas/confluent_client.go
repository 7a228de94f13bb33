package schemas

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

const (
	maxReply      = 32 << 20
	maxReferences = 1000
)

// confluentClient speaks the registry's REST API.
type confluentClient struct {
	urls   []string
	header http.Header
	http   *http.Client
}

type subjectVersion struct {
	Subject string `json:"subject"`
	Version int    `json:"version"`
}

type schemaReply struct {
	subjectVersion
	ID int64 `json:"id"`
	// Type is left out for Avro.
	Type       string `json:"schemaType"`
	Text       string `json:"schema"`
	References []struct {
		subjectVersion
		Name string `json:"name"`
	} `json:"references"`
}

func describe(id record.SchemaID) string {
	switch {
	case id.Subject == "":
		return fmt.Sprintf("the schema with id %d", id.ID)
	case id.Version == 0:
		return fmt.Sprintf("the subject %.200q", id.Subject)
	}
	return fmt.Sprintf("version %d of the subject %.200q", id.Version, id.Subject)
}

// definition fetches a schema and all that it refers to. In seen, those still being fetched are nil.
func (c *confluentClient) definition(ctx context.Context, id record.SchemaID, seen map[record.SchemaID]*service.SchemaDefinition) (*service.SchemaDefinition, error) {
	switch d, met := seen[id]; {
	case d != nil:
		return d, nil
	case met:
		return nil, fmt.Errorf("%s refers to itself", describe(id))
	case len(seen) > maxReferences:
		return nil, fmt.Errorf("a schema refers to more than %d others", maxReferences)
	}
	seen[id] = nil
	reply, err := c.schema(ctx, id)
	if err == nil && reply.Text == "" {
		err = errors.New("the registry's reply has no schema")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", describe(id), err)
	}
	d := &service.SchemaDefinition{
		ID:       record.SchemaID{Subject: reply.Subject, Version: reply.Version, ID: cmp.Or(reply.ID, id.ID)},
		Language: cmp.Or(reply.Type, avroLanguage), Text: reply.Text, References: map[string]*service.SchemaDefinition{},
	}
	for _, r := range reply.References {
		if d.References[r.Name], err = c.definition(ctx, record.SchemaID{Subject: r.Subject, Version: r.Version}, seen); err != nil {
			return nil, err
		}
	}
	seen[id] = d
	return d, nil
}

func (c *confluentClient) schema(ctx context.Context, id record.SchemaID) (reply schemaReply, err error) {
	if id.Subject != "" {
		if strings.Trim(id.Subject, ".") == "" { // a server would take it for a step in the path
			return reply, record.ErrNoSchema
		}
		version := "latest"
		if id.Version > 0 {
			version = strconv.Itoa(id.Version)
		}
		err = c.get(ctx, "/subjects/"+url.PathEscape(id.Subject)+"/versions/"+version, &reply)
		return reply, err
	}
	path := "/schemas/ids/" + strconv.FormatInt(id.ID, 10)
	if err = c.get(ctx, path, &reply); err != nil || reply.Subject != "" {
		return reply, err
	}
	// An old registry, or one that limits this user, may not tell the subject. The schema is of use without it.
	var uses []subjectVersion
	if err := c.get(ctx, path+"/versions", &uses); isPassing(err) {
		return reply, err
	}
	for _, use := range uses {
		if use.Version > reply.Version {
			reply.subjectVersion = use
		}
	}
	return reply, nil
}

func isPassing(err error) bool { return errors.As(err, new(*component.RetryError)) }

// get asks each URL until one answers. The schema is known to be lacking only if all of them say so.
func (c *confluentClient) get(ctx context.Context, path string, reply any) (fault error) {
	for _, base := range c.urls {
		err := c.getFrom(ctx, base, path, reply)
		if err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if fault == nil || errors.Is(fault, record.ErrNoSchema) || isPassing(err) && !isPassing(fault) {
			fault = err
		}
	}
	return fault
}

func (c *confluentClient) getFrom(ctx context.Context, base, path string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base+path, nil)
	if err != nil {
		return err
	}
	request.Header, request.Host = c.header.Clone(), c.header.Get("Host")
	response, err := c.http.Do(request)
	if err != nil {
		// A timeout must not pass for the end of the caller's context.
		return component.Retry(errors.New(err.Error()))
	}
	defer response.Body.Close()
	// The body of a refusal is not quoted, since it may repeat the credentials.
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return record.ErrNoSchema
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return component.Retry(fmt.Errorf("%s answers %d %s", base, status, http.StatusText(status)))
	case status != http.StatusOK:
		return fmt.Errorf("%s answers %d %s", base, status, http.StatusText(status))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	switch {
	case err != nil:
		return component.Retry(fmt.Errorf("reading the reply of %s: %s", base, err.Error()))
	case len(body) > maxReply:
		return fmt.Errorf("the reply of %s is larger than %d MB", base, maxReply>>20)
	case json.Unmarshal(body, reply) != nil:
		return fmt.Errorf("the reply of %s is not that of a schema registry", base)
	}
	return nil
}
