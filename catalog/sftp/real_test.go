//go:build integration || compat

package sftp

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/acceptance"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/peer/sshd"
)

func TestMain(m *testing.M) { acceptance.Main(m, All...) }

func TestRealFlows(t *testing.T) {
	compat.RunOn(t, sshd.ForTest(t), "testdata/*.server.yaml", testTypes...)
}

func TestRealAcceptance(t *testing.T) {
	server := sshd.ForTest(t)
	login := fmt.Sprintf(`Hostname: 127.0.0.1, Port: %d, Username: %s, Private Key Path: %s, Private Key Passphrase: "#{secret}"`,
		server.Port(), server.User(), server.Path(sshd.LockedKey))
	for name, get := range map[string]string{
		"list and fetch": `ListSFTP: {properties: {LOGIN, Remote Path: "#{place}", Target System Timestamp Precision: millis}, schedule: 100 ms, yield: 100 ms, to: FetchSFTP}
FetchSFTP:
  properties: {LOGIN, Remote File: "${path}/${filename}"}
  penalty: 100 ms
  to: {success: Out, comms.failure: FetchSFTP}
  terminate: [not.found, permission.denied]`,
		"get": `GetSFTP: {properties: {LOGIN, Remote Path: "#{place}", Polling Interval: 100 ms, Remote Poll Batch Size: 100}, yield: 100 ms, to: Out}`,
	} {
		t.Run(name, func(t *testing.T) {
			acceptance.Run(t, acceptance.Connector{
				Server: server, Secret: sshd.Passphrase, Refusal: "password incorrect", Prepare: server.Create, Page: 100,
				Put: `Put: {type: PutSFTP, properties: {` + login + `, Remote Path: "#{place}"}, penalty: 100 ms, terminate: [success, reject], to: {failure: Put}}`,
				Get: strings.ReplaceAll(get, "LOGIN", login),
			})
		})
	}
}

func at(t *testing.T, server *sshd.Server, processor *component.Type, properties ...string) *componenttest.Run {
	return componenttest.New(t, processor, append([]string{
		"Hostname", "127.0.0.1", "Port", strconv.Itoa(server.Port()), "Username", server.User(), "Private Key Path", server.Path(sshd.Key),
	}, properties...)...)
}

func TestRealHostKeyChangeAndRefusal(t *testing.T) {
	server := sshd.ForTest(t)
	run := at(t, server, PutSFTP)
	put(run, "success")
	put(at(t, server, PutSFTP, "Private Key Path", server.Path("host-key")), "failure").Reason("unable to authenticate")
	server.Kill()
	must(t, server.ChangeHostKey())
	must(t, server.Start(t.Context()))
	put(run, "failure").Reason("the host key has changed")
	put(run.Set("Host Key File", server.Path(sshd.KnownHosts)), "success")
}

func TestRealTrapConcurrentUploads(t *testing.T) {
	server := sshd.ForTest(t)
	contents := []string{strings.Repeat("one", 5<<20), strings.Repeat("another", 3<<20)}
	var runs []*componenttest.Run
	for _, content := range contents {
		run := at(t, server, PutSFTP)
		run.Enqueue(content, "filename", "large")
		runs = append(runs, run.Start())
	}
	for _, run := range runs {
		run.Send()
	}
	for _, run := range runs {
		run.Drain()
		run.Next("success")
	}
	got, err := os.ReadFile(server.Path(sshd.Home, "large"))
	if left, _ := os.ReadDir(server.Path(sshd.Home)); !slices.Contains(contents, string(got)) || len(left) != 1 {
		t.Errorf("the file has %d bytes and is neither content, or there are %d files: %v", len(got), len(left), err)
	}
}

func TestRealLinksAreNotFollowedInCircles(t *testing.T) {
	server := sshd.ForTest(t)
	must(t, server.Create(t.Context(), "sub"))
	must(t, os.WriteFile(server.Path(sshd.Home, "sub", "a"), nil, 0o644))
	must(t, os.Symlink("..", server.Path(sshd.Home, "sub", "up")))
	run := at(t, server, ListSFTP, "Search Recursively", "true", "Follow Symbolic Links", "true", "Target System Timestamp Precision", "millis")
	run.Drain()
	run.Next("success").Attr("path", "./sub")
	run.None("success")
}

func TestRealGetPassesOverWhatItMayNotRead(t *testing.T) {
	server := sshd.ForTest(t)
	must(t, os.WriteFile(server.Path(sshd.Home, "a"), []byte("one"), 0o200))
	must(t, os.WriteFile(server.Path(sshd.Home, "b"), []byte("two"), 0o644))
	run := at(t, server, GetSFTP, "Polling Interval", "0 sec")
	run.Drain()
	run.Next("success").Content("two")
	if logs := strings.Join(run.Logs(), "\n"); strings.Count(logs, "permission denied") != 1 {
		t.Errorf("the log has:\n%s", logs)
	}
}

// replayed is a FlowFile that was queued before a crash.
type replayed struct{ component.FlowFile }

func (replayed) Resumed() bool { return true }

func TestRealAReplayIsNoConflict(t *testing.T) {
	server := sshd.ForTest(t)
	must(t, os.WriteFile(server.Path(sshd.Home, "a"), []byte("one"), 0o644))
	run := at(t, server, component.Sink("test.Replay", "", func(s *component.Spec) component.SinkFunc {
		deliver := putSFTP(s)
		return func(ctx context.Context, batch []component.Parcel) error {
			again := slices.Clone(batch)
			for i := range again {
				again[i].FlowFile = replayed{again[i].FlowFile}
			}
			err := deliver(ctx, again)
			for i := range again {
				batch[i].Route, batch[i].Err = again[i].Route, again[i].Err
			}
			return err
		}
	}), "Conflict Resolution", "FAIL")
	run.Enqueue("one", "filename", "a")
	run.Enqueue("two", "filename", "a")
	run.Drain()
	run.Next("success").Content("one")
	run.Next("failure").Content("two").Reason("exists already")
}
