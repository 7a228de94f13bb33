package services

import (
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// Limits on a service's texts, in bytes.
const (
	MaxName     = 1 << 10
	MaxComments = 1 << 20
)

// configures reports whether a request is about more than the state.
func configures(asked *wire.ControllerService) bool {
	return asked.Name != nil || asked.Comments != nil || asked.AnnotationData != nil || asked.Properties != nil ||
		asked.Bundle != nil || asked.BulletinLevel != nil || len(asked.SensitiveDynamicPropertyNames) > 0
}

// Configure returns a service with a partial request applied. It neither checks nor changes the state.
func Configure(s *control.Snapshot, service *flow.Service, asked *wire.ControllerService) (*flow.Service, error) {
	switch {
	case asked.Name != nil && len(*asked.Name) > MaxName:
		return nil, refusal.Invalid.Errorf("the name is longer than the limit of %d bytes", MaxName)
	case asked.Comments != nil && len(*asked.Comments) > MaxComments:
		return nil, refusal.Invalid.Errorf("the comments are longer than the limit of %d MB", MaxComments>>20)
	case asked.BulletinLevel != nil && !slices.Contains(service.BulletinLevel.Choices(), *asked.BulletinLevel):
		return nil, refusal.Invalid.Errorf("the bulletin level must be one of %s", strings.Join(service.BulletinLevel.Choices(), ", "))
	}
	if asked.Bundle != nil && extension.Describe(s, service) != nil {
		if _, err := extension.FindType(s, flow.KindService, service.Type, asked.Bundle); err != nil {
			return nil, err
		}
	}
	config, err := extension.Configure(s, service, asked.Properties, asked.SensitiveDynamicPropertyNames, asked.AnnotationData)
	if err != nil {
		return nil, err
	}
	next := flow.Copy(service)
	next.Extension = config
	resource.Set(&next.Name, asked.Name)
	resource.Set(&next.Comments, asked.Comments)
	resource.Set(&next.BulletinLevel, (*flow.Level)(asked.BulletinLevel))
	return next, nil
}
