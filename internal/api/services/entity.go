package services

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

// detail is how much a reply says of the components that refer to a service.
type detail int

const (
	noUsers detail = iota
	briefUsers
	fullUsers
)

func detailFor(uiOnly bool) detail {
	if uiOnly {
		return briefUsers
	}
	return fullUsers
}

// Entity describes a service, with all that refers to it.
func Entity(v resource.View, s *flow.Service) *wire.ControllerServiceEntity {
	return entity(v, s, fullUsers)
}

func entity(v resource.View, s *flow.Service, users detail) *wire.ControllerServiceEntity {
	state := string(v.Node.Engine.ServiceState(s))
	validity, problems := extension.Validation(v, s.ID)
	e := &wire.ControllerServiceEntity{
		Entity: v.Entity(s), ParentGroupID: s.GroupID, OperatePermissions: v.OperatePermissions(s.ID),
		Status: &wire.ControllerServiceStatus{RunStatus: state, ValidationStatus: validity},
	}
	if !e.Permissions.CanRead {
		return e
	}
	c := &wire.ControllerService{
		Component: resource.Component(s), Name: &s.Name, Comments: &s.Comments, BulletinLevel: (*string)(&s.BulletinLevel),
		State: state, ValidationStatus: validity, ValidationErrors: problems,
	}
	c.Type, c.Bundle = extension.TypeAndBundle(v.Snapshot, s)
	c.Properties, c.Descriptors = extension.Properties(v, s)
	if s.AnnotationData != "" {
		c.AnnotationData = &s.AnnotationData
	}
	if d := extension.Describe(v.Snapshot, s); d == nil {
		c.ExtensionMissing = true
	} else {
		c.ControllerServiceAPIs, c.PersistsState = extension.APIs(d), d.State != nil
		c.SupportsSensitiveDynamicProperties = d.Dynamic != nil && d.Dynamic.MayBeSensitive
	}
	if users != noUsers {
		c.ReferencingComponents = usersOf(v, s, users)
	}
	e.Component, e.Bulletins = c, extension.Bulletins(v, s.ID)
	return e
}

// usersOf returns the tree of what refers to a service.
func usersOf(v resource.View, s *flow.Service, users detail) []wire.ControllerServiceReferencingComponentEntity {
	return tree{View: v, detail: users, listed: map[string]bool{s.ID: true}}.users(s)
}

// tree lists the users of each service once, which ends cycles and keeps its size that of the graph.
type tree struct {
	resource.View
	detail detail
	listed map[string]bool
}

func (t tree) users(s *flow.Service) []wire.ControllerServiceReferencingComponentEntity {
	users := []wire.ControllerServiceReferencingComponentEntity{}
	for _, id := range t.ServiceUsers(s) {
		e := wire.ControllerServiceReferencingComponentEntity{Entity: extension.Envelope(t.View, id), OperatePermissions: t.OperatePermissions(id)}
		e.Revision.LastModifier = t.Revision(id).User // NiFi has one here even for a reader
		if e.Permissions.CanRead {
			e.Component, e.Bulletins = t.user(t.Document.Get(id).(flow.Configurable)), extension.Bulletins(t.View, id)
		}
		users = append(users, e)
	}
	return users
}

func (t tree) user(c flow.Configurable) *wire.ControllerServiceReferencingComponent {
	m := c.Info()
	typeName, _ := extension.TypeAndBundle(t.Snapshot, c)
	out := &wire.ControllerServiceReferencingComponent{GroupID: m.GroupID, ID: m.ID, Name: m.Name, Type: component.ShortName(typeName), ReferenceType: "Processor"}
	out.State, out.ActiveThreadCount = extension.Activity(t.View, c)
	_, out.ValidationErrors = extension.Validation(t.View, m.ID)
	if flow.StateOf(c) == flow.Running && c.Kind() == flow.KindProcessor && len(out.ValidationErrors) > 0 {
		out.State = "STOPPED" // as the processor itself shows, while it waits to become valid
	}
	if t.detail == fullUsers {
		out.Properties, out.Descriptors = extension.Properties(t.View, c)
	}
	if s, ok := c.(*flow.Service); ok {
		if out.ReferenceType, out.ReferenceCycle = "ControllerService", new(t.listed[s.ID]); !t.listed[s.ID] {
			t.listed[s.ID] = true
			out.ReferencingComponents = t.users(s)
		}
	}
	return out
}
