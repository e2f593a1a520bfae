package spatial

import "math"

// Box is an axis-aligned box. Its faces belong to it.
type Box[T Float, V Vec[T]] struct{ Min, Max V }

// Sphere is a ball, or a disc in two dimensions. Its surface belongs to it.
type Sphere[T Float, V Vec[T]] struct {
	Center V
	Radius T
}

type (
	// AABB2F is a 2D box of float32.
	AABB2F = Box[float32, Vec2F]
	// AABB2D is a 2D box of float64.
	AABB2D = Box[float64, Vec2D]
	// AABB3F is a 3D box of float32.
	AABB3F = Box[float32, Vec3F]
	// AABB3D is a 3D box of float64.
	AABB3D = Box[float64, Vec3D]
	// Sphere2F is a 2D circle of float32.
	Sphere2F = Sphere[float32, Vec2F]
	// Sphere2D is a 2D circle of float64.
	Sphere2D = Sphere[float64, Vec2D]
	// Sphere3F is a 3D sphere of float32.
	Sphere3F = Sphere[float32, Vec3F]
	// Sphere3D is a 3D sphere of float64.
	Sphere3D = Sphere[float64, Vec3D]
)

// NoBounds returns the box that holds nothing, from which [Box.Extend] and [Box.Union] can start.
func NoBounds() AABB3F {
	inf := float32(math.Inf(1))
	return AABB3F{Vec3F{inf, inf, inf}, Vec3F{-inf, -inf, -inf}}
}

// Empty reports whether the box holds no point.
func (b Box[T, V]) Empty() bool {
	for i := range len(b.Min) {
		if !(b.Min[i] <= b.Max[i]) {
			return true
		}
	}
	return false
}

// Extend returns the smallest box that holds b and p.
func (b Box[T, V]) Extend(p V) Box[T, V] { return b.Union(Box[T, V]{p, p}) }

// Union returns the smallest box that holds b and c.
func (b Box[T, V]) Union(c Box[T, V]) Box[T, V] {
	for i := range len(b.Min) {
		if c.Min[i] < b.Min[i] {
			b.Min[i] = c.Min[i]
		}
		if c.Max[i] > b.Max[i] {
			b.Max[i] = c.Max[i]
		}
	}
	return b
}

// Grow returns b with every face moved outward by d.
func (b Box[T, V]) Grow(d T) Box[T, V] {
	for i := range len(b.Min) {
		b.Min[i] -= d
		b.Max[i] += d
	}
	return b
}

// Touches reports whether b and c share a point.
func (b Box[T, V]) Touches(c Box[T, V]) bool {
	for i := range len(b.Min) {
		if !(b.Min[i] <= c.Max[i] && c.Min[i] <= b.Max[i]) {
			return false
		}
	}
	return true
}

// Contains reports whether all of c lies in b.
func (b Box[T, V]) Contains(c Box[T, V]) bool {
	for i := range len(b.Min) {
		if !(b.Min[i] <= c.Min[i] && c.Max[i] <= b.Max[i]) {
			return false
		}
	}
	return true
}

// Center returns the middle of the box.
func (b Box[T, V]) Center() V {
	var c V
	for i := range len(c) {
		c[i] = T(b.Min[i]/2) + T(b.Max[i]/2)
	}
	return c
}

// Size returns the length of each side.
func (b Box[T, V]) Size() V {
	var s V
	for i := range len(s) {
		s[i] = b.Max[i] - b.Min[i]
	}
	return s
}

// Triangle is three corners, counter-clockwise when seen from the front.
type Triangle [3]Vec3F

// Bounds returns the box round the corners.
func (t *Triangle) Bounds() AABB3F {
	return AABB3F{
		Vec3F{min(t[0][0], t[1][0], t[2][0]), min(t[0][1], t[1][1], t[2][1]), min(t[0][2], t[1][2], t[2][2])},
		Vec3F{max(t[0][0], t[1][0], t[2][0]), max(t[0][1], t[1][1], t[2][1]), max(t[0][2], t[1][2], t[2][2])},
	}
}

// Normal points out of the front, and its length is twice the area.
func (t *Triangle) Normal() Vec3D {
	a := t[0].D()
	return t[1].D().Sub(a).Cross(t[2].D().Sub(a))
}

// Center returns the mean of the corners.
func (t *Triangle) Center() Vec3F { return t[0].D().Add(t[1].D()).Add(t[2].D()).Scale(1.0 / 3).F() }

// Plane is the half-space of the points p with Normal·p + Offset >= 0.
type Plane struct {
	Normal Vec3F
	Offset float32
}

// Frustum is the space inside six planes.
type Frustum [6]Plane
