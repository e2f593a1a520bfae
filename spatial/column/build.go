package column

import (
	"math"
	"slices"

	"plumbline/spatial"
)

// The tuned layout's constants, found on real levels.
var (
	cellsEach    = 0.15 // a grid has at most this many cells for each face
	entriesEach  = 5.0 // and aims at no more than this many entries for each
	finerCells   = 0.1
	finerEntries = 2.0
	crowded      = int32(160) // a cell with more entries is divided
)

const (
	maxDepth       = 5
	maxCellsAcross = 1 << 14 // keeps float32's error well under a step
	// A room's budget of entries for each triangle bounds its memory, whatever its shape.
	maxEntriesEach  = 8
	hugeEntriesEach = 3.5
	hugeRoom        = 1 << 20
	facesInTask     = 1 << 14
)

// builder builds the tuned layout of one room.
type builder struct {
	triangles []spatial.Triangle
	faces     []face
	crew      crew
}

func (g *Grid) buildTuned(triangles []spatial.Triangle, faces []face, crew crew) {
	b := builder{triangles, faces, crew}
	order := highestFirst(faces)
	g.root.serves = spatial.AABB2F{Min: g.bounds.Min.XZ(), Max: g.bounds.Max.XZ()}
	budget := float64(g.triangles) * maxEntriesEach
	if len(triangles) > hugeRoom {
		budget = float64(g.triangles) * hugeEntriesEach
	}
	g.binned = spatial.ColumnBinned
	if g.triangles < smallRoom {
		g.binned, budget = spatial.ColumnSmallRoom, 0
	}
	b.fill(&g.root, order, budget, new([]placed))
	g.root.number(0)
}

// fill lays out a grid over the members, which are places in faces, and bins them in their order.
func (b *builder) fill(n *node, members []int32, budget float64, scratch *[]placed) {
	expected := b.layOut(n, members, budget)
	runs := [][]placed{nil}
	if len(members) < 2*facesInTask {
		*scratch = b.place(n, members, slices.Grow((*scratch)[:0], int(expected)))
		runs[0] = *scratch
	} else {
		runs = b.placeInTasks(n, members, expected)
	}

	cells := make([]cell, n.nx*n.nz)
	total := 0
	for _, run := range runs {
		total += len(run)
		for _, p := range run {
			cells[p.cell].count++
		}
	}
	limit := crowded
	if len(cells) == 1 || n.depth == maxDepth || float64(total) >= budget {
		limit = math.MaxInt32
	}
	// For now a cell's first is where its next entry goes or, if it is crowded, the complement of its next place in passed.
	// Short runs come first, together: open ground takes most queries, and so stays in the processor's cache.
	var kept, moved, divisions int32
	for i := range cells {
		if c := &cells[i]; c.count <= shortRun {
			c.first = kept
			kept += c.count
		}
	}
	for i := range cells {
		if c := &cells[i]; c.count > limit {
			c.first = ^moved
			moved += c.count
			divisions++
		} else if c.count > shortRun {
			c.first = kept
			kept += c.count
		}
	}
	entries, passed := make([]entry, kept), make([]int32, moved)
	for _, run := range runs {
		for _, p := range run {
			if c := &cells[p.cell]; c.first < 0 {
				passed[^c.first] = p.face
				c.first--
			} else {
				f := &b.faces[p.face]
				entries[c.first] = entry{uint64(f.lanes)<<32 | uint64(p.box), f.top, f.triangle}
				c.first++
			}
		}
	}
	n.cells, n.entries, n.finer = cells, entries, make([]node, 0, divisions)
	n.gates = make([]gates, len(cells))
	lists := make([][]int32, 0, divisions)
	for i := range cells {
		c := &cells[i]
		if c.first >= 0 {
			c.first -= c.count
			n.finish(int32(i))
			continue
		}
		lists = append(lists, passed[^c.first-c.count:^c.first])
		*c = cell{first: int32(len(n.finer)), count: divided}
		n.finer = append(n.finer, node{depth: n.depth + 1, serves: n.rect(int32(i))})
	}
	if divisions > 0 {
		b.divide(n.finer, lists, (budget-float64(kept))/float64(moved), int(moved), scratch)
	}
}

// finish sets a long run's gates, and points a short one at a neighbour's if that is the same.
func (n *node) finish(index int32) {
	run := n.list(index)
	if len(run) > shortRun {
		n.gates[index].set(run)
		return
	}
	for _, other := range [2]int32{index - n.nx, index - 1} {
		if other >= 0 && int(n.cells[other].count) == len(run) && slices.Equal(n.list(other), run) {
			n.cells[index].first = n.cells[other].first
			return
		}
	}
}

func (b *builder) placeInTasks(n *node, members []int32, expected float64) [][]placed {
	runs := make([][]placed, (len(members)+facesInTask-1)/facesInTask)
	b.crew.each(len(runs), func(i int) {
		some := members[i*facesInTask : min(len(members), (i+1)*facesInTask)]
		runs[i] = b.place(n, some, make([]placed, 0, int(expected)/len(runs)))
	})
	return runs
}

