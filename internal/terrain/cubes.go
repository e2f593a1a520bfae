package terrain

// A cube's corners are numbered by their bits: 1 for +X, 2 for +Y and 4 for +Z.

// edge is an edge of a cube: its lower corner times three, plus its axis.
type edge uint8

func edgeBetween(a, b int) edge { return edge((a&b)*3 + (a^b)>>1) }

func (e edge) corner() int { return int(e) / 3 }
func (e edge) axis() int   { return int(e) % 3 }

// faceCorners lists each face's corners, anticlockwise from outside. Faces go -X, +X, -Y, +Y, -Z, +Z.
var faceCorners = [6][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}

// solidRuns calls do for each run of solid corners round a face that also has some in the air, with the edges by which
// the run is entered and left. It looks at that face alone, so two cubes always agree on the face between them.
func solidRuns(face int, solid uint8, do func(enter edge, corners []int, leave edge)) {
	corner := func(i int) int { return faceCorners[face][i&3] }
	isSolid := func(i int) bool { return solid>>corner(i)&1 != 0 }
	for start := range 4 {
		if isSolid(start+3) || !isSolid(start) {
			continue
		}
		var run []int
		end := start
		for ; isSolid(end); end++ {
			run = append(run, corner(end))
		}
		do(edgeBetween(corner(start+3), corner(start)), run, edgeBetween(corner(end+3), corner(end)))
	}
}

// surfaces holds marching cubes' polygons for each set of solid corners, anticlockwise from the air. They are the
// loops that the runs on the six faces join up into.
var surfaces = func() (table [256][][]edge) {
	for solid := range table {
		var next [24]edge
		var open [24]bool
		for face := range faceCorners {
			solidRuns(face, uint8(solid), func(enter edge, _ []int, leave edge) { next[enter], open[enter] = leave, true })
		}
		for start := range edge(len(next)) {
			var loop []edge
			for e := start; open[e]; e = next[e] {
				loop, open[e] = append(loop, e), false
			}
			if loop != nil {
				table[solid] = append(table[solid], loop)
			}
		}
	}
	return table
}()
