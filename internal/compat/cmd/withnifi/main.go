// Withnifi runs a command with NIFI_URL set to a NiFi that lives as long as the
// command does, so that the tests of many packages share one. If NIFI_URL is set
// already, that NiFi is used.
//
//	go run ./internal/compat/cmd/withnifi go test -tags compat ./...
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"runnel.example/runnel/internal/compat/nifitarget"
	"runnel.example/runnel/internal/peer/nifi"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withnifi:", err)
		os.Exit(1)
	}
}

func run(command []string) (err error) {
	if len(command) == 0 {
		return errors.New("usage: withnifi COMMAND [ARGUMENT...]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "runnel-nifi-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	peer, err := nifi.Open(ctx, nifitarget.Options(dir))
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "NIFI_URL="+peer.URL)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return errors.Join(cmd.Run(), peer.Stop())
}
