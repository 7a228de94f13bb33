package sftp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net"
	"sync/atomic"
	"time"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"runnel.example/runnel/catalog/internal/transfer"
)

const keepAliveInterval = 5 * time.Second

var (
	errClosed = errors.New("it was closed")
	errLost   = errors.New("the server or the network has dropped it")
)

// session is an SFTP session, which ends if the server makes no progress while it has a request.
type session struct {
	ssh  *ssh.Client
	sftp *sftp.Client
	// life ends with the session, and has the reason.
	life context.Context
	end  context.CancelCauseFunc

	patience time.Duration
	watchdog *time.Timer
	busy     atomic.Bool
}

// open leaves it to the caller to close the stream if it fails.
func open(stream net.Conn, address string, config *ssh.ClientConfig, patience time.Duration) (*session, error) {
	conn, channels, requests, err := ssh.NewClientConn(stream, address, config)
	if err != nil {
		return nil, err
	}
	c := &session{ssh: ssh.NewClient(conn, channels, requests), patience: patience}
	channel, notices, err := c.ssh.OpenChannel("session", nil)
	if err != nil {
		return nil, err
	}
	go ssh.DiscardRequests(notices)
	go io.Copy(io.Discard, channel.Stderr()) //nolint:errcheck // unread, it would stall the channel
	if ok, err := channel.SendRequest("subsystem", true, ssh.Marshal(struct{ Name string }{"sftp"})); !ok {
		return nil, errors.Join(errors.New("the server does not offer SFTP"), err)
	}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.watchdog = time.AfterFunc(math.MaxInt64, func() {
		if c.busy.Load() {
			c.closeFor(transfer.Down(fmt.Errorf("timeout: the server made no progress for %v", patience)))
		}
	})
	if c.sftp, err = sftp.NewClientPipe(replies{channel, c}, channel); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// replies watches what the server sends. Every request is answered, and so is each piece of an upload.
type replies struct {
	io.Reader
	session *session
}

func (r replies) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil {
		r.session.closeFor(errLost)
	} else if r.session.busy.Load() {
		r.session.watchdog.Reset(r.session.patience)
	}
	return n, err
}

func (c *session) closeFor(reason error) {
	c.end(reason)
	c.watchdog.Stop()
	_ = c.ssh.Close() // it may be closed already
}

func (c *session) Close()     { c.closeFor(errClosed) }
func (c *session) Err() error { return context.Cause(c.life) }

func (c *session) keepAlive() {
	for {
		select {
		case <-c.life.Done():
			return
		case <-time.After(keepAliveInterval):
			_, _, _ = c.ssh.SendRequest("keepalive@openssh.com", true, nil) // a failure shows at the next use
		}
	}
}

// do makes requests about a path under the watchdog.
func (c *session) do(verb, path string, requests func() error) error {
	c.watchdog.Reset(c.patience)
	c.busy.Store(true)
	err := requests()
	c.busy.Store(false)
	c.watchdog.Stop()
	if err == nil {
		return nil
	}
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	// A request that could not be sent may fail before the reader has noticed.
	if errors.Is(err, sftp.ErrSSHFxConnectionLost) || errors.Is(err, io.EOF) || errors.As(err, new(*net.OpError)) {
		c.closeFor(errLost)
	}
	return &fs.PathError{Op: verb, Path: path, Err: err}
}
