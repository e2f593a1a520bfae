// Package hashgrid finds the points near a point, on a plane of any size, in memory that is fixed at construction.
//
// The plane is cut into square cells, and each cell hashes to a bucket of a table. A bucket keeps its entries side by
// side in blocks of eight, taken from one pool. Only its newest block can be partly filled: a removal moves that
// block's last entry into the hole. Each id knows its slot, so no write searches, however crowded a bucket is.
//
// Cells may share a bucket. A query that could open one twice takes an entry only while it visits that entry's own
// cell, so it lists each once.
//
// Nothing allocates after [New], except an error and a Trace. Any number of queries may run at once, but not during
// a write.
package hashgrid

import (
	"fmt"
	"math"
	"math/bits"

	"plumbline/spatial"
)

// All is the category mask that has every bit.
const All = ^uint32(0)

// MaxSize is the most buckets, and the most points, that a grid can have.
const MaxSize = 1 << 26

// Options size a grid.
type Options struct {
	CellSize float32 // the side of a cell; one to two times the usual query radius works well
	Buckets  int     // the size of the table, a power of two
	Limit    int     // ids run from 0 to Limit-1
}

// Cell is a square of the plane: floor(X / CellSize), then floor(Z / CellSize), each clamped to an int32.
type Cell [2]int32

// Entry is one point.
type Entry struct {
	At       spatial.Vec2F
	ID       int32
	Category uint32
}

const (
	blockSize       = 8
	none      int32 = -1
)

// vacant fills the unused slots of a block. It matches no mask and no id.
var vacant = Entry{ID: none}

type bucket struct {
	owner  Cell  // the cell of the entry that found the bucket empty
	guests int32 // how many entries are of other cells
	count  int32
	last   int32 // the slot of the newest entry, if there is any
}

// Grid is a spatial hash of points.
type Grid struct {
	options Options
	side    float64
	shift   uint8 // leaves as many of a product's top bits as number a bucket
	count   int
	buckets []bucket
	entries []Entry // the blocks handed out since the last Clear; the rest of the pool is its capacity
	older   []int32 // by block: the next in its bucket, or in the free list
	free    int32
	slots   []int32 // by id; believed only if that slot holds the id, so that Clear need not visit it
}

// New returns an empty grid, with all the memory that it will ever use.
func New(o Options) (*Grid, error) {
	switch {
	case !(o.CellSize > 0 && o.CellSize <= math.MaxFloat32):
		return nil, fmt.Errorf("hashgrid: cell size is %v; it must be finite and above zero", o.CellSize)
	case o.Buckets < 1 || o.Buckets > MaxSize || o.Buckets&(o.Buckets-1) != 0:
		return nil, fmt.Errorf("hashgrid: table size is %d; it must be a power of two from 1 to %d", o.Buckets, MaxSize)
	case o.Limit < 0 || o.Limit > MaxSize:
		return nil, fmt.Errorf("hashgrid: limit is %d; it must be from 0 to %d", o.Limit, MaxSize)
	}
	blocks := max(min(o.Limit, o.Buckets), 1) + o.Limit/blockSize // a partly filled one for each bucket, and the full ones
	return &Grid{
		options: o,
		side:    float64(o.CellSize),
		shift:   uint8(32 - bits.TrailingZeros(uint(o.Buckets))),
		buckets: make([]bucket, o.Buckets),
		entries: make([]Entry, 0, blocks*blockSize),
		older:   make([]int32, blocks),
		free:    none,
		slots:   make([]int32, o.Limit),
	}, nil
}

// CellOf returns the cell that holds a point.
func (g *Grid) CellOf(p spatial.Vec2F) Cell {
	return Cell{g.line(float64(p[0])), g.line(float64(p[1]))}
}

// line returns the row or column of a coordinate. It never falls as the coordinate rises.
func (g *Grid) line(v float64) int32 {
	v = math.Floor(v / g.side)
	if v >= math.MaxInt32 {
		return math.MaxInt32
	}
	if v > math.MinInt32 {
		return int32(v)
	}
	return math.MinInt32
}

// BucketOf returns the bucket that a cell hashes to. The cells of a row take neighbouring buckets, which a query reads
// together. Each row starts at a scrambled place, so that no spacing of the points piles them into a few buckets.
func (g *Grid) BucketOf(c Cell) int {
	const golden = 0x9e3779b9
	row := uint32(c[1]) * golden
	row = (row ^ row>>16) * golden
	return int((uint32(c[0]) + row>>g.shift) & uint32(len(g.buckets)-1))
}

