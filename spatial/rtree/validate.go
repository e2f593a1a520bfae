package rtree

import "fmt"

// Validate returns an error that names the first broken invariant, or nil.
func (t *Tree[T, V]) Validate() error {
	if len(t.nodes) == 0 {
		return nil
	}
	seen := make(map[int32]struct{}, t.Len())
	return t.validate(t.root, -1, t.nodes[t.root].height, seen)
}

func (t *Tree[T, V]) validate(id, parent int32, height uint8, seen map[int32]struct{}) error {
	n := &t.nodes[id]
	switch {
	case n.count == 0 || n.count > Width:
		return fmt.Errorf("rtree: node %d has %d entries", id, n.count)
	case n.parent != parent:
		return fmt.Errorf("rtree: node %d names %d as its parent, not %d", id, n.parent, parent)
	case n.height != height:
		return fmt.Errorf("rtree: node %d has height %d, not %d", id, n.height, height)
	}
	items, union, common := int32(0), uint32(0), All
	for e := range t.Entries(id) {
		if !finite[T](e.Bounds.Min) || !finite[T](e.Bounds.Max) || e.Bounds.Empty() {
			return fmt.Errorf("rtree: entry %d of node %d has the bounds %v", e.ID, id, e.Bounds)
		}
		union |= e.Categories
		if height == 0 {
			if _, twice := seen[e.ID]; twice {
				return fmt.Errorf("rtree: item %d is in the tree twice", e.ID)
			}
			seen[e.ID] = struct{}{}
			items, common = items+1, common&e.Categories
			continue
		}
		if err := t.validate(e.ID, id, height-1, seen); err != nil {
			return err
		}
		child := &t.nodes[e.ID]
		if !e.Bounds.Contains(t.bounds(e.ID)) || e.Categories != child.union {
			return fmt.Errorf("rtree: node %d's entry does not cover its child %d", id, e.ID)
		}
		items, common = items+child.items, common&child.common
	}
	if items != n.items || union != n.union || common != n.common {
		return fmt.Errorf("rtree: node %d's item count or categories are not those of its entries", id)
	}
	return nil
}
