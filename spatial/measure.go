package spatial

import "math"

// SquaredDistance returns the square of the distance from p to the nearest point of the box, computed in float64.
func (b Box[T, V]) SquaredDistance(p V) (square float64) {
	for i := range len(p) {
		gap := max(float64(b.Min[i])-float64(p[i]), float64(p[i])-float64(b.Max[i]), 0)
		square += float64(gap * gap)
	}
	return square
}

// Finite reports whether no plane has a NaN or infinite number.
func (f *Frustum) Finite() bool {
	for _, p := range f {
		if !p.Normal.Finite() || p.Offset*0 != 0 {
			return false
		}
	}
	return true
}

// Touches reports whether some of b is inside each plane. As in any culling test, a box just off a corner of the
// frustum can pass.
func (f *Frustum) Touches(b AABB3F) bool {
	for _, p := range f {
		corner := b.Min
		for i, n := range p.Normal {
			if n >= 0 {
				corner[i] = b.Max[i]
			}
		}
		if !(p.Normal.D().Dot(corner.D()) >= -float64(p.Offset)) {
			return false
		}
	}
	return true
}

// Closest returns the point of the triangle that is nearest to p.
func (t *Triangle) Closest(p Vec3F) Vec3D {
	at, normal := p.D(), t.Normal()
	over := normal != Vec3D{}
	var best Vec3D
	least := math.Inf(1)
	for i := range t {
		a := t[i].D()
		edge, to := t[(i+1)%3].D().Sub(a), at.Sub(a)
		over = over && edge.Cross(to).Dot(normal) >= 0
		if along := to.Dot(edge); along > 0 {
			a = a.Add(edge.Scale(min(along/edge.Dot(edge), 1)))
		}
		if gap := at.Sub(a); gap.Dot(gap) < least {
			best, least = a, gap.Dot(gap)
		}
	}
	if over {
		return at.Sub(normal.Scale(at.Sub(t[0].D()).Dot(normal) / normal.Dot(normal)))
	}
	return best
}
