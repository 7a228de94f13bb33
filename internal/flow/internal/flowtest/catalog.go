// Package flowtest has a small catalog for the tests of the flow packages.
package flowtest

import "runnel.example/runnel/internal/flow"

// Catalog knows a few of NiFi's types, with a few properties each.
var Catalog flow.Catalog = catalog{
	flow.KindProcessor: {
		standard("GenerateFlowFile", flow.Scheduling{Schedule: "1 min"},
			flow.Property{Name: "Batch Size", Default: new("1")},
			flow.Property{Name: "Custom Text", Formerly: []string{"generate-ff-custom-text"}},
			flow.Property{Name: "Character Set", Formerly: []string{"character-set"}, Default: new("UTF-8")}),
		standard("InvokeHTTP", flow.Scheduling{},
			flow.Property{Name: "HTTP URL"},
			flow.Property{Name: "HTTP Method", Default: new("GET")},
			flow.Property{Name: "Request Password", Formerly: []string{"Basic Authentication Password"}, Sensitive: true},
			flow.Property{Name: "SSL Context Service", Service: true}),
		standard("LogAttribute", flow.Scheduling{RunDurationMillis: 25}, flow.Property{Name: "Log Level", Default: new("info")}),
	},
	flow.KindService: {{
		Name: "org.apache.nifi.ssl.StandardSSLContextService", ShortName: "StandardSSLContextService",
		Bundle:     flow.Bundle{Group: "org.apache.nifi", Artifact: "nifi-ssl-context-service-nar", Version: "2.11.0"},
		Properties: []flow.Property{{Name: "Keystore Filename"}, {Name: "Keystore Password", Sensitive: true}},
	}},
}

func standard(name string, scheduling flow.Scheduling, properties ...flow.Property) *flow.Type {
	return &flow.Type{
		Name: "org.apache.nifi.processors.standard." + name, ShortName: name,
		Bundle:     flow.Bundle{Group: "org.apache.nifi", Artifact: "nifi-standard-nar", Version: "2.11.0"},
		Properties: properties, Scheduling: scheduling,
	}
}

type catalog map[flow.Kind][]*flow.Type

func (c catalog) FlowType(kind flow.Kind, name string) *flow.Type {
	for _, t := range c[kind] {
		if t.Name == name || t.ShortName == name {
			return t
		}
	}
	return nil
}
