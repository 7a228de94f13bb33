// Package bento prepares runs of Bento (github.com/warpstreamlabs/bento), the
// Go stream processor that the benchmarks compare with. The binary is made
// outside the project and needs the pure, io and sql components.
package bento

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

const counter = "messages"

// common turns off the HTTP server, which would bind every interface, and
// every metric but the counter, since Bento's own timers cost it throughput.
const common = `
http: {enabled: false}
logger: {level: INFO, format: logfmt}
metrics:
  logger: {push_interval: 100ms}
  mapping: 'root = if this != "` + counter + `" { deleted() }'
`

// Binary returns the path of the program that the variable BENTO names.
func Binary() (string, error) {
	name := os.Getenv("BENTO")
	if name == "" {
		return "", errors.New("BENTO does not name a Bento binary")
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("BENTO: %w", err)
	}
	return filepath.Abs(path)
}

// Command writes a configuration into dir and returns the command that runs it
// there. The stream is YAML with the keys input, buffer, pipeline and output.
func Command(ctx context.Context, dir string, stream []byte, gogc string) (*exec.Cmd, error) {
	binary, err := Binary()
	if err != nil {
		return nil, err
	}
	const file = "bento.yaml"
	if err := os.WriteFile(filepath.Join(dir, file), fmt.Appendf(nil, "%s%s", stream, common), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, binary, "-c", file)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOGC="+gogc)
	return cmd, nil
}

var counterLine = regexp.MustCompile(`msg="Counter metric".* name=` + counter + ` value=(\d+)\n`)

// Count returns the latest value of the counter called "messages" in Bento's
// output, which lags by up to 100 ms while it runs.
func Count(output []byte) int64 {
	const recent = 4096 // the output grows by ten lines a second, and callers poll
	lines := counterLine.FindAllSubmatch(output[max(0, len(output)-recent):], -1)
	if lines == nil {
		return 0
	}
	n, _ := strconv.ParseInt(string(lines[len(lines)-1][1]), 10, 64) // Bento printed it from an int64
	return n
}
