package column

import (
	"cmp"
	"math"
	"slices"

	"plumbline/spatial"
)

const maxEntriesEach = 8

func (g *Grid) buildTuned(_ []spatial.Triangle, faces []face, _ crew) {
	slices.SortStableFunc(faces, func(a, b face) int { return cmp.Compare(b.top, a.top) })
	n := &g.root
	n.serves = spatial.AABB2F{Min: g.bounds.Min.XZ(), Max: g.bounds.Max.XZ()}
	n.origin, n.scale, n.nx, n.nz = n.serves.Min, 1, 1, 1
	g.binned = spatial.ColumnSmallRoom
	if size := n.serves.Size(); g.triangles >= smallRoom {
		g.binned = spatial.ColumnBinned
		if k := min(128, int32(math.Sqrt(float64(len(faces))))/2); k > 1 && size.Finite() {
			n.scale, n.nx, n.nz = float32(k*steps)/max(size[0], size[1]), k, k
		}
	}
	lists := make([][]entry, n.nx*n.nz)
	for _, f := range faces {
		u0, v0 := n.stepOf(f.box.Min[0], f.box.Min[1])
		u1, v1 := n.stepOf(f.box.Max[0], f.box.Max[1])
		for z := v0 >> stepBits; z <= v1>>stepBits; z++ {
			for x := u0 >> stepBits; x <= u1>>stepBits; x++ {
				box := max(0, u0-x*steps) | max(0, v0-z*steps)<<8 | max(0, x*steps+steps-1-u1)<<16 | max(0, z*steps+steps-1-v1)<<24
				lists[z*n.nx+x] = append(lists[z*n.nx+x], entry{uint64(f.lanes)<<32 | uint64(box), f.top, f.triangle})
			}
		}
	}
	for _, list := range lists {
		n.cells = append(n.cells, cell{int32(len(n.entries)), int32(len(list))})
		n.entries = append(n.entries, list...)
	}
	n.number(0)
}
