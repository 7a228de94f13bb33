// Package rest routes calls to typed handlers, and keeps what it knows of each route
// for the OpenAPI file. It knows nothing of flows.
//
// Every route needs a user unless it is marked public. As in NiFi, unknown fields are
// ignored unless it is marked strict, and an error is a status with a plain message.
package rest

import (
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"runnel.example/runnel/internal/refusal"
)

// Router is the routes under one prefix. It implements [http.Handler] for all prefixes.
type Router struct {
	prefix string
	*table
}

type table struct {
	authenticate func(*http.Request) (user string, err error)
	log          *slog.Logger
	root         branch
	routes       []*Route
}

// branch is one segment of a path. NiFi's paths overlap in ways that http.ServeMux
// refuses; here a literal segment is tried before a variable.
type branch struct {
	literals map[string]*branch
	variable *branch
	methods  map[string]*Route
}

// New returns a router with no routes. authenticate finds the route in the request's Pattern.
func New(authenticate func(*http.Request) (user string, err error), log *slog.Logger) *Router {
	return &Router{table: &table{authenticate: authenticate, log: log}}
}

// Under returns a router that adds its routes to r's, below a prefix.
func (r *Router) Under(prefix string) *Router { return &Router{r.prefix + prefix, r.table} }

// Routes returns all routes, in the order added.
func (r *Router) Routes() []*Route { return r.routes }

func (r *Router) add(route *Route) *Route {
	route.Path = r.prefix + route.Path
	b := &r.root
	for _, segment := range segments(route.Path) {
		name, isVariable := strings.CutPrefix(segment, "{")
		switch {
		case isVariable:
			route.Variables = append(route.Variables, strings.TrimSuffix(name, "}"))
			if b.variable == nil {
				b.variable = &branch{}
			}
			b = b.variable
		case b.literals == nil:
			b.literals = map[string]*branch{}
			fallthrough
		default:
			if b.literals[segment] == nil {
				b.literals[segment] = &branch{}
			}
			b = b.literals[segment]
		}
	}
	if b.methods == nil {
		b.methods = map[string]*Route{}
	}
	if b.methods[route.Method] != nil {
		panic(fmt.Sprintf("%s %s is routed twice", route.Method, route.Path))
	}
	b.methods[route.Method], r.routes = route, append(r.routes, route)
	return route
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// find returns the branch of a path and the values of its variables. The last
// variable takes the rest of the path if its name ends in three dots.
func (b *branch) find(path, values []string) (*branch, []string) {
	if b == nil || len(path) == 0 && b.methods == nil {
		return nil, nil
	}
	if len(path) == 0 {
		return b, values
	}
	if found, values := b.literals[path[0]].find(path[1:], values); found != nil {
		return found, values
	}
	if found, values := b.variable.find(path[1:], append(values, path[0])); found != nil || b.variable == nil {
		return found, values
	}
	for _, route := range b.variable.methods {
		if strings.HasSuffix(route.Path, "...}") {
			return b.variable, append(values, strings.Join(path, "/"))
		}
	}
	return nil, nil
}

func (r *Router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	c := &Call{Request: request, Reply: w, log: r.log}
	if err := r.serve(c); err != nil {
		c.fail(err)
	}
}

func (r *Router) serve(c *Call) (err error) {
	path := segments(c.URL.EscapedPath())
	for i := range path {
		path[i], _ = url.PathUnescape(path[i]) // EscapedPath is always well formed
	}
	b, values := r.root.find(path, nil)
	if b != nil {
		c.route, c.values = b.methods[c.Method], values
		if c.route == nil && c.Method == http.MethodHead {
			c.route = b.methods[http.MethodGet]
		}
	}
	if c.route != nil {
		c.Pattern = c.route.Method + " " + c.route.Path
	}
	// Even whether a path exists is told only to users.
	if c.route == nil || !c.route.IsPublic {
		if c.User, err = r.authenticate(c.Request); err != nil {
			return err
		}
	}
	switch {
	case b == nil:
		return refusal.NotFound.Errorf("there is nothing at %s", c.URL.Path)
	case c.route == nil:
		allowed := strings.Join(slices.Sorted(maps.Keys(b.methods)), ", ")
		c.Reply.Header().Set("Allow", allowed)
		return statusError{http.StatusMethodNotAllowed, fmt.Sprintf("%s takes only %s", c.URL.Path, allowed)}
	case c.ContentLength > c.route.MaxBody:
		return tooLarge(c.route.MaxBody)
	}
	if c.route.strict {
		if err := c.checkQuery(); err != nil {
			return err
		}
	}
	c.Body = http.MaxBytesReader(c.Reply, c.Body, c.route.MaxBody)
	return c.route.serve(c)
}
