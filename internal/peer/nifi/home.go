// Package nifi runs a real Apache NiFi for the compatibility tests and the
// benchmarks to compare with.
//
// [Home] finds or assembles an installation, [Start] runs it in a scratch
// directory on loopback, and [Client] drives it over REST. Two environment
// variables change where NiFi comes from: NIFI_HOME names an installation, and
// NIFI_URL names one that is already running (see [Open]).
package nifi

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Version is the NiFi release that Runnel is compared with.
const Version = "2.11.0"

// homePOM lists the published artifacts that make up an installation.
//
//go:embed home.pom.xml
var homePOM []byte

// Home returns the directory of a NiFi installation: NIFI_HOME if that is set,
// or else .peers/nifi in the enclosing Go module, assembled on first use.
func Home(ctx context.Context) (string, error) {
	if home := os.Getenv("NIFI_HOME"); home != "" {
		if err := checkHome(home); err != nil {
			return "", fmt.Errorf("NIFI_HOME: %w", err)
		}
		return filepath.Abs(home)
	}
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	home := filepath.Join(root, ".peers", "nifi")
	if checkHome(home) == nil {
		return home, nil
	}
	if err := assemble(ctx, home); err != nil {
		return "", fmt.Errorf("cannot assemble NiFi %s from its published artifacts; set NIFI_HOME to an unpacked NiFi instead: %w", Version, err)
	}
	return home, nil
}

func checkHome(dir string) error {
	for _, part := range []string{"lib", "conf/nifi.properties", "conf/bootstrap.conf"} {
		if _, err := os.Stat(filepath.Join(dir, part)); err != nil {
			return fmt.Errorf("%s is not a NiFi installation: %w", dir, err)
		}
	}
	return nil
}

// assemble has Maven fetch the artifacts into a neighbour of home and renames
// that into place, so that an interrupted run leaves no half-made installation.
func assemble(ctx context.Context, home string) error {
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(filepath.Dir(home), "nifi-partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := os.WriteFile(filepath.Join(stage, "pom.xml"), homePOM, 0o644); err != nil {
		return err
	}
	mvn := exec.CommandContext(ctx, "mvn", "--batch-mode", "--quiet", "-Dnifi.version="+Version,
		"dependency:unpack@conf", "dependency:copy@lib")
	mvn.Dir = stage
	if out, err := mvn.CombinedOutput(); err != nil {
		return fmt.Errorf("mvn: %w: %s", err, firstError(string(out)))
	}
	staged := filepath.Join(stage, "nifi")
	if err := checkHome(staged); err != nil {
		return err
	}
	// Another test binary may have finished first, which is as good.
	if err := os.Rename(staged, home); err != nil && checkHome(home) != nil {
		return err
	}
	return nil
}

// firstError picks the line that names the cause out of Maven's output.
func firstError(out string) string {
	for line := range strings.Lines(out) {
		if _, cause, ok := strings.Cut(line, "[ERROR]"); ok {
			return strings.TrimSpace(cause)
		}
	}
	return strings.TrimSpace(out)
}

func moduleRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod above the working directory to keep NiFi beside; set NIFI_HOME")
}
