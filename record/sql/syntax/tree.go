// Package syntax parses the SQL that NiFi's Calcite takes into a tree.
package syntax

import "fmt"

// Limits on the text of a query.
const (
	MaxLength = 1 << 20
	// MaxDepth bounds nesting, and chains of operators other than AND and OR.
	MaxDepth = 1000
)

// Pos is a place in a query. Both count from 1, and the column counts characters.
type Pos struct{ Line, Column int }

// Error is a fault at a place in a query, found in its text or while it runs.
type Error struct {
	Pos
	Err error
	// Unsupported marks what may be right in NiFi.
	Unsupported bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d of the query: %v", e.Line, e.Column, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an error at the place.
func (p Pos) Errorf(format string, args ...any) *Error {
	return &Error{Pos: p, Err: fmt.Errorf(format, args...)}
}

// NotSupported returns the error for a feature at the place.
func (p Pos) NotSupported(what string) *Error {
	return &Error{Pos: p, Err: fmt.Errorf("%s is not supported", what), Unsupported: true}
}

// Statement is a whole query, with what can be known of it before there is a schema.
type Statement struct {
	Query *Query
	// Calls are the calls of functions by name.
	Calls []*Expr
	// Names are all that may be columns, as [Fold] gives them.
	Names map[string]bool
	// AllColumns is whether it also reads columns that it does not name.
	AllColumns bool
}

// Query gives rows. It is a Select, Values, a SetOp of Left and Right, or just Left in parentheses.
type Query struct {
	Pos
	With        []Named
	Select      *Select
	Values      [][]*Expr
	SetOp       string
	All         bool
	Left, Right *Query
	OrderBy     []Order
	// Limit is negative if there is none.
	Offset, Limit int64
}

// Named is one query of a WITH.
type Named struct {
	Name      string
	Columns   []string
	Recursive bool
	Query     *Query
}

// Select is a SELECT up to its ORDER BY.
type Select struct {
	Distinct               bool
	Items                  []Item
	From                   *From
	Where, Having, Qualify *Expr
	// GroupBy is nil, or the grouping sets that the clause expands to.
	GroupBy [][]*Expr
	Windows map[string]*Window
}

// Item is one member of a select list.
type Item struct {
	Expr  *Expr
	Alias string
}

// From is a Table, a Query, an Unnest, or a Join of Left and Right.
type From struct {
	Pos
	Table      string
	Query      *Query
	Lateral    bool
	Unnest     []*Expr
	Ordinality bool
	Alias      string
	Columns    []string

	// Join is INNER, LEFT, RIGHT or FULL.
	Join        string
	Left, Right *From
	Natural     bool
	On          *Expr
	Using       []string
}

// Order is one key of a sort.
type Order struct {
	Expr                   *Expr
	Descending, NullsFirst bool
}

// Window is what follows OVER.
type Window struct {
	Pos
	// Base names a window that this one adds to.
	Base        string
	PartitionBy []*Expr
	OrderBy     []Order
	Frame       *Frame
}

// Frame is the rows of a partition that a function sees.
type Frame struct {
	Rows       bool
	Start, End Bound
	// Exclude is empty, ROW, GROUP or TIES.
	Exclude string
}

// Bound is one end of a frame.
type Bound struct {
	// Side is -1 for PRECEDING, 0 for CURRENT ROW and 1 for FOLLOWING.
	Side int
	// Offset is nil for UNBOUNDED.
	Offset *Expr
}

// The operators that SQL has no word or sign for.
const (
	Name     = "(name)"     // Path
	Star     = "(star)"     // Path, which may be empty
	Number   = "(number)"   // Text
	String   = "(string)"   // Text
	Binary   = "(binary)"   // Text
	Typed    = "(typed)"    // Text of a Type, as in DATE '2024-01-31'
	Field    = "(field)"    // Text of Args[0]
	Index    = "(index)"    // Args[0][Args[1]]
	Negate   = "(negate)"   // Args[0]
	Between  = "(between)"  // the interval of a Type from Args[1] to Args[0]
	Subquery = "(subquery)" // Query
	// Some and All compare Args[0], by the operator in Text, with Query or the other Args.
	Some = "(some)"
	All  = "(all)"
)

// Expr is an operator or a function, in upper case, and its operands. A keyword among
// those, such as a unit of time, is a String. The Args of CASE are pairs, and then the ELSE.
type Expr struct {
	Pos
	Op    string
	Text  string
	Path  []string
	Args  []*Expr
	Query *Query
	Type  *TypeName

	Distinct, IgnoreNulls bool
	Filter                *Expr
	Within                []Order
	Over                  *Window
}

// TypeName is a type as it is written.
type TypeName struct {
	Name string
	// Precision and Scale are negative if they are not given.
	Precision, Scale int
	// From and To are the units of an INTERVAL.
	From, To string
	// Elem is that of an ARRAY.
	Elem *TypeName
}

// Apply returns an operator at the place.
func (p Pos) Apply(op string, args ...*Expr) *Expr { return &Expr{Pos: p, Op: op, Args: args} }
