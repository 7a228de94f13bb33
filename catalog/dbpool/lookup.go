package dbpool

import (
	"context"
	"errors"
	"fmt"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

const nameAttribute = "database.name"

// DBCPConnectionPoolLookup chooses a pool for each FlowFile.
var DBCPConnectionPoolLookup = component.Service("org.apache.nifi.dbcp.DBCPConnectionPoolLookup",
	"Lends connections from the pool that a FlowFile names in its attribute database.name.",
	func(s *component.Spec) service.ConnectionPool {
		s.Provides(service.DatabaseAPI)
		s.Tags("database", "SQL", "JDBC", "DBCP", "pool", "lookup")
		s.Details("Add a property for each pool. A FlowFile that names none of them fails, and a processor without input cannot use this service.")
		pools := component.DynamicProp(s, "Value of "+nameAttribute, service.Database, "The pool that goes by this name.")
		s.Validate(func() error {
			if len(pools.All()) == 0 {
				return errors.New("add a property for each database, with its pool as the value")
			}
			return nil
		})
		return namedPools{pools}
	}).In(bundle)

type namedPools struct {
	pools *component.Dynamic[*component.Property[service.ConnectionPool]]
}

func (n namedPools) Connect(ctx context.Context, attributes expression.Attributes) (service.Connection, error) {
	name, given := "", false
	if attributes != nil {
		name, given = attributes.Lookup(nameAttribute)
	}
	if !given {
		return service.Connection{}, fmt.Errorf("%w: there is no attribute %s", service.ErrNoDatabase, nameAttribute)
	}
	for _, each := range n.pools.All() {
		if each.Name == name {
			return each.Value.Get().Connect(ctx, attributes)
		}
	}
	return service.Connection{}, fmt.Errorf("%w: %s is %.100q, and no pool has that name", service.ErrNoDatabase, nameAttribute, name)
}
