package cache_test

import (
	"fmt"
	"log"
	"math"

	"plumbline/spatial/cache"
)

func Example() {
	table, err := cache.New(cache.Options{})
	if err != nil {
		log.Fatal(err)
	}
	height := func(k cache.Key, value []uint64) { value[0] = math.Float64bits(k.X + k.Z) }
	key := cache.Key{Source: table.Source("hills", 0xc0ffee), X: 12, Z: 40}

	first, second := table.NewWorker(), table.NewWorker()
	for _, worker := range []*cache.Worker{first, first, second} {
		value, outcome := worker.Get(key, height)
		fmt.Println(math.Float64frombits(value[0]), outcome)
	}
	// Output:
	// 52 cache.miss
	// 52 cache.private_hit
	// 52 cache.shared_hit
}
