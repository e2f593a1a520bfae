package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/maypok86/otter/v2"
	"github.com/puzpuzpuz/xsync/v4"

	"plumbline/spatial/cache"
)

// The table has the terrain's size, and is offered a lattice of half as many columns.
const (
	cacheSlots   = 1 << 19
	latticeSide  = 512
	cacheLookups = 1 << 19 // by each thread
)

func latticeKey(i uint32) cache.Key {
	return cache.Key{Source: 1, X: float64(i % latticeSide), Z: float64(i / latticeSide)}
}

// wordKey is the same key as plain words, which Go hashes much faster than floats.
type wordKey [3]uint64

func words(k cache.Key) wordKey {
	return wordKey{math.Float64bits(k.X), math.Float64bits(k.Z), uint64(k.Source)<<32 | uint64(k.Sub)}
}

func cacheJob(h *harness) error {
	table := must(cache.New(cache.Options{Slots: cacheSlots}))
	worker := table.NewWorker()
	for i := range uint32(latticeSide * latticeSide) {
		worker.Get(latticeKey(i), func(_ cache.Key, value []uint64) { value[0] = uint64(i) })
	}
	// A full set evicts, and the job is about hits: every side holds the keys that the table kept.
	var held []uint32
	shared := xsync.NewMap[wordKey, uint64](xsync.WithPresize(cacheSlots))
	bounded := otter.Must(&otter.Options[wordKey, uint64]{MaximumSize: cacheSlots, InitialCapacity: cacheSlots})
	unbounded := otter.Must(&otter.Options[wordKey, uint64]{InitialCapacity: cacheSlots})
	for i := range uint32(latticeSide * latticeSide) {
		if _, way := table.Locate(latticeKey(i)); way >= 0 {
			held = append(held, i)
			shared.Store(words(latticeKey(i)), uint64(i))
			bounded.Set(words(latticeKey(i)), uint64(i))
			unbounded.Set(words(latticeKey(i)), uint64(i))
		}
	}

	// Each side adds up the values of a batch of keys.
	fromTable := func(keys []uint32) (sum uint64) {
		var value [1]uint64
		for _, i := range keys {
			if table.Load(latticeKey(i), value[:]) {
				sum += value[0]
			}
		}
		return sum
	}
	fromXsync := func(keys []uint32) (sum uint64) {
		for _, i := range keys {
			value, _ := shared.Load(words(latticeKey(i)))
			sum += value
		}
		return sum
	}
	fromOtter := func(c *otter.Cache[wordKey, uint64]) func([]uint32) uint64 {
		return func(keys []uint32) (sum uint64) {
			for _, i := range keys {
				value, _ := c.GetIfPresent(words(latticeKey(i)))
				sum += value
			}
			return sum
		}
	}

	rng := rand.New(rand.NewPCG(1, 2))
	var batches [][]uint32
	for _, threads := range []string{"1 thread", "2 threads"} {
		keys := make([]uint32, cacheLookups)
		for i := range keys {
			keys[i] = held[rng.IntN(len(held))]
		}
		batches = append(batches, keys)
		err := h.race(contest{
			name: fmt.Sprintf("%s, %d B a slot", threads, table.Bytes()/cacheSlots), per: len(batches) * cacheLookups, warm: true,
			ours: lookups("", "", batches, fromTable),
			peers: []*runner{
				lookups("xsync", "Map", batches, fromXsync),
				lookups("otter", "bounded", batches, fromOtter(bounded)),
				lookups("otter", "unbounded", batches, fromOtter(unbounded)),
			},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// lookups runs the batches at once, a goroutine to each.
func lookups(peer, config string, batches [][]uint32, sum func([]uint32) uint64) *runner {
	sums := make([]float64, len(batches))
	return &runner{
		peer: peer, config: config, answers: func() []float64 { return sums },
		run: timed(func() {
			var all sync.WaitGroup
			for i, keys := range batches {
				all.Go(func() { sums[i] = float64(sum(keys)) })
			}
			all.Wait()
		}),
	}
}
