package live

import (
	"context"
	"fmt"
	"time"

	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/refusal"
)

// setting is a number that a caller may choose within limits.
type setting struct {
	name                   string
	least, otherwise, most int64
}

func (s setting) of(asked *int64) (int, error) {
	if asked == nil {
		return int(s.otherwise), nil
	}
	if *asked < s.least || *asked > s.most {
		return 0, refusal.Invalid.Errorf("%s must be from %d to %d, not %d", s.name, s.least, s.most, *asked)
	}
	return int(*asked), nil
}

// patience is how long a call waits for a free place, and for work that is past its time.
const patience = time.Second

// places bounds how much of one kind of work runs at once.
type places struct {
	what  string
	taken chan struct{}
}

func newPlaces(what string, count int) places { return places{what, make(chan struct{}, count)} }

func (p places) enter(ctx context.Context) error {
	select {
	case p.taken <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(patience):
		return refusal.TooMany.Errorf("%d %s are running, which is the limit; try again later", cap(p.taken), p.what)
	}
}

func (p places) leave() { <-p.taken }

// overtime is the error of work that has passed its limit.
type overtime time.Duration

func (o overtime) Error() string {
	return fmt.Sprintf("it took longer than the limit of %v", time.Duration(o))
}

// timed runs work in one of some places, and returns an [overtime] if that goes on
// after its context has ended, as one search by a regular expression can. The place
// then stays taken until the work returns.
func timed[T any](ctx context.Context, p places, limit time.Duration, work func(context.Context) (*T, error)) (*T, error) {
	if err := p.enter(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, overtime(limit))
	defer cancel()
	var result *T
	done := make(chan error, 1)
	go func() {
		defer p.leave()
		done <- session.Guard(func() (err error) {
			result, err = work(ctx)
			return err
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-time.After(limit + patience):
		return nil, overtime(limit)
	}
}
