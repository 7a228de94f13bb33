package resource

import (
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/refusal"
)

// maxClientID bounds a text that is kept with each revision, and repeated in every reply about it.
const maxClientID = 1 << 10

// Claims is the revisions that an edit quotes, by id.
type Claims = map[string]control.Claim

// WireRevision returns a component's revision. As in NiFi, only the reply to an edit names who made it.
func (v View) WireRevision(id string) *wire.Revision {
	r := v.Revision(id)
	if _, edited := v.claimed[id]; !edited {
		r.User = ""
	}
	return &wire.Revision{ClientID: r.ClientID, Version: &r.Version, LastModifier: r.User}
}

// Claim turns the revision in a request into the claim on one component.
func Claim(id string, r *wire.Revision) (Claims, error) {
	if r == nil {
		return nil, refusal.Invalid.Errorf("the request needs a revision")
	}
	if len(r.ClientID) > maxClientID {
		return nil, refusal.Invalid.Errorf("the clientId is longer than the limit of %d bytes", maxClientID)
	}
	claim := control.Claim{Version: -1, ClientID: r.ClientID} // with no version, only the last writer matches
	Set(&claim.Version, r.Version)
	return Claims{id: claim}, nil
}

// ClaimNew is Claim for a component that the request creates.
func ClaimNew(id string, r *wire.Revision) (Claims, error) {
	if r == nil || r.Version == nil || *r.Version != 0 {
		return nil, refusal.Invalid.Errorf("creating a component needs a revision with version 0")
	}
	return Claim(id, r)
}

// RevisionInQuery declares the query parameters that [ClaimOfQuery] reads.
func RevisionInQuery(route *rest.Route) *rest.Route {
	return route.Query("version", "The version of the revision.").Query("clientId", "The client id of the revision.")
}

// ClaimOfQuery is Claim for a DELETE, which has its revision in the query.
func ClaimOfQuery(id string, c *rest.Call) (Claims, error) {
	version, err := c.Int("version", -1)
	if err != nil {
		return nil, err
	}
	return Claim(id, &wire.Revision{Version: &version, ClientID: c.Query("clientId")})
}
