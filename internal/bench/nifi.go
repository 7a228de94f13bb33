package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"runnel.example/runnel/internal/peer/nifi"
)

// nifiPeer is one JVM, which stays warm across the runs of a row.
type nifiPeer struct {
	*nifi.Instance
	converter string // the Runnel binary
	tuning    tuning
	backlog   string // the group that holds a backlog, once there is one
}

// nifiBootKeys are the parts of a tuning that take a new JVM to change.
var nifiBootKeys = []string{"heap", "gc", "bored", "archive"}

func startNiFi(ctx context.Context, dir, converter string, t tuning, sync bool) (*nifiPeer, error) {
	properties := map[string]string{"nifi.bored.yield.duration": t["bored"], "nifi.provenance.repository.indexed.attributes": serialAttribute}
	properties["nifi.content.repository.archive.enabled"] = t["archive"]
	for _, repository := range []string{"flowfile", "content", "provenance"} {
		properties["nifi."+repository+".repository.always.sync"] = strconv.FormatBool(sync)
	}
	in, err := nifi.Start(ctx, nifi.Options{Dir: dir, Heap: t["heap"], Properties: properties, JVMArgs: []string{"-XX:+Use" + t["gc"] + "GC"}})
	if err != nil {
		return nil, err
	}
	return &nifiPeer{Instance: in, converter: converter, tuning: t}, nil
}

// editEach returns NiFi's JSON with edit applied to every member of its lists of one kind, such as "processors".
func editEach(text []byte, kind string, edit func(nifi.Object)) ([]byte, error) {
	var walk func(v any, isOfKind bool)
	walk = func(v any, isOfKind bool) {
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				walk(item, isOfKind)
			}
		case nifi.Object:
			if isOfKind {
				edit(v)
			}
			for key, member := range v {
				walk(member, key == kind)
			}
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var root any
	if err := decoder.Decode(&root); err != nil {
		return nil, err
	}
	walk(root, false)
	return json.Marshal(root)
}

// definition returns the flow that Runnel runs, with NiFi's tuning.
func (n *nifiPeer) definition(ctx context.Context, dir string, f flow) ([]byte, error) {
	definition, err := runnel{binary: n.converter}.definition(ctx, dir, f)
	if err != nil {
		return nil, err
	}
	restoreSecrets := func(c nifi.Object) {
		name, _ := c["name"].(string)
		for property, value := range f.Given[name] {
			if kept, _ := c["properties"].(nifi.Object); kept[property] == nil {
				kept[property] = value
			}
		}
	}
	if definition, err = editEach(definition, "controllerServices", restoreSecrets); err != nil {
		return nil, err
	}
	return editEach(definition, "processors", func(p nifi.Object) {
		restoreSecrets(p)
		p["concurrentlySchedulableTaskCount"] = json.Number(n.tuning["tasks"])
		p["runDurationMillis"] = json.Number(n.tuning["run"]) // NiFi ignores it where a type cannot batch
	})
}

// deploy uploads a flow and starts it.
func (n *nifiPeer) deploy(ctx context.Context, dir string, f flow) (group string, err error) {
	definition, err := n.definition(ctx, dir, f)
	if err != nil {
		return "", err
	}
	threads, err := strconv.Atoi(n.tuning["threads"])
	if err != nil {
		return "", err
	}
	if err := n.SetMaxTimerThreads(ctx, threads); err != nil {
		return "", err
	}
	if group, err = n.Upload(ctx, nifi.Root, f.Template, definition); err != nil {
		return "", err
	}
	if err := n.EnableServices(ctx, group); err != nil {
		return "", err
	}
	if err := n.WaitValid(ctx, group); err != nil {
		return "", err
	}
	return group, n.StartGroup(ctx, group)
}

// reading returns NiFi's totals since it started.
func (n *nifiPeer) reading(ctx context.Context) (outcome, error) {
	counters, err := n.Counters(ctx)
	if err != nil {
		return outcome{}, err
	}
	o := outcome{counters: map[string]int64{}}
	for _, c := range counters {
		if c.Context == "All UpdateCounter's" {
			o.counters[c.Name] = c.Value
		}
	}
	o.usage, err = usageSoFar(n.PID())
	return o, err
}

// run measures work alone: deploying, ready and removing the flow are left out.
func (n *nifiPeer) run(ctx context.Context, dir string, f flow, ready, work func(before outcome) error) (o outcome, err error) {
	before, err := n.reading(ctx) // the first such call is slow, so it is not left until the flow runs
	if err != nil {
		return o, err
	}
	group, err := n.deploy(ctx, dir, f)
	if err != nil {
		return o, err
	}
	defer func() { err = errors.Join(err, n.DeleteGroup(ctx, group)) }()
	if ready != nil {
		if err := ready(before); err != nil {
			return o, err
		}
		before, err = n.reading(ctx)
	} else {
		before.usage, err = usageSoFar(n.PID())
	}
	if err != nil {
		return o, err
	}
	began := time.Now()
	if err := work(before); err != nil {
		return o, err
	}
	o, err = n.reading(ctx)
	o.elapsed = time.Since(began)
	o.CPUSeconds -= before.CPUSeconds
	for name := range o.counters {
		o.counters[name] -= before.counters[name]
	}
	return o, err
}

func (n *nifiPeer) awaitCount(ctx context.Context, before outcome, more int64) error {
	return await(ctx, "NiFi to count its FlowFiles", time.Minute, func() (bool, error) {
		now, err := n.reading(ctx)
		return total(now.counters)-total(before.counters) >= more, err
	})
}

// steady waits until a flow that makes its own data has queues of their steady length.
func (n *nifiPeer) steady(ctx context.Context) func(before outcome) error {
	return func(before outcome) error {
		if err := n.awaitCount(ctx, before, 1); err != nil {
			return err
		}
		return sleep(ctx, 2*time.Second)
	}
}

func (n *nifiPeer) generate(ctx context.Context, dir string, f flow, d time.Duration) (outcome, error) {
	return n.run(ctx, dir, f, n.steady(ctx), func(outcome) error { return sleep(ctx, d) })
}

func (n *nifiPeer) serve(ctx context.Context, dir string, f flow, load func() (int64, error)) (outcome, error) {
	return n.run(ctx, dir, f,
		func(outcome) error { return awaitListener(ctx, f.Port) },
		func(before outcome) error {
			owed, err := load()
			if err != nil {
				return err
			}
			return n.awaitCount(ctx, before, owed)
		})
}

func (n *nifiPeer) move(ctx context.Context, dir string, f flow, files int) (outcome, error) {
	return n.run(ctx, dir, f, nil, func(outcome) error {
		return await(ctx, "NiFi to write its files", stepLimit, func() (bool, error) {
			names, err := fileNames(f.Out)
			return len(names) >= files, err
		})
	})
}

// handicaps names what NiFi's log says held it back, which would flatter Runnel.
func (n *nifiPeer) handicaps() []string {
	signs := [][2]string{
		{"waiting for archive cleanup", "waited for its content archive to shrink: free some disk"},
		{"OutOfMemoryError", "ran out of heap"},
	}
	logs, _ := filepath.Glob(filepath.Join(n.Dir, "logs", "nifi-app*.log")) // the pattern is well formed
	var found []string
	for _, path := range logs {
		text, err := os.ReadFile(path)
		if err != nil {
			found = append(found, "has a log that cannot be read: "+err.Error())
		}
		for _, sign := range signs {
			if bytes.Contains(text, []byte(sign[0])) && !slices.Contains(found, sign[1]) {
				found = append(found, sign[1])
			}
		}
	}
	return found
}
