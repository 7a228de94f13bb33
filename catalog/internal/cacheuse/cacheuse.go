// Package cacheuse is what the processors that use a cache have in common.
package cacheuse

import (
	"errors"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// Key is the kind of a property that gives a key.
var Key = component.NewKind("text", func(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("must not be empty")
	}
	return text, nil
})

// Penalized is for a FlowFile that goes to failure with a penalty.
func Penalized(err error) error { return &component.Failure{Err: err, Penalize: true} }

// Together makes one call for all items. If the server refuses it, each is tried
// alone, so that one bad entry fails no other; the first call may then have been
// carried out in part. fail hears of each item whose call did not succeed.
func Together[T any](items []T, call func(items []T, again bool) error, fail func(T, error)) {
	if len(items) == 0 {
		return
	}
	err := call(items, false)
	if err == nil {
		return
	}
	for i := range items {
		// Any other error means that the server is away, and asking for each would only take long.
		if err == nil || errors.Is(err, service.ErrCacheRefused) {
			err = call(items[i:i+1], true)
		}
		if err != nil {
			fail(items[i], err)
		}
	}
}

// Column returns one thing of each item.
func Column[T, U any](items []T, of func(T) U) []U {
	column := make([]U, len(items))
	for i, item := range items {
		column[i] = of(item)
	}
	return column
}
