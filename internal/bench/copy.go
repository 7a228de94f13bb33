package main

import (
	"context"
	"os/exec"
	"path/filepath"
)

// copier does the least that a durable engine can: a synced copy in, and another out.
type copier struct{}

func (copier) move(ctx context.Context, dir string, f flow, _ int) (outcome, error) {
	const script = `mkdir "$2" && cp "$1"/* "$2" && sync "$2"/* "$2" && cp "$2"/* "$3" && sync "$3"/* "$3"`
	cmd := exec.CommandContext(ctx, "sh", "-c", script, "sh", f.In, filepath.Join(dir, "between"), f.Out)
	cmd.Dir = dir
	p, err := launch(ctx, cmd)
	if err != nil {
		return outcome{}, err
	}
	return p.wait()
}
