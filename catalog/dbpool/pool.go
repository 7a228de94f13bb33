package dbpool

import (
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

const sensitivePrefix = "SENSITIVE."

type pool struct {
	spec *component.Spec

	url, class, locations, user, password, validation *component.Property[string]
	kerberos                                          *component.Property[any]
	tls                                               *component.Property[service.TLSProvider]
	maxWait                                           *component.Property[time.Duration]
	maxTotal                                          *component.Property[int]
	added                                             *component.Dynamic[*component.Property[string]]
	// transient marks failures to connect with [service.ErrTransient].
	transient bool

	target   *target
	db       *sql.DB
	lastLent atomic.Int64
	stopped  chan struct{}
	sweeper  sync.WaitGroup
}

// limits say which unused connections are closed. What is not positive is no limit, but a maxIdle of 0 keeps none.
type limits struct {
	minIdle, maxIdle      int
	lifetime, sweep, idle time.Duration
}

func (p *pool) validate() (err error) {
	given := settings{}
	for _, each := range p.added.All() {
		name, secret := strings.CutPrefix(each.Name, sensitivePrefix)
		if secret && !each.Sensitive {
			return each.Value.Invalidf("mark it as sensitive, or its value would be shown and exported")
		}
		given.set(name, each.Value.Get())
	}
	if p.user.IsSet() {
		given.set("user", p.user.Get())
	}
	if p.password.IsSet() {
		given.set("password", p.password.Get())
	}
	if p.target, err = parseURL(p.url.Get(), given, p.tls.IsSet()); err == nil {
		return nil
	}
	if problem, is := errors.AsType[*component.Problem](err); is {
		return &component.Problem{Kind: problem.Kind, Property: p.url.Name(), Message: problem.Message}
	}
	return p.url.Invalidf("%v", err)
}

func (p *pool) start(l limits) (err error) {
	trust := new(tls.Config)
	if p.tls.IsSet() {
		trust = p.tls.Get().ClientConfig()
	}
	if p.db, err = p.target.open(trust); err != nil {
		return p.scrubbed(err)
	}
	if p.target.single {
		p.db.SetMaxOpenConns(1)
		return nil
	}
	if l.maxIdle < 0 {
		l.maxIdle = math.MaxInt
	}
	p.db.SetMaxOpenConns(p.maxTotal.Get())
	p.db.SetMaxIdleConns(l.maxIdle)
	p.db.SetConnMaxLifetime(l.lifetime)
	if l.sweep > 0 && l.idle > 0 && l.minIdle < l.maxIdle {
		p.stopped = make(chan struct{})
		p.sweeper.Go(func() { p.sweep(l) })
	}
	return nil
}

// sweep closes the idle connections above the minimum while the pool is unused.
func (p *pool) sweep(l limits) {
	ticker := time.NewTicker(l.sweep)
	defer ticker.Stop()
	for {
		select {
		case <-p.stopped:
			return
		case now := <-ticker.C:
			if now.Sub(time.Unix(0, p.lastLent.Load())) >= l.idle {
				p.db.SetMaxIdleConns(l.minIdle)
				p.db.SetMaxIdleConns(l.maxIdle)
			}
		}
	}
}

func (p *pool) stop() error {
	if p.stopped != nil {
		close(p.stopped)
		p.sweeper.Wait()
	}
	if p.db == nil {
		return nil
	}
	return p.db.Close()
}

func (p *pool) Connect(ctx context.Context, _ expression.Attributes) (service.Connection, error) {
	p.lastLent.Store(time.Now().UnixNano())
	// Each idle connection may fail the validation query before a new one is tried.
	for spare := p.db.Stats().Idle; ; spare-- {
		conn, err := p.borrow(ctx)
		if err == nil {
			if err = p.check(ctx, conn); err == nil {
				return service.Connection{Conn: conn, Vendor: p.target.vendor, URI: p.target.uri, Passing: p.passing}, nil
			} else if spare > 0 {
				continue
			}
		}
		failure := &connectError{error: p.scrubbed(fmt.Errorf("cannot connect to %s: %w", p.target.uri, err)), transient: p.transient}
		return service.Connection{}, failure
	}
}

// borrow gives a new connection the time that logging in takes, and a wait for a used one Max Wait Time.
func (p *pool) borrow(ctx context.Context) (*sql.Conn, error) {
	limit, cause := p.target.timeout, fmt.Errorf("there was no answer within %v", p.target.timeout)
	if stats := p.db.Stats(); stats.MaxOpenConnections > 0 && stats.InUse >= stats.MaxOpenConnections && !p.target.single {
		limit, cause = p.maxWait.Get(), fmt.Errorf("all %d connections stayed in use for Max Wait Time", stats.MaxOpenConnections)
	}
	if limit >= 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, cause)
		defer cancel()
	}
	conn, err := p.db.Conn(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return conn, err
}

// check discards a connection that fails the validation query.
func (p *pool) check(ctx context.Context, conn *sql.Conn) error {
	if !p.validation.IsSet() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.target.timeout)
	defer cancel()
	if _, err := conn.ExecContext(ctx, p.validation.Get()); err != nil {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // this closes it for good
		return fmt.Errorf("the validation query failed: %w", err)
	}
	return nil
}

func (p *pool) passing(err error) bool {
	if passing, answered := p.target.judge(err); answered {
		return passing
	}
	_, network := errors.AsType[net.Error](err) // a context's deadline is one too
	return network || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, context.Canceled)
}

// scrubbed hides secrets that the processor which reports the error does not know of.
func (p *pool) scrubbed(err error) error {
	if text := (component.Secrets{p.target.password}).Scrub(p.spec.Scrub(err.Error())); text != err.Error() {
		return errors.New(text)
	}
	return err
}

type connectError struct {
	error
	transient bool
}

func (e *connectError) Unwrap() error { return e.error }

func (e *connectError) Is(target error) bool { return e.transient && target == service.ErrTransient }
