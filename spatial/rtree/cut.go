package rtree

import (
	"cmp"
	"math/bits"
	"slices"

	"plumbline/spatial"
)

const (
	maxBuckets = 2048
	maxSample  = 32
)

// cut is a way to order items and divide them into slabs.
type cut[T spatial.Float] struct {
	axis   int
	lo, hi T // where most keys lie
	slabs  int
}

func (it *item[T, V]) key(axis int) T { return T(it.box.Min[axis]/2) + T(it.box.Max[axis]/2) }

// chooseCut picks, from a sample, the axis along which the items are most spread out.
func chooseCut[T spatial.Float, V spatial.Vec[T]](items []item[T, V], children int) cut[T] {
	var best cut[T]
	var v V
	var second T
	stride := len(items)/maxSample | 1
	for a := range len(v) {
		c := cut[T]{axis: a, lo: items[0].key(a), hi: items[0].key(a)}
		for i := stride; i < len(items); i += stride {
			k := items[i].key(a)
			c.lo, c.hi = min(c.lo, k), max(c.hi, k)
		}
		if a == 0 || c.hi-c.lo > best.hi-best.lo {
			best, c = c, best
		}
		second = max(second, c.hi-c.lo)
	}
	best.slabs = 2
	if children > 8 || children > 2 && best.hi-best.lo > 2*second {
		best.slabs = 4
	}
	return best
}

// distribute copies from into to, so that no key is above any in a later run of step items. One pass of a radix
// sort does nearly all of it; only the buckets that straddle the end of a run need more.
func (p *packer[T, V]) distribute(to, from []item[T, V], c cut[T], step int) {
	buckets := min(len(from), maxBuckets)
	starts := p.starts[:buckets+1]
	clear(starts)
	last := T(buckets - 1)
	scale := last / (c.hi - c.lo)
	for i := range from {
		starts[bucket(from[i].key(c.axis), c.lo, scale, last)+1]++
	}
	for b := range buckets {
		starts[b+1] += starts[b]
	}
	for i := range from {
		at := &starts[bucket(from[i].key(c.axis), c.lo, scale, last)]
		to[*at] = from[i]
		*at++
	}
	ends, begin := starts[:buckets], 0
	for at := step; at < len(to); at += step {
		b, _ := slices.BinarySearch(ends, int32(at))
		if b > 0 {
			begin = max(begin, int(ends[b-1]))
		}
		divide(to[begin:ends[b]], at-begin, c.axis)
		begin = at
	}
}

func bucket[T spatial.Float](key, lo, scale, last T) int {
	b := (key - lo) * scale
	if b > last {
		return int(last)
	}
	if b > 0 {
		return int(b)
	}
	return 0
}

// divide moves the k items with the lowest keys to the front. It is quickselect, with a sort to fall back on
// if the pivots keep being poor.
func divide[T spatial.Float, V spatial.Vec[T]](items []item[T, V], k, axis int) {
	for tries := 2*bits.Len(uint(len(items))) + 4; 0 < k && k < len(items); tries-- {
		if tries == 0 {
			slices.SortStableFunc(items, func(a, b item[T, V]) int { return cmp.Compare(a.key(axis), b.key(axis)) })
			return
		}
		pivot := items[k].key(axis)
		i, j := 0, len(items)-1
		for i <= j {
			for items[i].key(axis) < pivot {
				i++
			}
			for items[j].key(axis) > pivot {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		if k <= j {
			items = items[:j+1]
		} else {
			items, k = items[i:], k-i
		}
	}
}
