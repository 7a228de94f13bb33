package expression

// group is the several values that a subject such as allAttributes stands for.
type group struct {
	name    string
	all     bool // or any
	members func(sc scope, dst []value) ([]value, error)
}

func (g *group) needs() string {
	if g.all {
		return g.name + " gives several values, so the expression must end in a test, count() or join()"
	}
	return g.name + " gives several values, so the expression must end in a test"
}

// test evaluates a boolean chain for the members until one decides the result.
func (g *group) test(chain evalFunc) node {
	return node{kind: boolean, eval: func(sc scope) (value, error) {
		members, err := g.members(sc, nil)
		for _, m := range members {
			sc.member, sc.hasMember = m.s, !m.isNull()
			if v, err := chain(sc); err != nil || v.isTrue() != g.all {
				return boolValue(!g.all), err
			}
		}
		return boolValue(g.all), err
	}}
}