// divide fills the finer grids, giving each the same budget for each of its members.
func (b *builder) divide(finer []node, lists [][]int32, budgetEach float64, members int, scratch *[]placed) {
	tasks := min(members/facesInTask, len(finer), 4*cap(b.crew))
	if tasks < 2 {
		for i := range finer {
			b.fill(&finer[i], lists[i], budgetEach*float64(len(lists[i])), scratch)
		}
		return
	}
	b.crew.each(tasks, func(task int) {
		from, to := task*len(finer)/tasks, (task+1)*len(finer)/tasks
		b.divide(finer[from:to], lists[from:to], budgetEach, 0, new([]placed))
	})
}

// layOut chooses the finest cells that the members and the budget allow, and returns about how many entries they make.
func (b *builder) layOut(n *node, members []int32, budget float64) (entries float64) {
	count := float64(len(members))
	area := b.extent(n, members)

	// With k cells to a unit of length, a face touches about 1 + k(width + depth) + k²·area of them.
	var rims, areas float64
	for _, m := range members {
		f := &b.faces[m]
		w := max(0, float64(min(f.box.Max[0], area.Max[0]))-float64(max(f.box.Min[0], area.Min[0])))
		d := max(0, float64(min(f.box.Max[1], area.Max[1]))-float64(max(f.box.Min[1], area.Min[1])))
		rims += w + d
		areas += min(float64(w*d), float64(f.area))
	}
	cellsEach, entriesEach := cellsEach, entriesEach
	if n.depth > 0 {
		cellsEach, entriesEach = finerCells, finerEntries
	}
	extra := min(float64(entriesEach*count), budget) - count
	w, d := float64(area.Max[0])-float64(area.Min[0]), float64(area.Max[1])-float64(area.Min[1])
	long := max(w, d)
	k := min(
		2*extra/(rims+math.Sqrt(float64(rims*rims)+float64(4*areas*extra))),
		math.Sqrt(cellsEach*count/(w*d)),
		min(cellsEach*count, maxCellsAcross)/long,
	)
	across := math.Floor(float64(k*long) + 0.5)
	if !(extra > 0 && across >= 2) {
		across = 1
	}
	n.origin, n.scale, n.nx, n.nz = area.Min, 1, 1, 1
	if long > 1e-30 && long < 1e38 {
		k = across / long
		n.scale = float32(k * steps)
		n.nx, n.nz = int32(max(1, math.Ceil(w/long*across))), int32(max(1, math.Ceil(d/long*across)))
	}
	n.last = spatial.Vec2F{float32(n.nx*steps - 1), float32(n.nz*steps - 1)}
	if n.nx*n.nz == 1 {
		return count
	}
	return count + min(float64(k*rims)+float64(k*k*areas), 2*extra)
}

// extent returns the rectangle that a grid should cover: what it serves, less any thin far fringe of its members.
func (b *builder) extent(n *node, members []int32) spatial.AABB2F {
	const samples, fringe, far = 64, 2, 32
	area := n.serves
	if n.depth == 1 && len(members) < 16*samples || len(members) <= 2*fringe {
		return area
	}
	for axis := range 2 {
		// The few least and greatest among the samples.
		var lows, highs [fringe + 1]float32
		for i := range lows {
			lows[i], highs[i] = math.MaxFloat32, -math.MaxFloat32
		}
		taken := min(samples, len(members))
		for i := range taken {
			box := &b.faces[members[i*len(members)/taken]].box
			lo, hi := box.Min[axis], box.Max[axis]
			for j := range lows {
				lows[j], lo = min(lows[j], lo), max(lows[j], lo)
				highs[j], hi = max(highs[j], hi), min(highs[j], hi)
			}
		}
		lo, hi := max(lows[fringe], area.Min[axis]), min(highs[fringe], area.Max[axis])
		size := hi - lo
		if !(size > 0 && area.Max[axis]-area.Min[axis] > far*size) {
			continue
		}
		from, to := max(lo-size, area.Min[axis]), min(hi+size, area.Max[axis])
		for _, m := range members {
			box := &b.faces[m].box
			if v := box.Min[axis]; v < lo && v >= from {
				lo = v
			}
			if v := box.Max[axis]; v > hi && v <= to {
				hi = v
			}
		}
		area.Min[axis], area.Max[axis] = lo, hi
	}
	return area
}

// highestFirst returns the places of the faces by descending top, and in their own order among equals.
func highestFirst(faces []face) []int32 {
	const digitBits, digits = 11, 1 << 11
	keys := make([]uint64, len(faces))
	for i := range faces {
		keys[i] = uint64(^ordered(faces[i].top))<<32 | uint64(i)
	}
	if len(keys) < digits/8 {
		slices.Sort(keys)
	} else {
		var starts [3][digits]int32
		for _, k := range keys {
			starts[0][k>>32%digits]++
			starts[1][k>>(32+digitBits)%digits]++
			starts[2][k>>(32+2*digitBits)]++
		}
		spare := make([]uint64, len(keys))
		for pass := range starts {
			start, shift := &starts[pass], uint(32+pass*digitBits)%64
			var sum int32
			for d, count := range start {
				start[d], sum = sum, sum+count
			}
			for _, k := range keys {
				d := k >> shift % digits
				spare[start[d]] = k
				start[d]++
			}
			keys, spare = spare, keys
		}
	}
	order := make([]int32, len(keys))
	for i, k := range keys {
		order[i] = int32(uint32(k))
	}
	return order
}
