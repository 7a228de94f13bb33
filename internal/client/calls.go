package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/secret"
)

// Greet checks, with no credentials, that a server is there and takes passwords.
func (c *Client) Greet(ctx context.Context) error {
	reply, err := get[wire.AuthenticationConfigurationEntity](ctx, c, nifi+"/authentication/configuration")
	if status := StatusOf(err); status == http.StatusNotFound || status == http.StatusUnauthorized || err == nil && !reply.AuthenticationConfiguration.LoginSupported {
		return fmt.Errorf("%s is not the URL of a server that takes passwords", c.URL)
	}
	return err
}

// SignIn returns a new token.
func (c *Client) SignIn(ctx context.Context, user string, password secret.Value) (token secret.Value, err error) {
	form := url.Values{"username": {user}, "password": {password.Reveal()}}
	reply, err := c.send(ctx, http.MethodPost, nifi+"/access/token", "application/x-www-form-urlencoded", []byte(form.Encode()))
	if err != nil {
		return token, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(io.LimitReader(reply.Body, maxMessage))
	if err != nil {
		return token, c.brokenOff(err)
	}
	return secret.New(strings.TrimSpace(string(text))), nil
}

// SignOut revokes the client's token. One that is no longer in force is no error.
func (c *Client) SignOut(ctx context.Context) error {
	reply, err := c.send(ctx, http.MethodDelete, nifi+"/access/logout", "", nil)
	if err == nil {
		return reply.Body.Close()
	} else if StatusOf(err) == http.StatusUnauthorized {
		return nil
	}
	return err
}

// Start starts processors, ports and groups, with the services that they need.
func (c *Client) Start(ctx context.Context, ids []string) (wire.Scheduled, error) {
	return post[wire.Scheduled](ctx, c, runnel+"/start", wire.Selection{IDs: ids})
}

// Stop stops processors, ports and groups.
func (c *Client) Stop(ctx context.Context, ids []string) (wire.Scheduled, error) {
	return post[wire.Scheduled](ctx, c, runnel+"/stop", wire.Selection{IDs: ids})
}

// Bulletins returns the latest warnings and errors since a time, of one group or, for "", of all.
func (c *Client) Bulletins(ctx context.Context, groupID string, since time.Time, limit int) (wire.BulletinPage, error) {
	query := url.Values{"groupId": {groupID}, "from": {since.UTC().Format(time.RFC3339)}, "limit": {strconv.Itoa(limit)}}
	return get[wire.BulletinPage](ctx, c, runnel+"/bulletins?"+query.Encode())
}

// Exported is a flow file, and the secrets that it leaves out.
type Exported struct {
	File []byte
	// Omitted describes the first few of OmittedCount.
	Omitted      []string
	OmittedCount int
}

// Export returns a group as a flow file, with the services outside it if withServices is set.
func (c *Client) Export(ctx context.Context, groupID, format string, withServices bool) (out Exported, err error) {
	query := url.Values{"format": {format}, "includeReferencedServices": {strconv.FormatBool(withServices)}}
	reply, err := c.send(ctx, http.MethodGet, runnel+"/process-groups/"+url.PathEscape(groupID)+"/export?"+query.Encode(), "", nil)
	if err != nil {
		return out, err
	}
	defer reply.Body.Close()
	if out.File, err = io.ReadAll(reply.Body); err != nil {
		return out, c.brokenOff(err)
	}
	for _, text := range reply.Header.Values(wire.OmittedSecretsHeader) {
		if plain, err := url.PathUnescape(text); err == nil {
			out.Omitted = append(out.Omitted, plain)
		}
	}
	if out.OmittedCount, err = strconv.Atoi(reply.Header.Get(wire.OmittedCountHeader)); err != nil {
		return out, fmt.Errorf("%s does not answer as a Runnel server does: the export has no %s", c.URL, wire.OmittedCountHeader)
	}
	return out, nil
}

// Plan says what [Client.Apply] would do.
func (c *Client) Plan(ctx context.Context, r wire.ApplyRequest) (wire.ApplyPlan, error) {
	return post[wire.ApplyPlan](ctx, c, runnel+"/plan", r)
}

// Apply makes a group equal to a flow file.
func (c *Client) Apply(ctx context.Context, r wire.ApplyRequest) (wire.ApplyPlan, error) {
	return post[wire.ApplyPlan](ctx, c, runnel+"/apply", r)
}

// ParameterContexts returns the contexts that the user may read, each with its own parameters.
func (c *Client) ParameterContexts(ctx context.Context) (readable []*wire.ParameterContextEntity, err error) {
	list, err := get[wire.ParameterContextsEntity](ctx, c, nifi+"/flow/parameter-contexts")
	for _, e := range list.ParameterContexts {
		if e != nil && e.Component != nil && e.Component.Name != nil {
			readable = append(readable, e)
		}
	}
	return readable, err
}

// SetParameter changes or adds a parameter, and returns what refers to it once that runs again.
func (c *Client) SetParameter(ctx context.Context, in *wire.ParameterContextEntity, p wire.Parameter) ([]wire.AffectedComponentEntity, error) {
	change := wire.ParameterContextEntity{
		Entity:    wire.Entity{ID: in.ID, Revision: in.Revision},
		Component: &wire.ParameterContext{ID: in.ID, Parameters: []wire.ParameterEntity{{Parameter: &p}}},
	}
	reply, err := await(ctx, c, nifi+"/parameter-contexts/"+url.PathEscape(in.ID)+"/update-requests", change,
		func(e wire.ParameterContextUpdateRequestEntity) (string, bool) {
			return e.Request.RequestID, e.Request.Complete
		})
	return reply.Request.ReferencingComponents, failed(err, reply.Request.FailureReason)
}

// EmptyQueue drops what waits in a connection.
func (c *Client) EmptyQueue(ctx context.Context, connectionID string) (wire.DropRequest, error) {
	reply, err := await(ctx, c, nifi+"/flowfile-queues/"+url.PathEscape(connectionID)+"/drop-requests", nil,
		func(e wire.DropRequestEntity) (string, bool) { return e.DropRequest.ID, e.DropRequest.Finished })
	return reply.DropRequest, failed(err, reply.DropRequest.FailureReason)
}

// SearchEvents returns one page of provenance.
func (c *Client) SearchEvents(ctx context.Context, search wire.EventSearch) (wire.EventPage, error) {
	return post[wire.EventPage](ctx, c, runnel+"/provenance/search", search)
}

// Event returns one provenance event.
func (c *Client) Event(ctx context.Context, id uint64) (wire.ProvenanceEvent, error) {
	reply, err := get[wire.ProvenanceEventEntity](ctx, c, nifi+"/provenance-events/"+strconv.FormatUint(id, 10))
	return reply.ProvenanceEvent, err
}

// FamilyTree returns the whole events of a FlowFile, its ancestors and its descendants.
func (c *Client) FamilyTree(ctx context.Context, uuid string) (wire.FamilyTree, error) {
	return get[wire.FamilyTree](ctx, c, runnel+"/provenance/lineage/"+url.PathEscape(uuid)+"?summarize=false")
}

// Replay replays what a filter matches. With an error, it returns how far that had come.
func (c *Client) Replay(ctx context.Context, r wire.BulkReplayRequest) (wire.BulkReplay, error) {
	reply, err := await(ctx, c, runnel+"/replays", r, func(r wire.BulkReplay) (string, bool) { return r.ID, r.Finished })
	return reply, failed(err, reply.FailureReason)
}

// ReplayEvent replays the input of one event.
func (c *Client) ReplayEvent(ctx context.Context, id uint64) error {
	_, err := post[struct{}](ctx, c, nifi+"/provenance-events/replays", wire.SubmitReplayRequestEntity{EventID: &id})
	return err
}

// Edits returns a page of the history, newest first. before is 0 for the first page.
func (c *Client) Edits(ctx context.Context, before uint64, count int) (wire.EditPage, error) {
	query := url.Values{"count": {strconv.Itoa(count)}}
	if before > 0 {
		query.Set("before", strconv.FormatUint(before, 10))
	}
	return get[wire.EditPage](ctx, c, runnel+"/edits?"+query.Encode())
}

// Undo takes back an edit.
func (c *Client) Undo(ctx context.Context, r wire.UndoRequest) (wire.Rollback, error) {
	return post[wire.Rollback](ctx, c, runnel+"/undo", r)
}

// Redo takes back an undo.
func (c *Client) Redo(ctx context.Context, r wire.UndoRequest) (wire.Rollback, error) {
	return post[wire.Rollback](ctx, c, runnel+"/redo", r)
}

// failed is the error of a polled request: that of the polling, or else its own.
func failed(err error, reason string) error {
	if err == nil && reason != "" {
		return errors.New(reason)
	}
	return err
}