// Insert adds a point. A query finds it if its mask shares a bit with category.
func (g *Grid) Insert(id int32, at spatial.Vec2F, category uint32) (spatial.Cost, error) {
	switch {
	case uint(id) >= uint(len(g.slots)):
		return spatial.Cost{}, refusal("insert", id, spatial.ErrRange)
	case g.find(id) != nil:
		return spatial.Cost{}, refusal("insert", id, spatial.ErrPresent)
	case !at.Finite():
		return spatial.Cost{}, refusal("insert", id, spatial.ErrNotFinite)
	}
	g.link(Entry{at, id, category}, g.CellOf(at))
	return spatial.Cost{Cells: 1, Paths: spatial.HashInsert}, nil
}

// Move gives a point a new position. Within a cell, it only stores the position. A refused move leaves the point where it was.
func (g *Grid) Move(id int32, to spatial.Vec2F) (spatial.Cost, error) {
	e := g.find(id)
	if e == nil {
		return spatial.Cost{}, g.missing("move", id)
	}
	if !to.Finite() {
		return spatial.Cost{}, refusal("move", id, spatial.ErrNotFinite)
	}
	from, cell := g.CellOf(e.At), g.CellOf(to)
	if from == cell {
		e.At = to
		return spatial.Cost{Paths: spatial.HashUpdateWithin}, nil
	}
	moved := Entry{to, id, e.Category}
	g.unlink(g.slots[id], from)
	g.link(moved, cell)
	return spatial.Cost{Cells: 2, Paths: spatial.HashUpdateAcross}, nil
}

// SetCategory changes a point's category.
func (g *Grid) SetCategory(id int32, category uint32) error {
	e := g.find(id)
	if e == nil {
		return g.missing("set category of", id)
	}
	e.Category = category
	return nil
}

// Remove takes a point out.
func (g *Grid) Remove(id int32) (spatial.Cost, error) {
	e := g.find(id)
	if e == nil {
		return spatial.Cost{}, g.missing("remove", id)
	}
	g.unlink(g.slots[id], g.CellOf(e.At))
	return spatial.Cost{Cells: 1, Paths: spatial.HashRemove}, nil
}

// Clear removes every point, in time that depends only on the size of the table.
func (g *Grid) Clear() spatial.Cost {
	clear(g.buckets)
	g.entries, g.free, g.count = g.entries[:0], none, 0
	return spatial.Cost{Cells: int32(len(g.buckets)), Paths: spatial.HashClear}
}

func refusal(verb string, id int32, why error) error {
	return fmt.Errorf("hashgrid: %s %d: %w", verb, id, why)
}

func (g *Grid) missing(verb string, id int32) error {
	if uint(id) >= uint(len(g.slots)) {
		return refusal(verb, id, spatial.ErrRange)
	}
	return refusal(verb, id, spatial.ErrAbsent)
}

// find returns an id's entry, or nil.
func (g *Grid) find(id int32) *Entry {
	if uint(id) < uint(len(g.slots)) {
		if slot := g.slots[id]; uint(slot) < uint(len(g.entries)) && g.entries[slot].ID == id {
			return &g.entries[slot]
		}
	}
	return nil
}

// link appends an entry to its cell's bucket.
func (g *Grid) link(e Entry, cell Cell) {
	b := &g.buckets[g.BucketOf(cell)]
	switch {
	case b.count == 0:
		b.owner, b.last = cell, g.takeBlock(none)
	case b.count%blockSize == 0:
		b.last = g.takeBlock(b.last / blockSize)
	default:
		b.last++
	}
	if cell != b.owner {
		b.guests++
	}
	b.count++
	g.count++
	g.entries[b.last], g.slots[e.ID] = e, b.last
}

// unlink fills a slot with the newest entry of its bucket.
func (g *Grid) unlink(slot int32, cell Cell) {
	b := &g.buckets[g.BucketOf(cell)]
	newest := g.entries[b.last]
	g.entries[slot], g.slots[newest.ID] = newest, slot
	g.entries[b.last] = vacant
	if cell != b.owner {
		b.guests--
	}
	b.count--
	g.count--
	if b.count%blockSize != 0 {
		b.last--
		return
	}
	block := b.last / blockSize
	b.last = g.older[block]*blockSize + blockSize - 1
	g.older[block], g.free = g.free, block
}

// takeBlock chains a vacant block in front of another, and returns its first slot.
func (g *Grid) takeBlock(older int32) int32 {
	block := g.free
	if block != none {
		g.free = g.older[block]
	} else {
		first := len(g.entries)
		block, g.entries = int32(first/blockSize), g.entries[:first+blockSize]
		for slot := first; slot < len(g.entries); slot++ {
			g.entries[slot] = vacant
		}
	}
	g.older[block] = older
	return block * blockSize
}

// run returns the entries of a block up to a slot, and the last slot of the next older block, which is negative if
// there is none.
func (g *Grid) run(last int32) ([]Entry, int32) {
	return g.entries[last&^(blockSize-1) : last+1], g.older[uint32(last)/blockSize]*blockSize + blockSize - 1
}
