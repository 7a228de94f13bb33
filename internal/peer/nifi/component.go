package nifi

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// revalidation is how long an INVALID verdict may be out of date: NiFi
// validates in the background, every five seconds.
const revalidation = 7 * time.Second

// Component is a processor or a controller service.
type Component struct {
	ID, Name, Type   string
	ParentGroupID    string
	State            string // as requested: RUNNING, STOPPED, ENABLING, ENABLED, DISABLING or DISABLED
	PhysicalState    string // of a processor; can also be STARTING or STOPPING
	ValidationStatus string // VALID, INVALID or VALIDATING
	ValidationErrors []string
	Revision         Revision `json:"-"`
}

// InvalidError lists the components that NiFi refuses to run.
type InvalidError []Component

func (e InvalidError) Error() string {
	lines := make([]string, len(e))
	for i, c := range e {
		lines[i] = fmt.Sprintf("%s is invalid: %s", c.Name, strings.Join(c.ValidationErrors, "; "))
	}
	return strings.Join(lines, "\n")
}

// Processors lists the processors in and below a group.
func (c *Client) Processors(ctx context.Context, group string) ([]Component, error) {
	return c.components(ctx, "/process-groups/"+group+"/processors?includeDescendantGroups=true")
}

// Services lists the controller services in and below a group.
func (c *Client) Services(ctx context.Context, group string) ([]Component, error) {
	return c.components(ctx, "/flow/process-groups/"+group+"/controller-services?includeAncestorGroups=false&includeDescendantGroups=true")
}

func (c *Client) components(ctx context.Context, path string) ([]Component, error) {
	var list struct {
		Processors, ControllerServices []struct {
			Component Component
			Revision  Revision
		}
	}
	if err := c.Get(ctx, path, &list); err != nil {
		return nil, err
	}
	var all []Component
	for _, entity := range slices.Concat(list.Processors, list.ControllerServices) {
		entity.Component.Revision = entity.Revision
		all = append(all, entity.Component)
	}
	return all, nil
}

// EnableServices enables the services in and below a group and waits for them.
// If some are invalid, the error wraps an [InvalidError].
func (c *Client) EnableServices(ctx context.Context, group string) error {
	return c.switchServices(ctx, group, "ENABLED")
}

// DisableServices disables the services in and below a stopped group and waits for them.
func (c *Client) DisableServices(ctx context.Context, group string) error {
	return c.switchServices(ctx, group, "DISABLED")
}

func (c *Client) switchServices(ctx context.Context, group, state string) error {
	if err := c.setState(ctx, group, "/controller-services", state); err != nil {
		return err
	}
	return settle(ctx, "services to be "+state,
		func() ([]Component, error) { return c.Services(ctx, group) },
		func(s Component) bool { return s.State == state })
}

// WaitValid waits until every processor in and below a group is valid or
// disabled. If some stay invalid, the error wraps an [InvalidError].
func (c *Client) WaitValid(ctx context.Context, group string) error {
	return settle(ctx, "validation",
		func() ([]Component, error) { return c.Processors(ctx, group) },
		func(p Component) bool { return p.ValidationStatus == "VALID" || p.State == "DISABLED" })
}

// settle waits until all components are ready, or until those that are not
// have been invalid for so long that they will stay so.
func settle(ctx context.Context, what string, list func() ([]Component, error), ready func(Component) bool) error {
	lastHope := time.Now()
	return Poll(ctx, what, func() (bool, error) {
		all, err := list()
		waiting := slices.DeleteFunc(all, ready)
		if err != nil || len(waiting) == 0 {
			return true, err
		}
		if slices.ContainsFunc(waiting, func(c Component) bool { return c.ValidationStatus != "INVALID" }) {
			lastHope = time.Now()
		} else if time.Since(lastHope) > revalidation {
			return false, InvalidError(waiting)
		}
		return false, nil
	})
}
