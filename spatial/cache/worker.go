package cache

import "plumbline/spatial"

// Worker is one goroutine's way into the cache, and its private tier. It is not safe for concurrent use.
type Worker struct {
	table *Table
	slots []uint64 // direct-mapped: the key's words, then the value's
	used  []bool
}

// NewWorker returns a new worker with an empty private tier.
func (t *Table) NewWorker() *Worker {
	n := t.opt.PrivateSlots
	if t.opt.Mode == Off {
		n = 1
	}
	return &Worker{table: t, slots: make([]uint64, n*t.stride), used: make([]bool, n)}
}

// Bytes returns the memory of the private tier.
func (w *Worker) Bytes() int64 { return int64(len(w.slots))*8 + int64(len(w.used)) }

// Get returns a key's value, which is read-only and valid until the worker's next Get. The outcome is
// [spatial.CachePrivateHit], [spatial.CacheSharedHit] or [spatial.CacheMiss]; a miss adds [spatial.CacheEviction] when
// it replaced a value in the last tier that is in use.
//
// On a miss, compute fills in the value, which starts at zero. It must depend on the key alone. It runs under
// the set's lock, so it must not call Get on any worker of the same table.
func (w *Worker) Get(k Key, compute func(k Key, value []uint64)) (value []uint64, outcome spatial.Path) {
	t, p := w.table, k.pack()
	i := int(p.hash()>>28) & (len(w.used) - 1)
	end := (i + 1) * t.stride
	slot := w.slots[end-t.stride : end : end]
	value = slot[keyWords:]
	held := w.used[i]
	if (slot[2]^p.domain)|(slot[1]^p.z)|(slot[0]^p.x) == 0 && held {
		return value, spatial.CachePrivateHit
	}
	w.used[i] = false // so that a panic in compute leaves no half-written value
	switch {
	case t.opt.Mode != Shared:
		clear(value)
		compute(k, value)
		outcome = miss(held)
	case t.Load(k, value):
		outcome = spatial.CacheSharedHit
	default:
		outcome = t.fill(k, value, compute)
	}
	slot[0], slot[1], slot[2] = p.x, p.z, p.domain
	w.used[i] = t.opt.Mode != Off
	return value, outcome
}

// fill serves a key that a lock-free look did not find.
func (t *Table) fill(k Key, value []uint64, compute func(Key, []uint64)) spatial.Path {
	p := k.pack()
	set := int(p.hash()) & (len(t.heads) - 1)
	t.locks[set].Lock()
	defer t.locks[set].Unlock()
	if t.Load(k, value) {
		return spatial.CacheSharedHit
	}
	clear(value)
	compute(k, value)
	return miss(t.publish(set, p, value))
}

func miss(evicted bool) spatial.Path {
	if evicted {
		return spatial.CacheMiss | spatial.CacheEviction
	}
	return spatial.CacheMiss
}
