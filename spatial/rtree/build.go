package rtree

import (
	"fmt"
	"math"

	"plumbline/spatial"
)

// Build bulk-loads a static tree. An item's id is its index in boxes. Categories is nil, which puts every item in
// [All], or has a mask for each box; an item whose mask is zero could match no query, and is left out.
// Neither slice is kept. It is the work of the path [spatial.TreeBulkLoad].
func Build[T spatial.Float, V spatial.Vec[T]](boxes []spatial.Box[T, V], categories []uint32) (*Tree[T, V], error) {
	if categories != nil && len(categories) != len(boxes) {
		return nil, fmt.Errorf("rtree: %d boxes but %d categories; give one for each box, or nil", len(boxes), len(categories))
	}
	if len(boxes) > math.MaxInt32 {
		return nil, fmt.Errorf("rtree: %d boxes are too many for 32-bit ids; use several trees", len(boxes))
	}
	items := make([]item[T, V], 0, len(boxes))
	for i := range boxes {
		if categories != nil && categories[i] == 0 {
			continue
		}
		b := &boxes[i]
		if !finite[T](b.Min) || !finite[T](b.Max) {
			return nil, fmt.Errorf("rtree: box %d, %v to %v: %w", i, b.Min, b.Max, spatial.ErrNotFinite)
		}
		if b.Empty() {
			return nil, fmt.Errorf("rtree: box %d, %v to %v: Min is above Max; swap them", i, b.Min, b.Max)
		}
		items = append(items, item[T, V]{*b, int32(i)})
	}
	t := new(Tree[T, V])
	if len(items) == 0 {
		return t, nil
	}
	height, nodes := uint8(0), 1
	for n := len(items); n > Width; height++ {
		n = (n + Width - 1) / Width
		nodes += n
	}
	var v V
	t.nodes, t.rows = make([]node, 0, nodes), make([]row[T], 0, nodes*2*len(v))
	p := packer[T, V]{tree: t, categories: categories, buckets: make([]uint16, len(items))}
	t.root = p.pack(items, make([]item[T, V], len(items)), height)
	return t, nil
}

type item[T spatial.Float, V spatial.Vec[T]] struct {
	box spatial.Box[T, V]
	id  int32
}

// packer builds from the top down: it tiles a node's items into runs that each fill one child, so that siblings'
// centres never interleave and every node but the last at its depth is full.
type packer[T spatial.Float, V spatial.Vec[T]] struct {
	tree       *Tree[T, V]
	categories []uint32
	buckets    []uint16 // scratch for distribute: one for each item
	counts     [maxBuckets]int32
}

// pack makes a node of the items. Spare is as long as items, and both are overwritten.
func (p *packer[T, V]) pack(items, spare []item[T, V], height uint8) int32 {
	id := p.tree.newNode(height)
	if height > 0 {
		p.tile(id, items, spare, height-1)
		return id
	}
	for i := range items {
		it, mask := &items[i], All
		if p.categories != nil {
			mask = p.categories[it.id]
		}
		p.tree.put(id, it.id, &it.box, mask)
	}
	return id
}

// tile cuts the items into slabs, and those again, until each is one child of the given height.
func (p *packer[T, V]) tile(parent int32, items, spare []item[T, V], height uint8) {
	full := Width
	for range height {
		full *= Width
	}
	if len(items) <= full {
		child := p.pack(items, spare, height)
		bounds := p.tree.bounds(child)
		p.tree.put(parent, child, &bounds, p.tree.nodes[child].union)
		return
	}
	children := (len(items) + full - 1) / full
	c := chooseCut(items, children)
	step := (children + c.slabs - 1) / c.slabs * full
	p.distribute(spare, items, c, step)
	for at := 0; at < len(items); at += step {
		end := min(at+step, len(items))
		p.tile(parent, spare[at:end], items[:end-at], height)
	}
}
