package expression

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/user"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
)

var systemFunctions = []*function{
	none.fn("literal", text.arg("value")).gives(text, literal,
		"The argument as text, so that functions can be applied to it. Null becomes the text `null`."),
	text.fn("evaluateELString").gives(text, evaluateELString,
		"The subject evaluated as a property value. It sees the same attributes, but no parameters."),
	none.fn("getStateValue", text.arg("name")).gives(text, ofArgument(null, getStateValue),
		"A value from the processor's state. It is an error where no state is stored."),
	none.fn("nextInt").gives(whole, nextInt,
		"The next number of a counter that the whole process shares. It starts at 0 on each start."),
	none.fn("UUID").gives(text, generator(func() value { return textValue(uuid.NewString()) }),
		"A random (version 4) UUID."),
	none.fn("hostname", boolean.opt("qualified")).gives(text, ofArgument(passNull, hostname),
		"The name of this machine; with `true`, its fully qualified name if that can be found."),
	none.fn("ip").gives(text, generator(func() value { return textValue(hostAddress()) }),
		"The address that this machine's name resolves to, or the loopback address if there is none."),
	none.fn("thread").gives(text, generator(thread),
		"A name for the goroutine that evaluates the expression, such as `goroutine-42`."),
}

// generator builds a function with no subject and no arguments.
func generator(f func() value) func(*call) node {
	return func(*call) node { return node{eval: func(scope) (value, error) { return f(), nil }} }
}

// ofArgument builds a function that has one argument in place of a subject.
func ofArgument(ifNull value, f func(sc scope, arg value) (value, error)) func(*call) node {
	return func(c *call) node {
		c.subject = c.args[0]
		return c.apply(ifNull, f)
	}
}

func literal(c *call) node {
	if arg := c.args[0]; arg.joined != nil || arg.constant && !arg.value.isNull() {
		return arg
	}
	return ofArgument(textValue("null"), func(_ scope, v value) (value, error) { return v, nil })(c)
}

func getStateValue(sc scope, name value) (value, error) {
	state, ok := sc.attrs.(Stateful)
	if !ok {
		return null, errors.New("there is no state to read; only UpdateAttribute has any, with Store State on")
	}
	return textOrNull(state.StateValue(name.s)), nil
}

// nestedCompiler compiles text that comes from data, and so sees no parameters.
func (c *compiler) nestedCompiler() *cache[*Expr] {
	if c.nested == nil {
		opts := c.Options
		opts.Parameters = func(string) (Parameter, bool) { return Parameter{Unset: true}, true }
		c.nested = &cache[*Expr]{compile: func(text string) (*Expr, error) {
			return (&compiler{Options: opts, functions: c.functions, nested: c.nested}).compile(text)
		}}
	}
	return c.nested
}

func evaluateELString(c *call) node {
	recent := c.nestedCompiler()
	return c.apply(null, func(sc scope, s value) (value, error) {
		if !strings.Contains(s.s, "{") {
			return s, nil
		}
		if sc.evals == nil {
			sc.evals = new(int)
		}
		*sc.evals++
		if sc.depth++; sc.depth > maxEvalDepth {
			return null, fmt.Errorf("nested more than %d deep; does an attribute refer to itself?", maxEvalDepth)
		}
		if *sc.evals > maxNestedEvals {
			return null, fmt.Errorf("it set off more than %d further evaluations", maxNestedEvals)
		}
		e, err := recent.get(s.s)
		if err == nil {
			var v value
			if v, err = e.whole.eval(sc); err == nil {
				return textValue(v.String()), nil
			}
		}
		if sc.depth > 1 {
			return null, err
		}
		// The columns in err count from the start of the subject, so name both.
		return null, c.src.evalError(c.offset, c.function.name, fmt.Errorf("in %s: %w", excerpt(s.s), err))
	})
}

func hostname(_ scope, qualified value) (value, error) {
	name, err := hostName()
	if qualified.isTrue() {
		name = qualifiedName()
	}
	return textValue(name), err
}

const lookupTimeout = 5 * time.Second

// The host's names are looked up once, and only if an expression asks.
var (
	hostName = sync.OnceValues(os.Hostname)

	hostAddress = sync.OnceValue(func() string {
		ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
		defer cancel()
		name, _ := hostName()
		for _, network := range []string{"ip4", "ip6"} {
			if addresses, _ := net.DefaultResolver.LookupIP(ctx, network, name); len(addresses) > 0 {
				return addresses[0].String()
			}
		}
		return "127.0.0.1"
	})

	qualifiedName = sync.OnceValue(func() string {
		address := hostAddress()
		ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
		defer cancel()
		name, _ := hostName()
		names, _ := net.DefaultResolver.LookupAddr(ctx, address)
		if len(names) > 0 && names[0] != "localhost" {
			return strings.TrimSuffix(names[0], ".")
		}
		return name
	})
)

// systemProperty stands in for the properties of the JVM that flows use to
// build paths and lines. Left null, ${java.io.tmpdir}/out would be /out.
func systemProperty(name string) (string, bool) {
	var s string
	switch name {
	case "java.io.tmpdir":
		s = os.TempDir()
	case "user.home":
		s, _ = os.UserHomeDir()
	case "user.dir":
		s, _ = os.Getwd()
	case "user.name":
		if u, err := user.Current(); err == nil {
			s = u.Username
		}
	case "file.separator":
		s = string(os.PathSeparator)
	case "path.separator":
		s = string(os.PathListSeparator)
	case "line.separator":
		if s = "\n"; runtime.GOOS == "windows" {
			s = "\r\n"
		}
	}
	return s, s != ""
}

func thread() value {
	var buf [40]byte
	header := strings.Fields(string(buf[:runtime.Stack(buf[:], false)])) // goroutine 42 [running]:
	return textValue(header[0] + "-" + header[1])
}
