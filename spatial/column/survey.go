package column

import (
	"fmt"
	"math"

	"plumbline/spatial"
)

// face is what the builders need to know of a triangle.
type face struct {
	box      spatial.AABB2F
	lanes    uint32 // the upper half of its key: role and bottom
	top      float32
	area     float32 // seen from above
	triangle int32
}

// survey sets the room's bounds, and lists its triangles in ascending order. Walls cover no point, so they are
// left out unless asked for.
func (g *Grid) survey(triangles []spatial.Triangle, parts []Part, walls bool) ([]face, error) {
	faces := make([]face, 0, g.triangles)
	g.bounds = spatial.NoBounds()
	lo, hi := &g.bounds.Min, &g.bounds.Max
	for _, p := range parts {
		roles := roleLanes(p.role())
		for i := p.First; i < p.First+p.Count; i++ {
			t := &triangles[i]
			if !t[0].Finite() || !t[1].Finite() || !t[2].Finite() {
				return nil, fmt.Errorf("column: triangle %d: %w", i, spatial.ErrNotFinite)
			}
			b := t.Bounds()
			for k := range 3 {
				lo[k], hi[k] = lesser(lo[k], b.Min[k]), greater(hi[k], b.Max[k])
			}
			if !walls && upright(t) {
				continue
			}
			area := (float32((t[1][0]-t[0][0])*(t[2][2]-t[0][2])) - float32((t[1][2]-t[0][2])*(t[2][0]-t[0][0]))) / 2
			faces = append(faces, face{
				spatial.AABB2F{Min: b.Min.XZ(), Max: b.Max.XZ()},
				uint32((roles | heightLane(b.Min[1])) >> 32), b.Max[1], lesser(math.MaxFloat32, max(area, -area)), i,
			})
		}
	}
	return faces, nil
}

// lesser and greater are min and max without the care for NaN and -0 that makes those slow.
func lesser[T spatial.Float](a, b T) T {
	if b < a {
		return b
	}
	return a
}

func greater[T spatial.Float](a, b T) T {
	if b > a {
		return b
	}
	return a
}
