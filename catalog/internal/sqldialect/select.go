package sqldialect

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// Select is a query. Its parts are SQL.
type Select struct {
	// Columns is "*" if empty.
	Columns, From string
	// Where has conditions that must all hold.
	Where   []string
	OrderBy string
}

// String returns the query for all its rows, which every dialect spells alike.
func (q Select) String() string {
	text := "SELECT " + cmp.Or(q.Columns, "*") + " FROM " + q.From
	if len(q.Where) > 0 {
		text += " WHERE " + strings.Join(q.Where, " AND ")
	}
	if q.OrderBy != "" {
		text += " ORDER BY " + q.OrderBy
	}
	return text
}

// Page returns the query for limit rows after the first offset.
func (d Dialect) Page(q Select, limit, offset int64) (string, error) {
	columns := cmp.Or(q.Columns, "*")
	if (d == MSSQL || d == MSSQL2008) && q.OrderBy == "" {
		return "", errors.New("SQL Server reads pages only in a stated order")
	}
	switch {
	case d == MSSQL, d == Oracle12 && offset > 0:
		return fmt.Sprintf("%s OFFSET %d ROWS FETCH NEXT %d ROWS ONLY", q, offset, limit), nil
	case d == Oracle12:
		return fmt.Sprintf("%s FETCH NEXT %d ROWS ONLY", q, limit), nil
	case d == Oracle:
		return fmt.Sprintf("SELECT %s FROM (SELECT a.*, ROWNUM rnum FROM (%s) a WHERE ROWNUM <= %d) WHERE rnum > %d", columns, q, offset+limit, offset), nil
	case d == MSSQL2008:
		q.Columns = fmt.Sprintf("TOP %d %s, ROW_NUMBER() OVER(ORDER BY %s asc) rnum", offset+limit, columns, q.OrderBy)
		return fmt.Sprintf("SELECT * FROM (SELECT%s) A WHERE rnum > %d AND rnum <= %d", strings.TrimPrefix(q.String(), "SELECT"), offset, offset+limit), nil
	case d == Standard, offset > 0:
		return fmt.Sprintf("%s LIMIT %d OFFSET %d", q, limit, offset), nil
	}
	return fmt.Sprintf("%s LIMIT %d", q, limit), nil
}

// Derived returns a query as a table of some name.
func (d Dialect) Derived(query, name string) string {
	if d == Oracle || d == Oracle12 {
		return "(" + query + ") " + name
	}
	return "(" + query + ") AS " + name
}
