package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"runnel.example/runnel/internal/freeport"
)

const (
	// connecting is how many FlowFiles go first, untimed, to open the connections.
	connecting = 10
	// longestPause is NiFi's polling period. A random pause up to it keeps the sender from falling into step.
	longestPause = 10 * time.Millisecond
)

type arrival struct {
	at   time.Time
	path string
	body []byte
}

func measureRoundTrip(ctx context.Context, t trial) (sample, error) {
	arrivals := make(chan arrival, 1)
	callback, stop, err := listenForCalls(func(r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails the comparison
		select {
		case arrivals <- arrival{time.Now(), r.URL.Path, body}:
		default: // only in a warm-up is there more than one
		}
	})
	if err != nil {
		return sample{}, err
	}
	defer stop()
	port, err := freeport.Find()
	if err != nil {
		return sample{}, err
	}
	f := flow{shape: t.shape, Template: "round-trip", Port: port, Callback: callback}
	var millis []float64
	o, err := t.engine.(server).serve(ctx, t.dir, f, func() (_ int64, err error) {
		if t.warmUp { // one at a time is too few for the JVM to compile anything
			_, err = flood(ctx, f, 4, t.duration)
		} else {
			millis, err = timeEach(ctx, f, t.duration, arrivals)
		}
		return 0, err
	})
	if err != nil || t.warmUp {
		return sample{}, err
	}
	return slowest(millis, o), nil
}

// timeEach returns the milliseconds from sending each request to getting its body back.
func timeEach(ctx context.Context, f flow, d time.Duration, arrivals <-chan arrival) ([]float64, error) {
	p, r := newPoster(f.Port, f.Body()), f.random()
	defer p.close()
	var millis []float64
	for end := time.Now().Add(d); len(millis) <= connecting || time.Now().Before(end); {
		if err := sleep(ctx, time.Duration(r.Int64N(int64(longestPause)))); err != nil {
			return nil, err
		}
		sent := time.Now()
		accepted, err := p.post(int64(len(millis)))
		if err != nil {
			return nil, err
		}
		if !accepted {
			return nil, errors.New("an idle flow refused a request")
		}
		select {
		case a := <-arrivals:
			if a.path != "/"+f.Result() || !bytes.Equal(a.body, p.body) {
				return nil, fmt.Errorf("wrong output: %.20q came to %s, want %.20q at /%s", a.body, a.path, p.body, f.Result())
			}
			millis = append(millis, a.at.Sub(sent).Seconds()*1000)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(replyLimit):
			return nil, errors.New("an accepted FlowFile never came out")
		}
	}
	return millis[connecting:], nil
}
