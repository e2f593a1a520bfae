package spatial

// Cost is the work that one operation did. Equal settings and equal history give equal costs on every machine.
type Cost struct {
	Cells int32 // grid cells or buckets opened
	Nodes int32 // tree nodes opened
	Tests int32 // triangles, points or items tested
	Paths Path  // the branches that the operation took
}

// Add returns the cost of both operations.
func (c Cost) Add(d Cost) Cost {
	return Cost{c.Cells + d.Cells, c.Nodes + d.Nodes, c.Tests + d.Tests, c.Paths | d.Paths}
}

// Trace collects the steps of a query, one for each cell or node. A nil *Trace collects nothing.
type Trace struct{ Steps []Step }

// Step is what a query did with one cell or node.
type Step struct {
	Outcome Outcome
	Part    int32  // the room or component that it belongs to, where an index has several
	ID      int32  // the cell, bucket or node, in the index's own numbering
	Count   int32  // the entries that it holds
	Bounds  AABB3F // where it is; a 2D index leaves Y at zero
}

// Outcome says what became of a cell or node.
type Outcome uint8

// The outcomes.
const (
	Visited  Outcome = iota // opened, and its entries looked at
	Skipped                 // out of the query's reach
	Accepted                // wholly inside the query, and taken with no tests
	Masked                  // shares no category with the query
	Vacant                  // known to be empty without being opened
)

func (o Outcome) String() string {
	return [...]string{"visited", "skipped", "accepted", "masked", "vacant"}[o]
}

// Note adds a step.
func (t *Trace) Note(s Step) {
	if t != nil {
		t.Steps = append(t.Steps, s)
	}
}

// Reset empties the trace and keeps its memory.
func (t *Trace) Reset() {
	if t != nil {
		t.Steps = t.Steps[:0]
	}
}
