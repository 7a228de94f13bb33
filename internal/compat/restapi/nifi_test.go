//go:build compat

package restapi

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/compat/nifitarget"
	"runnel.example/runnel/internal/peer/nifi"
)

func TestBothServersAnswerAlike(t *testing.T) {
	script, run := readScript(t, !testing.Short()), rand.Text()
	ours, theirs := playOnRunnel(t, script, run), playOnNiFi(t, script, run)
	intended := readIntended(t)
	used := map[*regexp.Regexp]bool{}
	for i, c := range script {
		for _, d := range compare(c, ours, theirs, i) {
			found := fmt.Sprintf("%s %s %s", c, d.kind, d.field)
			if listed := slices.IndexFunc(intended, func(entry *regexp.Regexp) bool { return entry.MatchString(found) }); listed >= 0 {
				used[intended[listed]] = true
			} else {
				t.Errorf("%s: %s: Runnel has %.200s, NiFi has %.200s", c.place, found, d.runnel, d.nifi)
			}
		}
	}
	for _, entry := range intended {
		if !used[entry] {
			t.Errorf("%s is listed as a difference, and is none", entry)
		}
	}
	t.Logf("%d calls, %d listed differences", len(script), len(intended))
}

func playOnNiFi(t *testing.T, script []*call, run string) *player {
	peer, err := nifi.Open(t.Context(), nifitarget.Options(t.TempDir()))
	must(t, err)
	t.Cleanup(func() { must(t, peer.Stop()) })
	p := newPlayer(t, peer.URL, run)
	t.Cleanup(func() { sweep(p, peer.Client) })
	for _, c := range script {
		p.play(c)
	}
	return p
}

// sweep removes what a script that failed has left behind.
func sweep(p *player, client *nifi.Client) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if group, ok := p.saved["top"].(string); ok && client.Get(ctx, "/process-groups/"+group, nil) == nil {
		must(p.T, client.DeleteGroup(ctx, group))
	}
	for _, name := range []string{"context", "base"} {
		var found nifi.Entity
		if path := fmt.Sprint("/parameter-contexts/", p.saved[name]); client.Get(ctx, path, &found) == nil {
			must(p.T, client.Delete(ctx, fmt.Sprint(path, "?version=", found.Revision.Version), nil))
		}
	}
}

func readIntended(t *testing.T) (entries []*regexp.Regexp) {
	text, err := os.ReadFile("testdata/differences.txt")
	must(t, err)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			pattern := strings.NewReplacer(`\*`, ".*", `\(`, "(", `\|`, "|", `\)`, ")").Replace(regexp.QuoteMeta(line))
			entries = append(entries, regexp.MustCompile("^"+pattern+"$"))
		}
	}
	return entries
}
