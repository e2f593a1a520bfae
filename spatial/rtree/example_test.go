package rtree_test

import (
	"fmt"

	"plumbline/spatial"
	"plumbline/spatial/rtree"
)

func Example() {
	const wall, pickup = 1, 2
	boxes := []spatial.AABB3F{
		{Min: spatial.Vec3F{8, 0, -5}, Max: spatial.Vec3F{9, 3, 5}},
		{Min: spatial.Vec3F{2, 0, -1}, Max: spatial.Vec3F{3, 2, 1}},
		{Min: spatial.Vec3F{0, 0, 6}, Max: spatial.Vec3F{1, 1, 7}},
	}
	tree, err := rtree.Build(boxes, []uint32{wall, pickup, pickup})
	if err != nil {
		fmt.Println(err)
		return
	}

	eye, ahead := spatial.Vec3F{0, 1, 0}, spatial.Vec3F{1, 0, 0}
	var ids [8]int32
	n, _, _ := tree.Sphere(spatial.Sphere3F{Center: eye, Radius: 4}, pickup, ids[:], nil)
	fmt.Println("pickups in reach:", ids[:n])

	hit, _ := tree.Ray(eye, ahead, 100, wall, func(id int32) (float32, bool) { return boxes[id].Ray(eye, ahead) }, nil)
	fmt.Println("wall", hit.ID, "at", hit.Distance)

	var near [2]rtree.Neighbor
	n, _ = tree.Nearest(eye, rtree.All, near[:], nil)
	fmt.Println("nearest:", near[:n])
	// Output:
	// pickups in reach: [1]
	// wall 0 at 8
	// nearest: [{1 4} {2 36}]
}
