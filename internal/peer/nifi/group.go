package nifi

import (
	"bytes"
	"context"
	"errors"
	"mime/multipart"
	"net/http"
)

// Root stands for the id of the top process group.
const Root = "root"

// Upload adds a flow definition to the parent group and returns the new group's
// id. NiFi gives every component a new id too, and binds to a parameter context
// that already has the same name without changing its values.
func (c *Client) Upload(ctx context.Context, parent, name string, definition []byte) (string, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for field, value := range map[string]string{
		"groupName": name, "positionX": "0", "positionY": "0", "clientId": "runnel", "file": string(definition),
	} {
		if err := form.WriteField(field, value); err != nil {
			return "", err
		}
	}
	if err := form.Close(); err != nil {
		return "", err
	}
	var group Entity
	err := c.send(ctx, http.MethodPost, "/process-groups/"+parent+"/process-groups/upload", form.FormDataContentType(), &body, &group)
	return group.ID, err
}

// Download returns a group's flow definition, with the outer services it uses.
func (c *Client) Download(ctx context.Context, group string) ([]byte, error) {
	var definition []byte
	err := c.Get(ctx, "/process-groups/"+group+"/download?includeReferencedServices=true", &definition)
	return definition, err
}

// StartGroup starts everything in and below a group. NiFi passes over invalid
// components in silence, so call EnableServices and WaitValid first.
func (c *Client) StartGroup(ctx context.Context, group string) error {
	return c.setState(ctx, group, "", "RUNNING")
}

// StartOnly starts some of the processors in and below a group.
func (c *Client) StartOnly(ctx context.Context, group string, processors []Component) error {
	revisions := map[string]Revision{}
	for _, p := range processors {
		revisions[p.ID] = p.Revision
	}
	return c.Put(ctx, "/flow/process-groups/"+group, Object{"id": group, "state": "RUNNING", "components": revisions}, nil)
}

// StopGroup stops everything in and below a group, and waits for its threads.
func (c *Client) StopGroup(ctx context.Context, group string) error {
	if err := c.setState(ctx, group, "", "STOPPED"); err != nil {
		return err
	}
	return Poll(ctx, "the group to stop", func() (bool, error) {
		status, err := c.Status(ctx, group)
		if err != nil || status.ActiveThreads > 0 {
			return false, err
		}
		processors, err := c.Processors(ctx, group)
		for _, p := range processors {
			if p.PhysicalState != "STOPPED" && p.PhysicalState != "DISABLED" {
				return false, nil
			}
		}
		return true, err
	})
}

func (c *Client) setState(ctx context.Context, group, part, state string) error {
	return c.Put(ctx, "/flow/process-groups/"+group+part, Object{"id": group, "state": state}, nil)
}

// DeleteGroup stops, empties and removes a group. Its parameter contexts go too
// unless something else uses them, lest a later Upload pick up their values.
func (c *Client) DeleteGroup(ctx context.Context, group string) error {
	var definition struct{ ParameterContexts Object }
	if err := c.Get(ctx, "/process-groups/"+group+"/download", &definition); err != nil {
		return err
	}
	for _, step := range []func(context.Context, string) error{c.StopGroup, c.DisableServices, c.EmptyQueues} {
		if err := step(ctx, group); err != nil {
			return err
		}
	}
	if err := c.Remove(ctx, "/process-groups/"+group); err != nil {
		return err
	}
	// An inherited context comes free only when its heir is gone: one pass for each level.
	for removed := len(definition.ParameterContexts) > 0; removed; {
		var err error
		if removed, err = c.removeUnusedContexts(ctx, definition.ParameterContexts); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) removeUnusedContexts(ctx context.Context, names Object) (removed bool, err error) {
	var list struct {
		ParameterContexts []struct {
			Component struct {
				ID, Name           string
				BoundProcessGroups []struct{}
			}
		}
	}
	if err := c.Get(ctx, "/flow/parameter-contexts", &list); err != nil {
		return false, err
	}
	for _, entity := range list.ParameterContexts {
		pc := entity.Component
		if _, ours := names[pc.Name]; !ours || len(pc.BoundProcessGroups) > 0 {
			continue
		}
		err := c.Remove(ctx, "/parameter-contexts/"+pc.ID)
		if refusal, ok := errors.AsType[*Error](err); ok && refusal.Status == http.StatusConflict {
			continue // still inherited
		} else if err != nil {
			return removed, err
		}
		removed = true
	}
	return removed, nil
}
