package hashgrid

import (
	"math/bits"
	"slices"

	"plumbline/spatial"
)

// Filter chooses the points that a query may list. Those that it leaves out take no room in the buffer.
type Filter struct {
	Mask   uint32  // a point must share a category bit with it
	Ignore []int32 // ids to pass over; each match is compared with all of them, so keep it short
}

// WholeTable is the ID of the one step in the trace of a query that covers so many cells that it reads every point
// instead. Other steps are one to a cell, with its bucket as their ID and that bucket's entries as their Count.
const WholeTable = -1

// Circle lists the points within a circle, its edge included, in no set order. It stops at the first match that does
// not fit in out, and reports full. Distances are squared in float64.
func (g *Grid) Circle(c spatial.Sphere2F, f Filter, out []int32, trace *spatial.Trace) (n int, full bool, cost spatial.Cost) {
	if !c.Center.Finite() || !(c.Radius >= 0) || c.Radius*0 != 0 {
		return 0, false, spatial.Cost{Paths: spatial.HashCircle}
	}
	x, z, r := float64(c.Center[0]), float64(c.Center[1]), float64(c.Radius)
	s := search{round: true, x: x, z: z, squared: float64(r * r), filter: f, out: out}
	s.cost.Paths = spatial.HashCircle
	r = float64(r * (1 + 0x1p-48)) // covers the points that rounding puts on the edge
	g.visit(&s, Cell{g.line(x - r), g.line(z - r)}, Cell{g.line(x + r), g.line(z + r)}, trace)
	return s.n, s.full(), s.cost
}

// inCircle is the test that [Grid.Circle] makes of a point, for a finite circle whose radius is not negative.
func inCircle(c spatial.Sphere2F, p spatial.Vec2F) bool {
	r := float64(c.Radius)
	return squaredDistance(p, float64(c.Center[0]), float64(c.Center[1])) <= float64(r*r)
}

func squaredDistance(p spatial.Vec2F, x, z float64) float64 {
	dx, dz := float64(p[0])-x, float64(p[1])-z
	return float64(dx*dx) + float64(dz*dz)
}

// Rect is [Grid.Circle] for the rectangle between two opposite corners, in any order.
func (g *Grid) Rect(a, b spatial.Vec2F, f Filter, out []int32, trace *spatial.Trace) (n int, full bool, cost spatial.Cost) {
	if !a.Finite() || !b.Finite() {
		return 0, false, spatial.Cost{Paths: spatial.HashRectangle}
	}
	s := search{box: spatial.AABB2F{Min: a, Max: a}.Extend(b), filter: f, out: out}
	s.cost.Paths = spatial.HashRectangle
	g.visit(&s, g.CellOf(s.box.Min), g.CellOf(s.box.Max), trace)
	return s.n, s.full(), s.cost
}

// search is a query under way.
type search struct {
	round         bool
	x, z, squared float64        // if round
	box           spatial.AABB2F // if not
	filter        Filter
	out           []int32
	n             int
	cost          spatial.Cost
}

func (s *search) full() bool { return s.cost.Paths&spatial.HashBufferFull != 0 }

// visit searches the cells from lo to hi.
func (g *Grid) visit(s *search, lo, hi Cell, trace *spatial.Trace) {
	const fewCells = 256 // are opened one by one even in an empty grid
	wide, deep := int64(hi[0])-int64(lo[0])+1, int64(hi[1])-int64(lo[1])+1
	if most := int64(min(len(g.buckets), fewCells+len(g.entries))); wide > most || wide*deep > most {
		trace.Note(spatial.Step{ID: WholeTable, Count: int32(g.count), Bounds: g.stepBounds(lo, hi)})
		g.sweep(s)
		return
	}
	var pile pile
	repeats := g.repeats(lo, int(wide), int(deep))
	for row := range int32(deep) {
		cell := Cell{lo[0], lo[1] + row}
		number := g.BucketOf(cell)
		for range wide {
			b := &g.buckets[number]
			s.cost.Cells++
			if trace != nil {
				trace.Note(spatial.Step{Outcome: b.outcome(cell), ID: int32(number), Count: b.count, Bounds: g.stepBounds(cell, cell)})
			}
			// With each bucket opened once, a guest that is in the shape can be taken wherever it is met.
			if b.guests > 0 && (repeats || b.guests == b.count) {
				g.readShared(s, b, cell)
			} else {
				g.gather(s, &pile, b, cell)
			}
			if s.full() {
				return
			}
			cell[0]++
			number = (number + 1) & (len(g.buckets) - 1)
		}
	}
	s.sift(&pile)
}

// repeats reports whether a block of cells may hash to some bucket twice.
func (g *Grid) repeats(lo Cell, wide, deep int) bool {
	var starts [8]int
	if deep > len(starts) {
		return true
	}
	for row := range deep {
		starts[row] = g.BucketOf(Cell{lo[0], lo[1] + int32(row)})
		for _, other := range starts[:row] {
			if (starts[row]-other+wide-1)&(len(g.buckets)-1) < 2*wide-1 {
				return true
			}
		}
	}
	return false
}

