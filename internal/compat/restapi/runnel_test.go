package restapi

import (
	"net/http"
	"testing"

	"runnel.example/runnel/internal/api"
	"runnel.example/runnel/internal/api/absent"
	"runnel.example/runnel/internal/api/apitest"
)

func playOnRunnel(t *testing.T, script []*call, run string) *player {
	server := apitest.New(t, api.Register, absent.Register)
	p := newPlayer(t, server.URL, run)
	p.header = server.Request(http.MethodGet, "/", nil).Header
	for _, c := range script {
		if r := p.play(c); r.status != c.status {
			t.Errorf("%s: %s: got %d, want %d: %.300s", c.place, c, r.status, c.status, r.text)
		}
	}
	return p
}

func TestRunnelGivesTheScriptsStatusCodes(t *testing.T) {
	script := readScript(t, false)
	playOnRunnel(t, script, "alone")
	t.Logf("%d calls", len(script))
}
