package fileserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// Connections that are not in use are kept for a while, and only so many.
const (
	idleTime = 30 * time.Second
	mostIdle = 16
)

// Login is a server and a way into it.
type Login struct {
	Host           string
	Port           int
	User, Password string
	// Key and Passphrase are for a protocol that has keys.
	Key, Passphrase string
}

// Address is the host and the port.
func (l Login) Address() string { return net.JoinHostPort(l.Host, strconv.Itoa(l.Port)) }

func (l Login) String() string { return l.User + "@" + l.Address() }

// Protocol is what one kind of server adds.
type Protocol interface {
	// Name is the scheme of its URLs, and starts the names of attributes.
	Name() string
	// Complete adds to a login what the protocol's own properties say.
	Complete(login *Login, f expression.Attributes) error
	// Dial opens a session.
	Dial(ctx context.Context, login Login) (Conn, error)
	// Sync is called before and after a server is used, to bring state and memory into step.
	Sync(s component.Session)
}

// Client lends a processor's connections. It is safe for concurrent use.
type Client struct {
	Spec     *component.Spec
	Protocol Protocol
	// Password may be looked at in a validation.
	Password *component.Expression[string]

	host, user *component.Expression[string]
	port       *component.Expression[int]
	// uses is nil where a connection may be used any number of times.
	uses *component.Property[int]

	mu   sync.Mutex
	idle []*lent
}

type lent struct {
	Conn
	login  Login
	uses   int
	expiry *time.Timer
}

// DeclareLogin declares Hostname, Port, Username and Password.
func (c *Client) DeclareLogin(defaultPort string) {
	s := c.Spec
	c.host = component.Expr(s, "Hostname", component.NonEmpty, "The server's name or address.")
	c.port = component.Expr(s, "Port", component.IntBetween(1, 65535), "The server's port.").Default(defaultPort)
	c.user = component.Expr(s, "Username", component.NonEmpty, "Who signs in.")
	c.Password = component.Expr(s, "Password", component.String, "The user's password.").Optional().Sensitive()
	transfer.ObsoleteProxy(s, "Proxy Host", "Proxy Type", "Proxy Port", "Http Proxy Username", "Http Proxy Password")
	s.OnStop(func() error {
		c.closeIdle()
		return nil
	})
}

// DeclareBatchSize declares Batch Size.
func (c *Client) DeclareBatchSize() {
	c.uses = component.Prop(c.Spec, "Batch Size", component.PositiveInt, "The most FlowFiles that one connection is used for.").Default("500")
	c.Spec.PerRun(500)
}

func (c *Client) login(f expression.Attributes) (l Login, err error) {
	var errs [5]error
	l.Host, errs[0] = c.host.Eval(f)
	l.Port, errs[1] = c.port.Eval(f)
	l.User, errs[2] = c.user.Eval(f)
	l.Password, errs[3] = c.Password.Eval(f)
	errs[4] = c.Protocol.Complete(&l, f)
	return l, errors.Join(errs[:]...)
}

func (c *Client) uri(l Login, path string) string {
	return c.Protocol.Name() + "://" + l.Address() + "/" + strings.TrimPrefix(path, "/")
}

// use lends a connection. A failure to connect is [transfer.Down], and one that ended the session is passing.
func (c *Client) use(ctx context.Context, login Login, work func(Conn) error) error {
	conn := c.take(login)
	if conn == nil {
		opened, err := c.Protocol.Dial(ctx, login)
		if err != nil {
			return transfer.Down(fmt.Errorf("connecting to %s: %w", login, err))
		}
		conn = &lent{Conn: opened, login: login}
	}
	defer c.giveBack(conn)
	defer context.AfterFunc(ctx, conn.Close)()
	err := work(conn.Conn)
	if cause := conn.Err(); err != nil && cause != nil {
		if err = fmt.Errorf("the connection to %s has ended: %w", login, cause); !transfer.IsPassing(err) {
			err = transfer.Passing(err)
		}
	}
	return err
}

// useFrom is use for a source, outside any unit of work.
func (c *Client) useFrom(ctx context.Context, out component.Emitter, login Login, work func(Conn) error) error {
	sync := func(s component.Session) error {
		c.Protocol.Sync(s)
		return nil
	}
	if err := out.Do(sync); err != nil {
		return err
	}
	if err := c.use(ctx, login, work); err != nil {
		return err
	}
	return out.Do(sync)
}

func (c *Client) take(login Login) *lent {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, conn := range slices.Backward(c.idle) {
		// A timer that cannot be stopped is closing its connection.
		if conn.login == login && conn.Err() == nil && conn.expiry.Stop() {
			c.idle = slices.Delete(c.idle, i, i+1)
			return conn
		}
	}
	return nil
}

func (c *Client) giveBack(conn *lent) {
	if conn.uses++; conn.Err() != nil || c.uses != nil && conn.uses >= c.uses.Get() {
		conn.Close()
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.idle = slices.DeleteFunc(c.idle, func(old *lent) bool { return old.Err() != nil }); len(c.idle) == mostIdle {
		c.idle[0].Close()
		c.idle = c.idle[1:]
	}
	conn.expiry = time.AfterFunc(idleTime, conn.Close)
	c.idle = append(c.idle, conn)
}

func (c *Client) closeIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, conn := range c.idle {
		conn.expiry.Stop()
		conn.Close()
	}
	c.idle = nil
}

// verify declares a step that works at the server.
func (c *Client) verify(name string, step func(conn Conn, attributes expression.Attributes) (string, error)) {
	c.Spec.Verify(name, func(ctx context.Context, attributes expression.Attributes) (found string, err error) {
		defer c.closeIdle()
		login, err := c.login(attributes)
		if err != nil {
			for _, property := range []*component.Expression[string]{c.host, c.user} {
				if _, skipped := transfer.ForVerify(property, attributes); skipped != nil {
					return "", skipped
				}
			}
			return "", err
		}
		err = c.use(ctx, login, func(conn Conn) (err error) {
			found, err = step(conn, attributes)
			return err
		})
		return found, err
	})
}

// verifySignIn declares a step that only connects.
func (c *Client) verifySignIn() {
	c.verify("Sign in", func(Conn, expression.Attributes) (string, error) { return "The server accepts the login.", nil })
}

// deliver makes a sink that takes FlowFiles one by one, since partners often go by the order in which
// files appear. plan returns what to do at the server, and what to do with the FlowFile afterwards.
func (c *Client) deliver(failure *component.Relationship, plan func(component.FlowFile, Login) (errand, error)) component.SinkFunc {
	courier := &transfer.Courier{Spec: c.Spec, Width: 1}
	courier.Fail = func(f component.FlowFile, err error) error { return transfer.Fail(f, failure, err, nil) }
	courier.Plan = func(f component.FlowFile) (transfer.Job, error) {
		c.Protocol.Sync(f.Session())
		login, err := c.login(f)
		if err != nil {
			return transfer.Job{}, err
		}
		e, err := plan(f, login)
		return transfer.Job{
			Server: fmt.Sprintf("%#v", login),
			Run: func(ctx context.Context, content *io.SectionReader) error {
				if e.run == nil {
					return nil
				}
				return c.use(ctx, login, func(conn Conn) error { return e.run(conn, content) })
			},
			Done: func(f component.FlowFile) *component.Relationship {
				c.Protocol.Sync(f.Session())
				return e.done(f)
			},
		}, err
	}
	return courier.Deliver
}

type errand struct {
	// run is nil if the server is not needed.
	run  func(conn Conn, content *io.SectionReader) error
	done func(f component.FlowFile) *component.Relationship
}
