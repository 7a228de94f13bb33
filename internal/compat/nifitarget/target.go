// Package nifitarget runs flow tests on a real NiFi that shares this machine's files.
//
// Each test has a group of its own, so many can run side by side. The group is
// stopped between rounds: a round's inputs are queued first, then all is started,
// watched until it rests, stopped, and read.
package nifitarget

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/peer/nifi"
)

// Options suit a NiFi that runs flow tests in the scratch directory dir.
func Options(dir string) nifi.Options {
	return nifi.Options{Dir: dir, JVMArgs: []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}}
}

// New returns a target for one run of one test.
func New(client *nifi.Client) flowtest.Target {
	return &target{client: client, collected: map[string]bool{}}
}

type target struct {
	client       *nifi.Client
	rig          *flowtest.Rig
	group, spool string
	// host is where NiFi listens.
	host string
	// before is the status just before the round was started.
	before nifi.Status
	// collected holds the uuids that earlier rounds returned. They stay in their queues.
	collected map[string]bool
}

func (t *target) Start(ctx context.Context, rig *flowtest.Rig) (err error) {
	if t.rig, t.host = rig, loopback; listensOnIPv6(rig) {
		t.host = loopback6
		if err := relay(ctx, rig.Network, rig.Port); err != nil {
			return err
		}
	}
	if t.spool, err = os.MkdirTemp("", "runnel-feed-"); err != nil {
		return err
	}
	for _, inlet := range rig.Inlets {
		if err := os.Mkdir(filepath.Join(t.spool, inlet), 0o700); err != nil {
			return err
		}
	}
	suffix := " " + rand.Text()
	data, err := definition(rig, t.spool, suffix)
	if err != nil {
		return err
	}
	if t.group, err = t.client.Upload(ctx, nifi.Root, "flow test"+suffix, data); err != nil {
		return err
	}
	if !rig.Services.Empty() {
		err = t.client.EnableServices(ctx, t.group)
	}
	if err == nil {
		err = t.client.WaitValid(ctx, t.group)
	}
	if invalid, ok := errors.AsType[nifi.InvalidError](err); ok {
		return flowtest.Refusal(invalid.Error())
	}
	return err
}

func (t *target) Begin(ctx context.Context, byInlet map[string][]engine.Sample) (err error) {
	if t.before, err = t.client.Status(ctx, t.group); err != nil {
		return err
	}
	if err := t.feed(ctx, byInlet); err != nil {
		return err
	}
	if err := t.client.StartGroup(ctx, t.group); err != nil {
		return err
	}
	if t.rig.Port == "" {
		return nil
	}
	return awaitListener(ctx, t.rig.Network, t.host, t.rig.Port)
}

func (t *target) feed(ctx context.Context, byInlet map[string][]engine.Sample) error {
	want := map[string]int{}
	for inlet, samples := range byInlet {
		if len(samples) > 0 {
			want[inlet] = connection(t.before, inlet).FlowFiles + len(samples)
			// GetFile passes over a name that it has just taken.
			if err := os.WriteFile(filepath.Join(t.spool, inlet, rand.Text()), pack(samples), 0o600); err != nil {
				return err
			}
		}
	}
	if len(want) == 0 {
		return nil
	}
	processors, err := t.client.Processors(ctx, t.group)
	if err != nil {
		return err
	}
	feeders := slices.DeleteFunc(processors, func(p nifi.Component) bool { return p.Name != feederName })
	if err := t.client.StartOnly(ctx, t.group, feeders); err != nil {
		return err
	}
	return nifi.Poll(ctx, "the inputs to be queued", func() (bool, error) {
		status, err := t.client.Status(ctx, t.group)
		for inlet, n := range want {
			if connection(status, inlet).FlowFiles < n {
				return false, err
			}
		}
		return true, err
	})
}

// connection finds one of the rig's connections, which are named after their ids there.
func connection(status nifi.Status, id string) nifi.Connection {
	for _, c := range status.Connections {
		if c.Name == id {
			return c
		}
	}
	return nifi.Connection{}
}

func (t *target) End(ctx context.Context, goal flowtest.Goal) (*flowtest.Outcome, error) {
	if err := t.awaitRest(ctx, goal); err != nil {
		return nil, err
	}
	if err := t.client.StopGroup(ctx, t.group); err != nil {
		return nil, err
	}
	status, err := t.client.Status(ctx, t.group)
	if err != nil {
		return nil, err
	}
	outcome := &flowtest.Outcome{Out: map[string][]engine.Sample{}, Queued: status.FlowFiles - t.inOutlets(status)}
	for name, outlet := range t.rig.Outlets {
		if outcome.Out[name], err = t.collect(ctx, connection(status, outlet)); err != nil {
			return nil, err
		}
	}
	outcome.Counters, err = t.counters(ctx, status.Processors)
	return outcome, err
}

func (t *target) inOutlets(status nifi.Status) (n int) {
	for _, outlet := range t.rig.Outlets {
		n += connection(status, outlet).FlowFiles
	}
	return n
}

func (t *target) collect(ctx context.Context, outlet nifi.Connection) (samples []engine.Sample, err error) {
	if outlet.FlowFiles == 0 {
		return nil, nil
	}
	uuids, err := t.client.ListQueue(ctx, outlet.ID)
	if err != nil {
		return nil, err
	}
	for _, uuid := range uuids {
		if t.collected[uuid] {
			continue
		}
		f, err := t.client.FlowFile(ctx, outlet.ID, uuid)
		if err != nil {
			return nil, err
		}
		t.collected[uuid] = true
		if t.host == loopback6 {
			for name, value := range f.Attributes {
				f.Attributes[name] = strings.ReplaceAll(value, loopback6InJava, loopback)
			}
		}
		samples = append(samples, engine.Sample{Attributes: f.Attributes, Content: f.Content, Penalized: f.Penalized})
	}
	return samples, nil
}

func (t *target) counters(ctx context.Context, processors []nifi.Activity) (map[string]int64, error) {
	all, err := t.client.Counters(ctx)
	sums := map[string]int64{}
	for _, counter := range all {
		if slices.ContainsFunc(processors, func(p nifi.Activity) bool { return counter.Of(p.ID) }) {
			sums[counter.Name] += counter.Value
		}
	}
	return sums, err
}

func (t *target) Stop() (log string, err error) {
	defer func() { err = errors.Join(err, os.RemoveAll(t.spool)) }()
	if t.group == "" {
		return "", nil
	}
	// The test's own context may have ended.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	log, err = t.bulletins(ctx)
	return log, errors.Join(err, t.client.DeleteGroup(ctx, t.group))
}

func (t *target) bulletins(ctx context.Context) (string, error) {
	var reply struct {
		BulletinBoard struct {
			Bulletins []struct {
				Bulletin struct{ Level, Message string }
			}
		}
	}
	err := t.client.Get(ctx, "/flow/bulletin-board?limit=3&groupId="+t.group, &reply)
	var lines strings.Builder
	for _, b := range reply.BulletinBoard.Bulletins {
		fmt.Fprintln(&lines, b.Bulletin.Level, b.Bulletin.Message)
	}
	return lines.String(), err
}
