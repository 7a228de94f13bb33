package rest

import (
	"net/http"
	"reflect"
)

// DefaultMaxBody is the largest request that a route takes, unless it says otherwise.
const DefaultMaxBody = 16 << 20

// Route is one method on one path. Its methods are for setting up.
type Route struct {
	Method, Path, Summary string
	// Variables are the names in braces in the path.
	Variables []string
	Queries   []Query
	// In and Out are the types of the JSON bodies, or nil.
	In, Out reflect.Type
	// Events are the types of the data of server-sent events.
	Events []reflect.Type
	// Takes and Gives are the media types of bodies that are not JSON.
	Takes, Gives string
	Status       int
	MaxBody      int64
	IsPublic     bool

	strict bool
	serve  func(*Call) error
}

// Query is a query parameter.
type Query struct{ Name, Doc string }

// Empty stands for a request that has no body.
type Empty struct{}

// Get adds a route that replies with JSON.
func Get[Out any](r *Router, path, summary string, handle func(*Call) (Out, error)) *Route {
	return typed(r, http.MethodGet, path, summary, func(c *Call, _ *Empty) (Out, error) { return handle(c) })
}

// Delete adds a route that replies with JSON.
func Delete[Out any](r *Router, path, summary string, handle func(*Call) (Out, error)) *Route {
	return typed(r, http.MethodDelete, path, summary, func(c *Call, _ *Empty) (Out, error) { return handle(c) })
}

// Post adds a route that takes JSON and replies with it. With no body, in is a zero value.
func Post[In, Out any](r *Router, path, summary string, handle func(c *Call, in *In) (Out, error)) *Route {
	return typed(r, http.MethodPost, path, summary, handle)
}

// Put is like [Post].
func Put[In, Out any](r *Router, path, summary string, handle func(c *Call, in *In) (Out, error)) *Route {
	return typed(r, http.MethodPut, path, summary, handle)
}

// Raw adds a route whose handler writes the reply itself, unless it returns an error first.
func Raw(r *Router, method, path, summary string, handle func(*Call) error) *Route {
	return r.add(&Route{Method: method, Path: path, Summary: summary, Status: http.StatusOK, MaxBody: DefaultMaxBody, serve: handle})
}

// typed leaves the body to the handler if In is Empty.
func typed[In, Out any](r *Router, method, path, summary string, handle func(*Call, *In) (Out, error)) *Route {
	route := Raw(r, method, path, summary, func(c *Call) error {
		in := new(In)
		if c.route.In != nil {
			if err := c.decode(in); err != nil {
				return err
			}
		}
		out, err := handle(c, in)
		if err != nil {
			return err
		}
		return c.JSON(c.route.Status, out)
	})
	if route.Out = reflect.TypeFor[Out](); reflect.TypeFor[In]() != reflect.TypeFor[Empty]() {
		route.In = reflect.TypeFor[In]()
	}
	return route
}

// Replies sets the status of success, which is 200 otherwise.
func (r *Route) Replies(status int) *Route {
	r.Status = status
	return r
}

// Query declares a query parameter. A handler can read no other.
func (r *Route) Query(name, doc string) *Route {
	r.Queries = append(r.Queries, Query{name, doc})
	return r
}

// Media names the types of bodies that are not JSON. Either may be empty.
func (r *Route) Media(takes, gives string) *Route {
	r.Takes, r.Gives = takes, gives
	return r
}

// Streams says that the reply is server-sent events, with data like these values.
func (r *Route) Streams(data ...any) *Route {
	for _, value := range data {
		r.Events = append(r.Events, reflect.TypeOf(value))
	}
	return r.Media("", EventStream)
}

// Limit sets the size of the largest request.
func (r *Route) Limit(bytes int64) *Route {
	r.MaxBody = bytes
	return r
}

// Strict refuses query parameters and fields that the route does not know. It is for
// changes, where a misspelled or misplaced dryRun would otherwise make a trial real.
func (r *Route) Strict() *Route {
	r.strict = true
	return r
}

// Public lets anyone call the route.
func (r *Route) Public() *Route {
	r.IsPublic = true
	return r
}
