package extension_test

import (
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

const guarded = `
parameters: {pin: {sensitive: true, value: "${in.pin}"}, where: "${in.where}"}
services: {Vault: {}}
processors:
	A: {type: Login, properties: {Password: hunter2}}
	Unwired: {type: UpdateAttribute}`

func submit(s *apitest.Server, name string, properties, attributes changes) apitest.Reply {
	return s.Do("POST", "/nifi-api/processors/"+s.ID(name)+"/config/verification-requests",
		wire.VerifyConfigRequestEntity{Request: &wire.VerifyConfigRequest{ComponentID: s.ID(name), Properties: properties, Attributes: attributes}})
}

func wantSteps(s *apitest.Server, submitted apitest.Reply, want ...string) {
	s.Helper()
	path := strings.TrimPrefix(apitest.As[wire.VerifyConfigRequestEntity](submitted).Request.URI, s.URL)
	s.Eventually("the verification", func() bool {
		return apitest.As[wire.VerifyConfigRequestEntity](s.Do("GET", path, nil)).Request.Complete
	})
	last := s.Do("DELETE", path, nil)
	var got []string
	for _, r := range apitest.As[wire.VerifyConfigRequestEntity](last).Request.Results {
		got = append(got, r.Outcome+" "+r.Explanation)
	}
	if strings.Join(got, "|") != strings.Join(want, "|") || strings.Contains(submitted.Body+last.Body, "hunter") {
		s.Errorf("got %q in %s", got, last.Body)
	}
	s.Do("GET", path, nil).Want(404)
}

const valid = "SUCCESSFUL The configuration is valid."

func TestADraftIsVerifiedAndNeverStored(t *testing.T) {
	s := start(t, guarded)
	wantSteps(s, submit(s, "Unwired", changes{}, nil), valid)
	wantSteps(s, submit(s, "A", changes{"Entries": new("x")}, nil), `FAILED Component is invalid: property "Entries": "x" is not a whole number`)

	setState(s, "Vault", flow.Disabled)
	withVault := changes{"Vault": new(s.ID("Vault")), "pass": new("hunter3")}
	wantSteps(s, submit(s, "A", withVault, nil), `FAILED Component is invalid: property "Vault": the controller service "Vault" is disabled`)
	setState(s, "Vault", flow.Enabled)
	before := s.Node.Control.Snapshot()
	wantSteps(s, submit(s, "A", withVault, changes{"host": new("db")}), valid, "SUCCESSFUL db took ********", "SUCCESSFUL true", "FAILED refused ********")
	wantSteps(s, submit(s, "A", changes{"Host": new("db")}, changes{"misbehave": new("panic")}),
		valid, "SUCCESSFUL db took ********", "SKIPPED no vault", "FAILED panic: ********")
	if s.Node.Control.Snapshot() != before {
		t.Error("the flow changed")
	}
}

func TestDeletingAVerificationFreesItsServices(t *testing.T) {
	s := start(t, guarded)
	setState(s, "Vault", flow.Enabled)
	request := apitest.As[wire.VerifyConfigRequestEntity](submit(s, "A", changes{"Vault": new(s.ID("Vault"))}, changes{"misbehave": new("hang")})).Request
	path := strings.TrimPrefix(request.URI, s.URL)
	s.User = "guest"
	s.Do("GET", path, nil).Want(404)
	s.User = "admin"
	s.Do("DELETE", path, nil).Want(200, `"complete":false`)
	setState(s, "Vault", flow.Disabled)
	s.Eventually("the vault to close", func() bool { return s.Node.Engine.ServiceState(get(s, "Vault").(*flow.Service)) == "DISABLED" })
}

func TestADraftBorrowsNothing(t *testing.T) {
	s := start(t, guarded)
	s.Edit(func(d *flow.Document) *flow.Document {
		context, root := flow.Copy(d.Contexts()[0]), flow.Copy(d.Root())
		context.Name, root.ParameterContext = "Secrets", "Secrets"
		return d.With(context, root)
	})
	analyze := func(properties changes) apitest.Reply {
		return s.Do("POST", "/nifi-api/processors/"+s.ID("A")+"/config/analysis",
			wire.ConfigurationAnalysisEntity{ConfigurationAnalysis: &wire.ConfigurationAnalysis{ComponentID: s.ID("A"), Properties: properties}})
	}
	draft := changes{"a": new("${x:append(${y})} #{pin} #{where}"), "Password": new("${hidden}")}
	analyze(draft).Want(200, `"Password":"********"`, `"referencedAttributes":{"host":null,"in.where":null,"x":null,"y":null},"supportsVerification":true`)

	s.User = "guest"
	analyze(draft).Want(200, `"referencedAttributes":{"host":null,"x":null,"y":null}`)
	submit(s, "A", changes{"Vault": new(s.ID("Vault"))}, nil).Want(403)
	submit(s, "A", changes{"Password": new("#{pin}")}, nil).Want(403)
	s.User = "reader"
	submit(s, "A", changes{}, nil).Want(403)
	s.User = "admin"
	submit(s, "A", nil, nil).Want(400, "properties")
	setState(s, "A", flow.Running)
	submit(s, "A", changes{}, nil).Want(409, "not stopped")
}