func (b *bucket) outcome(cell Cell) spatial.Outcome {
	switch {
	case b.count == 0:
		return spatial.Vacant
	case b.guests == 0 && b.owner != cell:
		return spatial.Skipped
	}
	return spatial.Visited
}

// pile holds entries until there are enough to test in one loop. A cell has so few that a loop over each would spend
// its time on mispredicted exits, and wait for one cell's memory before asking for the next's.
type pile struct {
	n       int
	entries [pileSize]Entry
}

const pileSize = 32

// gather piles up a bucket's entries, unless all are of some other cell.
func (g *Grid) gather(s *search, p *pile, b *bucket, cell Cell) {
	foreign, guests := bit(b.owner[0] != cell[0])|bit(b.owner[1] != cell[1]), bit(b.guests != 0)
	s.cost.Paths |= spatial.HashSharedBucket * spatial.Path(foreign&bit(b.count != 0)|guests)
	left := int(b.count) * int(foreign^1|guests)
	pool := g.entries[:cap(g.entries)]
	for block := max(b.last, 0) / blockSize; ; block = g.older[block] {
		if p.n > pileSize-blockSize {
			if s.sift(p); s.full() {
				return
			}
		}
		n := min(left, (left-1)&(blockSize-1)+1)
		from, to := (*[blockSize]Entry)(pool[block*blockSize:]), (*[blockSize]Entry)(p.entries[p.n:])
		to[0] = from[0]
		to[1] = from[1]
		to[2] = from[2]
		to[3] = from[3]
		if n > 4 {
			to[4] = from[4]
			to[5] = from[5]
			to[6] = from[6]
			to[7] = from[7]
		}
		p.n += n
		if left -= n; left == 0 {
			return
		}
	}
}

// sift lists the matches in a pile, and empties it.
func (s *search) sift(p *pile) {
	run := p.entries[:p.n]
	s.take(run, s.test(run))
	p.n = 0
}

func (g *Grid) stepBounds(lo, hi Cell) spatial.AABB3F {
	a, b := g.Bounds(lo).Min, g.Bounds(hi).Max
	return spatial.AABB3F{Min: spatial.Vec3F{a[0], 0, a[1]}, Max: spatial.Vec3F{b[0], 0, b[1]}}
}

// readShared searches a bucket for the entries of one cell.
func (g *Grid) readShared(s *search, b *bucket, cell Cell) {
	if cell == b.owner || b.guests < b.count {
		s.cost.Paths |= spatial.HashSharedBucket
	}
	for last := b.last; last >= 0 && !s.full(); {
		var run []Entry
		run, last = g.run(last)
		matches := s.test(run)
		doubtful := matches
		if s.cost.Paths&spatial.HashSharedBucket == 0 { // only a look at every entry can tell
			doubtful = 1<<len(run) - 1
		}
		for ; doubtful != 0; doubtful &= doubtful - 1 {
			if i := bits.TrailingZeros(doubtful); g.CellOf(run[i].At) != cell {
				matches &^= 1 << i
				s.cost.Paths |= spatial.HashSharedBucket
			}
		}
		s.take(run, matches)
	}
}

// sweep searches every block once.
func (g *Grid) sweep(s *search) {
	for first := 0; first < len(g.entries) && !s.full(); first += blockSize {
		used := first
		for used < first+blockSize && g.entries[used].ID != none {
			used++
		}
		run := g.entries[first:used]
		s.take(run, s.test(run))
	}
}

// test returns a bit for each entry that is in the shape and the mask. Whether one is cannot be predicted, so it does
// not branch on that.
func (s *search) test(run []Entry) (matches uint) {
	s.cost.Tests += int32(len(run))
	mask := s.filter.Mask
	if s.round {
		x, z, squared := s.x, s.z, s.squared
		for i := len(run) - 1; i >= 0; i-- {
			e := &run[i]
			matches = matches<<1 | bit(squaredDistance(e.At, x, z) <= squared)&bit(e.Category&mask != 0)
		}
		return matches
	}
	lo, hi := &s.box.Min, &s.box.Max
	for i := len(run) - 1; i >= 0; i-- {
		e := &run[i]
		inside := bit(lo[0] <= e.At[0]) & bit(e.At[0] <= hi[0]) & bit(lo[1] <= e.At[1]) & bit(e.At[1] <= hi[1])
		matches = matches<<1 | inside&bit(e.Category&mask != 0)
	}
	return matches
}

func bit(b bool) uint {
	if b {
		return 1
	}
	return 0
}

// take lists the entries whose bits are set.
func (s *search) take(run []Entry, matches uint) {
	for ; matches != 0; matches &= matches - 1 {
		id := run[bits.TrailingZeros(matches)].ID
		if slices.Contains(s.filter.Ignore, id) {
			continue
		}
		if s.n == len(s.out) {
			s.cost.Paths |= spatial.HashBufferFull
			return
		}
		s.out[s.n] = id
		s.n++
	}
}
