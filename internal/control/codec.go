package control

import (
	"encoding/json"
	"fmt"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// codec turns components into what is stored, with their secrets encrypted. The names
// of the model's fields are thus part of the format: see docs/formats/settings.md.
type codec struct {
	keys *secret.Keys
	// assetDir replaces the one in stored paths, since a data folder can be moved.
	assetDir string
}

type stored[T any] struct {
	Kind      flow.Kind         `json:"kind"`
	Secrets   map[string][]byte `json:"secrets,omitempty"`
	Component T                 `json:"component"`
}

// encode returns nil for no component.
func (k codec) encode(c flow.Component) (json.RawMessage, error) {
	if c == nil {
		return nil, nil
	}
	s := stored[flow.Component]{Kind: c.Kind(), Component: c, Secrets: map[string][]byte{}}
	seal := func(name string, v secret.Value) {
		if v.IsSet() {
			s.Secrets[name] = k.keys.Seal(v)
		}
	}
	switch c := c.(type) {
	case flow.Configurable:
		for name, v := range c.Config().Secrets {
			seal(name, v)
		}
	case *flow.ParameterContext:
		for _, p := range c.Parameters {
			seal(p.Name, p.Secret)
		}
	case *flow.RemoteGroup:
		seal(proxyPassword, c.ProxyPassword)
	}
	return json.Marshal(s)
}

const proxyPassword = "proxyPassword"

func (k codec) decode(data []byte) (flow.Component, error) {
	if data == nil {
		return nil, nil
	}
	var s stored[json.RawMessage]
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	c := emptyOf(s.Kind)
	if c == nil {
		return nil, fmt.Errorf("this release knows no component of the kind %q", s.Kind)
	}
	if err := json.Unmarshal(s.Component, c); err != nil {
		return nil, err
	}
	if c = flow.WithAssetPaths(c, k.assetDir); len(s.Secrets) == 0 {
		return c, nil
	}
	secrets := make(map[string]secret.Value, len(s.Secrets))
	for name, sealed := range s.Secrets {
		secrets[name] = k.keys.Open(sealed)
	}
	switch c := c.(type) {
	case flow.Configurable:
		c.Config().Secrets = secrets
	case *flow.ParameterContext:
		for i, p := range c.Parameters {
			c.Parameters[i].Secret = secrets[p.Name]
		}
	case *flow.RemoteGroup:
		c.ProxyPassword = secrets[proxyPassword]
	}
	return c, nil
}

func emptyOf(kind flow.Kind) flow.Component {
	switch kind {
	case flow.KindGroup:
		return new(flow.Group)
	case flow.KindProcessor:
		return new(flow.Processor)
	case flow.KindInputPort, flow.KindOutputPort:
		return new(flow.Port)
	case flow.KindFunnel:
		return new(flow.Funnel)
	case flow.KindLabel:
		return new(flow.Label)
	case flow.KindConnection:
		return new(flow.Connection)
	case flow.KindService:
		return new(flow.Service)
	case flow.KindRemoteGroup:
		return new(flow.RemoteGroup)
	case flow.KindRemoteInputPort, flow.KindRemoteOutputPort:
		return new(flow.RemotePort)
	case flow.KindParameterContext:
		return new(flow.ParameterContext)
	}
	return nil
}
