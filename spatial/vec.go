package spatial

import "math"

// Vec is a point in two or three dimensions, for code that serves both.
type Vec[T Float] interface{ ~[2]T | ~[3]T }

// Vec2 is a point on the ground plane: X, then Z.
type Vec2[T Float] [2]T

// Vec3 is a point or a direction: X, Y, Z.
type Vec3[T Float] [3]T

type (
	// Vec2F is a 2D vector of float32.
	Vec2F = Vec2[float32]
	// Vec2D is a 2D vector of float64.
	Vec2D = Vec2[float64]
	// Vec3F is a 3D vector of float32.
	Vec3F = Vec3[float32]
	// Vec3D is a 3D vector of float64.
	Vec3D = Vec3[float64]
)

// Add returns a+b.
func (a Vec3[T]) Add(b Vec3[T]) Vec3[T] { return Vec3[T]{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a-b.
func (a Vec3[T]) Sub(b Vec3[T]) Vec3[T] { return Vec3[T]{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Scale returns a times s.
func (a Vec3[T]) Scale(s T) Vec3[T] { return Vec3[T]{T(a[0] * s), T(a[1] * s), T(a[2] * s)} }

// Dot returns the dot product.
func (a Vec3[T]) Dot(b Vec3[T]) T { return T(a[0]*b[0]) + T(a[1]*b[1]) + T(a[2]*b[2]) }

// Cross returns the cross product.
func (a Vec3[T]) Cross(b Vec3[T]) Vec3[T] {
	return Vec3[T]{T(a[1]*b[2]) - T(a[2]*b[1]), T(a[2]*b[0]) - T(a[0]*b[2]), T(a[0]*b[1]) - T(a[1]*b[0])}
}

// Len returns the length.
func (a Vec3[T]) Len() T {
	d := a.D()
	return T(math.Sqrt(d.Dot(d)))
}

// Unit returns a at length one. The zero vector stays zero.
func (a Vec3[T]) Unit() Vec3[T] {
	n := a.Len()
	if n == 0 {
		return a
	}
	return Vec3[T]{a[0] / n, a[1] / n, a[2] / n}
}

// Lerp returns the point a fraction t of the way from a to b.
func (a Vec3[T]) Lerp(b Vec3[T], t T) Vec3[T] { return a.Add(b.Sub(a).Scale(t)) }

// XZ drops the height.
func (a Vec3[T]) XZ() Vec2[T] { return Vec2[T]{a[0], a[2]} }

// F rounds to float32.
func (a Vec3[T]) F() Vec3F { return Vec3F{float32(a[0]), float32(a[1]), float32(a[2])} }

// D widens to float64.
func (a Vec3[T]) D() Vec3D { return Vec3D{float64(a[0]), float64(a[1]), float64(a[2])} }

// Finite reports whether no coordinate is NaN or infinite.
func (a Vec3[T]) Finite() bool { return a[0]*0+a[1]*0+a[2]*0 == 0 }

// Finite reports whether no coordinate is NaN or infinite.
func (a Vec2[T]) Finite() bool { return a[0]*0+a[1]*0 == 0 }
