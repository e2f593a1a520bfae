package spire

import (
	"math"
	"slices"
)

var origin vec

func up(y float64) vec { return vec{0, y, 0} }

// polar returns the point at a radius, angle and height from a centre.
func polar(centre vec, radius, angle, y float64) vec {
	sin, cos := math.Sincos(2 * math.Pi * angle)
	return centre.Add(vec{radius * cos, y, radius * sin})
}

func fraction(i, n int) float64 { return float64(i) / float64(n) }

// arc returns the corners first to last of a regular polygon of n sides.
func arc(centre vec, radius float64, n, first, last int) []vec {
	var points []vec
	for i := first; i <= last; i++ {
		points = append(points, polar(centre, radius, fraction(i, n), 0))
	}
	return points
}

// skin joins each cross-section to the next, facing away from the solid that they enclose, and closes the
// ends if asked. A last section that repeats the first makes a ring.
func (s surface) skin(sections [][]vec, capped bool) {
	var faces [][3]vec
	for i := 1; i < len(sections); i++ {
		a, b := sections[i-1], sections[i]
		for j := range a {
			k := (j + 1) % len(a)
			faces = append(faces, [3]vec{a[j], a[k], b[k]}, [3]vec{a[j], b[k], b[j]})
		}
	}
	sides := len(faces)
	first, last := sections[0], sections[len(sections)-1]
	for j := 2; j < len(first); j++ {
		faces = append(faces, [3]vec{first[0], first[j], first[j-1]}, [3]vec{last[0], last[j-1], last[j]})
	}
	volume := 0.0
	for _, f := range faces {
		volume += f[0].Dot(f[1].Cross(f[2]))
	}
	if !capped || snap(first[0]) == snap(last[0]) {
		faces = faces[:sides]
	}
	for _, f := range faces {
		if volume < 0 {
			slices.Reverse(f[:])
		}
		s.triangle(f[0], f[1], f[2])
	}
}

// loft makes a closed solid through convex cross-sections.
func (s surface) loft(sections ...[]vec) { s.skin(sections, true) }

// profile is an outline as pairs of a horizontal distance and a height.
type profile [][2]float64

func (p profile) turned(centre vec, sides int, phase float64) [][]vec {
	sections := make([][]vec, len(p))
	for i, q := range p {
		for j := range sides {
			sections[i] = append(sections[i], polar(centre, q[0], phase+fraction(j, sides), q[1]))
		}
	}
	return sections
}

// lathe makes a closed solid by turning a profile about the vertical through centre.
func (s surface) lathe(centre vec, sides int, p profile) { s.skin(p.turned(centre, sides, 0), true) }

// square is a lathe of four sides, one of which faces the given angle. The profile's distances are to corners.
func (s surface) square(centre vec, angle float64, p profile) {
	s.skin(p.turned(centre, 4, angle+0.125), true)
}

// sweep carries a convex profile along a path, with mitred corners. A path that ends at its start is a ring.
func (s surface) sweep(path []vec, p profile) {
	last := len(path) - 1
	ring := snap(path[0]) == snap(path[last])
	across := func(i int) vec {
		if ring {
			i = (i + last) % last
		}
		i = min(max(i, 0), last-1)
		d := path[i+1].Sub(path[i])
		return vec{d[2], 0, -d[0]}.Unit()
	}
	sections := make([][]vec, len(path))
	for i, at := range path {
		a, b := across(i-1), across(i)
		mitre := a.Add(b).Scale(1 / (1 + a.Dot(b)))
		for _, q := range p {
			sections[i] = append(sections[i], at.Add(mitre.Scale(q[0])).Add(up(q[1])))
		}
	}
	s.loft(sections...)
}

// plank is the profile of a rectangle centred on its path.
func plank(width, bottom, top float64) profile {
	return profile{{-width / 2, bottom}, {width / 2, bottom}, {width / 2, top}, {-width / 2, top}}
}

// radial returns an upright rectangle in the plane of one angle.
func radial(centre vec, angle, inner, outer, bottom, top float64) []vec {
	return []vec{
		polar(centre, inner, angle, bottom), polar(centre, outer, angle, bottom),
		polar(centre, outer, angle, top), polar(centre, inner, angle, top),
	}
}

// circle is one of the concentric polygons that divide a floor.
type circle struct {
	radius float64
	sides  int
}

// pave covers the floor between two circles, the outer with a whole multiple of the inner's sides. Each of the
// inner's sides is a cell, and pick chooses its surface.
func pave(centre vec, inner, outer circle, pick func(cell int) surface) {
	for i := range inner.sides {
		pick(i).cell(centre, inner, outer, i)
	}
}

func (s surface) cell(centre vec, inner, outer circle, i int) {
	n := outer.sides / inner.sides
	in, out := arc(centre, inner.radius, inner.sides, i, i+1), arc(centre, outer.radius, outer.sides, i*n, i*n+n)
	s.triangle(in[0], in[1], out[(n+1)/2])
	for j := range n {
		s.triangle(in[j/((n+1)/2)], out[j+1], out[j])
	}
}
