package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// A part is one of several figures that share a line, so that one NiFi serves them all.
type part struct {
	name string
	// component is the type that is timed.
	component string
	measure   func(context.Context, trial) (sample, error)
}

// measureParts gives each part a folder and a share of the run's length. One that fails does not end the others.
func measureParts(parts []part, share float64) func(context.Context, trial) (sample, error) {
	return func(ctx context.Context, t trial) (all sample, err error) {
		var manifest []byte
		if n, ok := t.engine.(*nifiPeer); ok {
			if manifest, err = n.RuntimeManifest(ctx); err != nil {
				return all, err
			}
		}
		dir := t.dir
		t.duration = time.Duration(float64(t.duration) * share)
		for _, p := range parts {
			var s sample
			t.dir = filepath.Join(dir, p.name)
			if manifest != nil && !regexp.MustCompile(`"type"\s*:\s*"[\w.]+\.`+p.component+`"`).Match(manifest) {
				err = fmt.Errorf("%w: this NiFi lacks the bundle", errNotRun)
			} else if err = os.Mkdir(t.dir, 0o755); err == nil {
				s, err = p.measure(ctx, t)
			}
			if s.err = errors.Join(err, os.RemoveAll(t.dir)); s.err != nil {
				log.Printf("%s: %v", p.name, s.err)
			}
			all.Values, all.parts = append(all.Values, s.Value), append(all.parts, s)
			all.add(s.usage)
		}
		return all, context.Cause(ctx)
	}
}
