package rtree

import (
	"math/bits"

	"plumbline/spatial"
)

// A dynamic tree's leaves and true bounds are scattered in memory, and waiting for them is most of a query's time.
// So a search asks for each a step before it needs it.

func (t *Tree[T, V]) fetchLeaves(parent *node, wanted slots) {
	for ; wanted != 0; wanted &= wanted - 1 {
		id := parent.ref[bits.TrailingZeros32(wanted)%Width]
		prefetchNode(&t.nodes[id], t.rowsOf(id))
	}
}

// postpone leaves a leaf's candidates for later, and settles those of the leaf before.
func (t *Tree[T, V]) postpone(s *search[T, V], leaf int32, candidates slots) {
	for n, rest := &t.nodes[leaf], candidates; rest != 0; rest &= rest - 1 {
		prefetchBox(&t.exact[n.ref[bits.TrailingZeros32(rest)%Width]])
	}
	if n := &t.nodes[s.leaf]; s.candidates != 0 && !s.full {
		s.emit(n, t.refine(s, n, s.candidates))
	}
	s.leaf, s.candidates = leaf, candidates
}

// refine returns those of a dynamic leaf's slots whose true bounds are in the region.
func (t *Tree[T, V]) refine(s *search[T, V], leaf *node, candidates slots) (found slots) {
	switch s.shape {
	case spatial.TreeBox:
		for l := &s.box; candidates != 0; candidates &= candidates - 1 {
			i := bits.TrailingZeros32(candidates) % Width
			b := &t.exact[leaf.ref[i]]
			z := len(b.Min) - 1
			found |= bit(b.Min[0] <= l[0]) & bit(b.Max[0] >= l[1]) & bit(b.Min[1] <= l[2]) & bit(b.Max[1] >= l[3]) &
				bit(b.Min[z] <= l[2*z]) & bit(b.Max[z] >= l[2*z+1]) << i
		}
	case spatial.TreeSphere:
		var spare [6]row[T]
		var squares row[float64]
		found = candidates & gaps(t.exactRows(leaf, candidates, &spare), &s.center, s.square, &squares)
	default:
		var spare [6]row[T]
		rows := t.exactRows(leaf, candidates, &spare)
		found = candidates
		for p := range s.frustum {
			found &= above(rows, &s.frustum[p], 0)
		}
	}
	return found
}

// exactRows lays out the true bounds of some of a dynamic leaf's items as rows.
func (t *Tree[T, V]) exactRows(leaf *node, wanted slots, spare *[6]row[T]) []row[T] {
	for ; wanted != 0; wanted &= wanted - 1 {
		i := bits.TrailingZeros32(wanted) % Width
		put(spare[:], i, &t.exact[leaf.ref[i]])
	}
	var v V
	return spare[:2*len(v)]
}
