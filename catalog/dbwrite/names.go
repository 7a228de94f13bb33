package dbwrite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/javaregex"
)

// tableName is the properties that name a table.
type tableName struct {
	catalog, schema, table *component.Expression[string]
}

// declareTableName takes the prefix of the properties' former names.
func declareTableName(s *component.Spec, catalog, former string) tableName {
	return tableName{
		component.Expr(s, catalog, component.String, "The table's database or catalog, if it is not the connection's.").Optional().Formerly(former + "catalog-name"),
		component.Expr(s, "Schema Name", component.String, "The table's schema, if it is not the connection's.").Optional().Formerly(former + "schema-name"),
		component.Expr(s, "Table Name", component.NonEmpty, "The table, without quotes.").Formerly(former + "table-name"),
	}
}

func (t tableName) eval(attributes expression.Attributes) (name sqltable.Name, err error) {
	var errs [3]error
	name.Catalog, errs[0] = t.catalog.Eval(attributes)
	name.Schema, errs[1] = t.schema.Eval(attributes)
	name.Table, errs[2] = t.table.Eval(attributes)
	return name, cmp.Or(errs[:]...)
}

// translator finds the column of a field.
type translator struct {
	on       *component.Property[bool]
	strategy *component.Property[string]
	pattern  *component.Property[*javaregex.Regexp]
}

const removeUnderscore, byPattern = "REMOVE_UNDERSCORE", "PATTERN"

func declareTranslator(s *component.Spec, formerly string) translator {
	return translator{on: component.Prop(s, "Translate Field Names", component.Bool,
		"Matches a field with a column whose name differs in case or by underscores. A column of exactly the field's name always wins.").
		Default("true").Formerly(formerly)}
}

func (t *translator) declareStrategy(s *component.Spec) {
	t.strategy = component.Prop(s, "Column Name Translation Strategy", component.Choices(
		component.Choice{Value: removeUnderscore, Label: "Remove Underscore", Doc: "first_name matches FIRSTNAME."},
		component.Choice{Value: "REMOVE_SPACE", Label: "Remove Space", Doc: "first name matches FIRSTNAME."},
		component.Choice{Value: "REMOVE_UNDERSCORE_AND_SPACE", Label: "Remove Underscores and Spaces", Doc: "first name matches FIRST_NAME."},
		component.Choice{Value: "REMOVE_ALL_SPECIAL_CHAR", Label: "Remove Regular Expression Characters", Doc: "Only the letters A to Z and the digits count."},
		component.Choice{Value: byPattern, Label: "Regular Expression", Doc: "What Column Name Translation Pattern matches does not count."},
	), "What is left out of names before they are compared.").Default(removeUnderscore).When(t.on, "true")
	t.pattern = component.Prop(s, "Column Name Translation Pattern", component.Regex, "What is left out of names.").When(t.strategy, byPattern)
}

// strip returns a name without what the strategy leaves out.
func (t translator) strip(name string) (string, error) {
	strategy := removeUnderscore
	if t.strategy != nil {
		strategy = t.strategy.Get()
	}
	switch {
	case !t.on.Get():
		return name, nil
	case strategy == byPattern:
		return t.pattern.Get().ReplaceAll(name, "")
	}
	return strings.Map(func(r rune) rune {
		plain := 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
		if r == '_' && strings.Contains(strategy, "UNDERSCORE") || r == ' ' && strings.Contains(strategy, "SPACE") || !plain && strings.Contains(strategy, "SPECIAL") {
			return -1
		}
		return r
	}, name), nil
}

// key is the same for names that match.
func (t translator) key(name string) (string, error) {
	if !t.on.Get() {
		return name, nil
	}
	name, err := t.strip(name)
	return strings.ToUpper(strings.TrimSpace(name)), err
}

// table is a table whose columns can be found by the names of fields.
type table struct {
	*sqltable.Table
	translator translator
	byKey      map[string][]*sqltable.Column
}

func (t translator) index(described *sqltable.Table) (*table, error) {
	indexed := &table{Table: described, translator: t, byKey: map[string][]*sqltable.Column{}}
	for _, c := range described.Columns {
		key, err := t.key(c.Name)
		if err != nil {
			return nil, err
		}
		indexed.byKey[key] = append(indexed.byKey[key], c)
	}
	return indexed, nil
}

// find returns the column that a name means, or nil.
func (t *table) find(name string) (*sqltable.Column, error) {
	key, err := t.translator.key(name)
	switch alike := t.byKey[key]; {
	case err != nil || len(alike) == 0:
		return nil, err
	case len(alike) == 1:
		return alike[0], nil
	case t.Column(name) != nil:
		return t.Column(name), nil
	default:
		return nil, fmt.Errorf("%.100q matches both of the columns %q and %q", name, alike[0].Name, alike[1].Name)
	}
}

// match returns the column of each name, with nil for one that has none.
func (t *table) match(names []string) ([]*sqltable.Column, error) {
	columns, taken := make([]*sqltable.Column, len(names)), map[*sqltable.Column]string{}
	for i, name := range names {
		c, err := t.find(name)
		if other, twice := taken[c]; twice && c != nil {
			err = fmt.Errorf("the fields %.100q and %.100q both match the column %q", other, name, c.Name)
		}
		if err != nil {
			return nil, err
		}
		columns[i], taken[c] = c, name
	}
	return columns, nil
}

// keys returns the columns of a list with commas, or else the primary key's.
func (t *table) keys(list string) (keys []*sqltable.Column, err error) {
	for _, name := range splitList(list) {
		c, err := t.find(name)
		if c == nil {
			return nil, cmp.Or(err, fmt.Errorf("the key %.100q is no column of %s", name, t.Name))
		}
		keys = append(keys, c)
	}
	if keys == nil {
		keys = slices.DeleteFunc(slices.Clone(t.Columns), func(c *sqltable.Column) bool { return !c.Key })
	}
	if len(keys) == 0 {
		return nil, errors.New(t.Name.String() + " has no primary key, and no keys are named")
	}
	return keys, nil
}

func splitList(list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}
