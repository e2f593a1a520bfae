package hashgrid_test

import (
	"fmt"
	"log"
	"slices"

	"plumbline/spatial"
	"plumbline/spatial/hashgrid"
)

func Example() {
	grid, err := hashgrid.New(hashgrid.Options{CellSize: 4, Buckets: 1024, Limit: 100})
	if err != nil {
		log.Fatal(err)
	}
	for id, at := range []spatial.Vec2F{{0, 0}, {-3, 4}, {1, 1}, {40, 2}} {
		if _, err := grid.Insert(int32(id), at, hashgrid.All); err != nil {
			log.Fatal(err)
		}
	}

	var ids [8]int32
	others := hashgrid.Filter{Mask: hashgrid.All, Ignore: []int32{0}}
	n, full, cost := grid.Circle(spatial.Sphere2F{Radius: 5}, others, ids[:], nil)
	slices.Sort(ids[:n])
	fmt.Println(ids[:n], full, cost.Tests)
	// Output: [1 2] false 3
}
