package column

import (
	"math"

	"plumbline/spatial"
)

// highest is the room or the light query on the tuned layout, with no trace. It does what a search does, step for
// step and at the same Cost, but with its state in local variables, which measures 5 to 15% faster.
func (ix *Index) highest(x, y, z float32, sees role) (Hit, spatial.Cost) {
	floor, best, room := float32(-math.MaxFloat32), int32(-1), int32(-1)
	var cells, tests int32
	var paths spatial.Path
	for i := 0; i < len(ix.tree); {
		r := &ix.tree[i]
		if !reaches(&r.bounds, x, y, z, floor) {
			i = int(r.after)
			continue
		}
		if i++; r.room < 0 {
			continue
		}
		g := &ix.grids[r.room]
		paths |= g.binned
		cells += int32(bit(g.binned == spatial.ColumnBinned))
		n := &g.root
	descend:
		u, v := n.stepOf(x, z)
		index := v>>stepBits*n.nx + u>>stepBits
		c := n.cells[index]
		if c.count == divided {
			n = &n.finer[c.first]
			cells++
			goto descend
		}
		probe := probeKey(u, v, y, sees)
		end := c.first + c.count
		if c.count > shortRun {
			c.first += n.gates[index].above(probe, c.count)
		}
		list := n.entries[c.first:end]
		for k := 0; ; k++ {
			k = sift(list, k, probe, floor)
			if k >= len(list) {
				break
			}
			e := &list[k]
			if e.top < floor {
				paths |= spatial.ColumnEarlyExit
				break
			}
			tests++
			h, ok := Height(&ix.geo.Triangles[e.triangle], x, z)
			switch {
			case !ok || h > y || h < floor:
			case h > floor || best < 0:
				floor, best, room = h, e.triangle, r.room
				paths &^= spatial.ColumnTie
			default:
				paths |= spatial.ColumnTie
				if (e.triangle > best) == (sees == drawn) {
					best, room = e.triangle, r.room
				}
			}
		}
	}
	if best < 0 {
		floor, paths = 0, paths|spatial.ColumnMiss
	}
	return Hit{floor, best, room, best >= 0}, spatial.Cost{Cells: cells, Tests: tests, Paths: paths}
}

// sift returns the first entry from k on that admits the probe or lies below floor, or else the list's length.
func sift(list []entry, k int, probe uint64, floor float32) int {
	for uint(k) < uint(len(list)) && !list[k].admits(probe) && list[k].top >= floor {
		k++
	}
	return k
}
