package expression

import (
	"fmt"
	"strings"
)

// function declares one function. The declaration drives argument checks and
// conversions, error messages and the manual's list.
type function struct {
	name    string
	subject kind // none for a function that starts an expression
	params  []param
	result  kind
	doc     string
	build   func(*call) node
}

type param struct {
	name               string
	kind               kind
	optional, repeated bool
}

func (k kind) arg(name string) param  { return param{name: name, kind: k} }
func (k kind) opt(name string) param  { return param{name: name, kind: k, optional: true} }
func (k kind) list(name string) param { return param{name: name, kind: k, repeated: true} }

// fn starts the declaration of a function with a subject of kind k.
func (k kind) fn(name string, params ...param) *function {
	return &function{name: name, subject: k, params: params}
}

// gives completes a declaration.
func (f *function) gives(result kind, build func(*call) node, doc string) *function {
	f.result, f.build, f.doc = result, build, doc
	return f
}

// signature is the function as the manual writes it: substring(start, [end]).
func (f *function) signature() string {
	names := make([]string, len(f.params))
	for i, p := range f.params {
		switch {
		case p.optional:
			names[i] = "[" + p.name + "]"
		case p.repeated:
			names[i] = p.name + ", ..."
		default:
			names[i] = p.name
		}
	}
	return f.name + "(" + strings.Join(names, ", ") + ")"
}

// accepts reports whether the function can be called with n arguments.
func (f *function) accepts(n int) bool {
	if n > len(f.params) {
		return len(f.params) > 0 && f.params[len(f.params)-1].repeated
	}
	return n == len(f.params) || f.params[n].optional
}

// family is a titled group of functions.
type family struct {
	title     string
	functions []*function
}

// functionIndex finds functions by name. One name, math, has two entries.
type functionIndex struct {
	families            []family
	names               []string
	chained, standalone map[string]*function
}

func indexFunctions(families ...family) *functionIndex {
	x := &functionIndex{families: families, chained: map[string]*function{}, standalone: map[string]*function{}}
	for _, fam := range families {
		for _, f := range fam.functions {
			if !x.has(f.name) {
				x.names = append(x.names, f.name)
			}
			if f.subject == none {
				x.standalone[f.name] = f
			} else {
				x.chained[f.name] = f
			}
		}
	}
	return x
}

func (x *functionIndex) has(name string) bool {
	return x.chained[name] != nil || x.standalone[name] != nil
}

func (x *functionIndex) find(name string, hasSubject bool) (*function, error) {
	chained, standalone := x.chained[name], x.standalone[name]
	switch {
	case hasSubject && chained != nil:
		return chained, nil
	case !hasSubject && standalone != nil:
		return standalone, nil
	case chained != nil:
		return nil, fmt.Errorf("%s needs a subject, as in ${name:%s}", name, chained.signature())
	case standalone != nil:
		return nil, fmt.Errorf("%s takes no subject; write ${%s}", name, standalone.signature())
	}
	return nil, fmt.Errorf("unknown function %s%s", excerpt(name), didYouMean(name, x.names))
}

// FunctionInfo describes a function, for help texts and editors.
type FunctionInfo struct {
	Family      string // such as "Dates"
	Name        string
	Signature   string // such as "substring(start, [end])"
	Subject     string // the type it applies to, or "none" if it starts an expression
	Result      string
	Description string
}

// Functions lists the language's functions, family by family.
func Functions() []FunctionInfo {
	var list []FunctionInfo
	for _, fam := range catalog.families {
		for _, f := range fam.functions {
			list = append(list, FunctionInfo{fam.title, f.name, f.signature(), f.subject.String(), f.result.String(), f.doc})
		}
	}
	return list
}

var catalog = indexFunctions(
	family{"Logic", logicFunctions},
	family{"Text", textFunctions},
	family{"Regular expressions", regexFunctions},
	family{"Delimited lists", listFunctions},
	family{"Encoding and hashing", encodingFunctions},
	family{"JSON", jsonFunctions},
	family{"Numbers", numberFunctions},
	family{"Dates", dateFunctions},
	family{"Several values at once", groupFunctions},
	family{"Other", systemFunctions},
)
