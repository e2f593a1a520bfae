package schema_test

import (
	"fmt"
	"log"

	"plumbline/spatial"
	"plumbline/spatial/schema"
)

// A game loop: a ship flies along a row of mines, and sets off each one that it comes near.
func Example() {
	type Body struct {
		Speed float64
		Hull  spatial.Sphere3D `spatial:"margin=2,cell=16"`
	}
	var world schema.Registry
	bodies, err := schema.Register[Body](&world, "Game.Body", schema.Revision(1))
	if err != nil {
		log.Fatal(err)
	}
	for id, speed := range []float64{4, 0, 0} { // the ship, and two mines
		_ = bodies.Set(int32(id), Body{speed, spatial.Sphere3D{Center: spatial.Vec3D{float64(10 * id)}, Radius: 1}})
	}
	var near [8]schema.Ref
	for tick := 1; tick <= 5; tick++ {
		for id, b := range bodies.All() {
			b.Hull.Center[0] += b.Speed
			if err := bodies.Set(id, b); err != nil {
				log.Fatal(err)
			}
		}
		world.Commit() // queries now see the moves
		ship, _ := bodies.Get(0)
		n, _, _ := world.Sphere(ship.Hull, schema.Any(0), near[:], nil)
		for _, mine := range near[:n] {
			fmt.Println("tick", tick, "sets off mine", mine.ID)
			bodies.Remove(mine.ID)
		}
	}
	// Output:
	// tick 2 sets off mine 1
	// tick 5 sets off mine 2
}
