package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"time"

	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/internal/peer/nifi"
)

// A service is a server of NiFi's API. Both sides get the same calls from the same client.
type service struct {
	*nifi.Client
	pid int
	// login is the form by which a browser signs in, or nil where there is none.
	login map[string]string
	// startUp is the time from starting the process to its first answer.
	startUp    time.Duration
	definition func(flow) ([]byte, error)
}

// host signs in on a new data folder, so Runnel's start includes making its account.
func (r runnel) host(ctx context.Context, dir string, _ bool, use func(*service) error) error {
	port, err := freeport.Find()
	if err != nil {
		return err
	}
	cmd, password := exec.CommandContext(ctx, r.binary, "serve", "--data", "data", "--listen", address(port)), rand.Text()
	if r.profile != "" {
		cmd.Args = append(cmd.Args, "--cpuprofile", r.profile)
	}
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "RUNNEL_ADMIN_USER=bench", "RUNNEL_ADMIN_PASSWORD="+password)
	p, err := launch(ctx, cmd)
	if err != nil {
		return err
	}
	defer p.kill()
	s := &service{Client: &nifi.Client{URL: "http://" + address(port)}, pid: cmd.Process.Pid}
	s.login = map[string]string{"username": "bench", "password": password}
	s.definition = func(f flow) ([]byte, error) { return r.definition(ctx, dir, f) }
	if err := awaitListener(p.alive, port); err != nil {
		return err
	}
	if err := errors.Join(s.SignIn(ctx, "bench", password), s.Get(ctx, "/flow/status", nil)); err != nil {
		return err
	}
	s.startUp = time.Since(p.began)
	if err := use(s); err != nil {
		return err
	}
	_, err = p.terminate()
	return err
}

// host restarts in a folder that NiFi has run in, so its archives are unpacked already.
func (n *nifiPeer) host(ctx context.Context, dir string, restart bool, use func(*service) error) error {
	s := &service{Client: n.Client, definition: func(f flow) ([]byte, error) { return n.definition(ctx, dir, f) }}
	if restart {
		if err := n.Stop(); err != nil {
			return err
		}
		began := time.Now()
		if err := n.Restart(ctx); err != nil {
			return err
		}
		s.startUp = time.Since(began)
	}
	s.pid = n.PID()
	return use(s)
}

// launch imports a flow, and returns once that many of its processors run. It asks
// again while they do not, since NiFi passes over those that it has yet to validate.
func (s *service) launch(ctx context.Context, definition []byte, processors int) (group string, err error) {
	if group, err = s.Upload(ctx, nifi.Root, "bench", definition); err != nil {
		return "", err
	}
	return group, await(ctx, "the processors to run", stepLimit, func() (bool, error) {
		var counts struct{ RunningCount int }
		if err := s.StartGroup(ctx, group); err != nil {
			return false, err
		}
		err := s.Get(ctx, "/process-groups/"+group, &counts)
		return counts.RunningCount == processors, err
	})
}
