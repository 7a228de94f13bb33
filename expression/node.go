package expression

import "sync"

// scope is what one evaluation reads.
type scope struct {
	attrs Attributes
	// member is the value that a group such as allAttributes has reached.
	member    string
	hasMember bool
	depth     uint8 // of evaluateELString calls
	evals     *int  // counts those calls, once there is one
}

// evalFunc gives a node's value. With an error the value is null.
type evalFunc func(scope) (value, error)

// node is a compiled piece of an expression.
type node struct {
	eval evalFunc
	kind kind // of every value that is not null

	constant bool
	value    value // of a constant

	joined *concatenation // if the node is one
	group  *group         // if the node is evaluated once for each member of one

	attribute  bool // a bare attribute reference
	reduced    bool // the result of count or join, in the chain that calls it
	expression bool // a ${...} at the top of a property value
}

func constant(v value) node {
	n := node{kind: v.kind, constant: true, value: v, eval: func(scope) (value, error) { return v, nil }}
	if v.isNull() {
		n.kind = text
	}
	return n
}

// appendTo appends the node's printed value to dst.
func (n *node) appendTo(dst []byte, sc scope) ([]byte, error) {
	if n.joined != nil {
		return n.joined.appendTo(dst, sc)
	}
	v, err := n.eval(sc)
	return v.appendTo(dst), err
}

// attribute looks up the name that a node gives.
func (c *compiler) attribute(name node) node {
	n := node{kind: text, attribute: true}
	if name.constant && !name.value.isNull() {
		key := name.value.s
		if c.named != nil {
			c.named(key)
		}
		n.eval = func(sc scope) (value, error) { return c.lookup(sc, key), nil }
		return n
	}
	n.eval = func(sc scope) (value, error) {
		key, err := name.eval(sc)
		if key.isNull() {
			return null, err
		}
		return c.lookup(sc, key.s), nil
	}
	return n
}

func (c *compiler) lookup(sc scope, name string) value {
	s, ok := sc.attrs.Lookup(name)
	if !ok && c.Environment != nil {
		if s, ok = c.Environment(name); !ok {
			s, ok = systemProperty(name)
		}
	}
	return textOrNull(s, ok)
}

// concatenation prints its parts one after another. Parts that are
// concatenations themselves print into the same buffer, so the whole
// allocates once.
type concatenation struct {
	parts  []node
	src    *source
	offset int
}

func (c *compiler) concat(offset int, parts ...node) node {
	j := &concatenation{src: c.src, offset: offset}
	for _, part := range parts {
		j.parts = append(j.parts, c.printable(part))
	}
	return node{kind: text, joined: j, eval: func(sc scope) (value, error) {
		return build(func(dst []byte) ([]byte, error) { return j.appendTo(dst, sc) })
	}}
}

func (j *concatenation) appendTo(dst []byte, sc scope) ([]byte, error) {
	start := len(dst)
	for i := range j.parts {
		var err error
		if dst, err = j.parts[i].appendTo(dst, sc); err != nil {
			return dst, err
		}
		if len(dst)-start > maxResult {
			return dst, j.src.evalError(j.offset, "concatenation", errTooLarge)
		}
	}
	return dst, nil
}

var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 512)) }}

// build returns the text that write appends to a reused buffer.
func build(write func(dst []byte) ([]byte, error)) (value, error) {
	const largestKept = 1 << 20
	buf := buffers.Get().(*[]byte)
	out, err := write((*buf)[:0])
	v := null
	if err == nil {
		v = textValue(string(out))
	}
	if cap(out) <= largestKept {
		*buf = out
		buffers.Put(buf)
	}
	return v, err
}
