package render

import (
	"math"

	"plumbline/spatial"
)

// DefaultFOV is the vertical field of view of a camera that names none, in radians.
const DefaultFOV = 50 * math.Pi / 180

// Camera is a point of view. Its methods return a moved copy. Angles are in radians.
type Camera struct {
	Eye      spatial.Vec3D
	Yaw      float64 // 0 looks along -Z; more turns left
	Pitch    float64 // 0 is level; -Pi/2 looks straight down
	Distance float64 // from the eye to the target, which is the pivot of an orbit
	FOV      float64 // vertical; 0 means DefaultFOV
	Near     float64 // nothing closer is drawn; 0 means Distance/1000. Depth precision does not depend on it.
	Ortho    bool    // parallel rays, at the scale that perspective has at the target; sees behind the eye too
}

// LookAt returns a perspective camera at eye whose target is target.
func LookAt(eye, target spatial.Vec3D) Camera {
	d := target.Sub(eye)
	c := Camera{Eye: eye, Distance: d.Len(), Pitch: math.Atan2(d[1], math.Hypot(d[0], d[2]))}
	if d[0] != 0 || d[2] != 0 {
		c.Yaw = math.Atan2(-d[0], -d[2])
	}
	return c
}

// Basis returns the unit directions of the picture's right, its top, and the line of sight.
func (c Camera) Basis() (right, up, forward spatial.Vec3D) {
	sy, cy := math.Sincos(c.Yaw)
	sp, cp := math.Sincos(c.Pitch)
	return spatial.Vec3D{cy, 0, -sy}, spatial.Vec3D{sy * sp, cp, cy * sp}, spatial.Vec3D{-sy * cp, sp, -cy * cp}
}

// Target returns the point that the camera looks at and orbits.
func (c Camera) Target() spatial.Vec3D {
	_, _, forward := c.Basis()
	return c.Eye.Add(forward.Scale(c.distance()))
}

// WithTarget slides the camera, without turning it, until it looks at target.
func (c Camera) WithTarget(target spatial.Vec3D) Camera {
	c.Eye = c.Eye.Add(target.Sub(c.Target()))
	return c
}

// Turn turns the camera about its eye. Pitch stops at straight up and straight down.
func (c Camera) Turn(yaw, pitch float64) Camera {
	c.Yaw = math.Remainder(c.Yaw+yaw, 2*math.Pi)
	c.Pitch = max(-math.Pi/2, min(math.Pi/2, c.Pitch+pitch))
	return c
}

// Orbit turns the camera about its target.
func (c Camera) Orbit(yaw, pitch float64) Camera { return c.Turn(yaw, pitch).WithTarget(c.Target()) }

// Pan slides the camera so that the target follows a drag of dx, dy pixels (right, down) in a picture of that height.
func (c Camera) Pan(dx, dy float64, height int) Camera {
	k := 2 * c.distance() * c.tanHalf() / float64(max(height, 1))
	right, up, _ := c.Basis()
	c.Eye = c.Eye.Add(right.Scale(-dx * k)).Add(up.Scale(dy * k))
	return c
}

// Zoom multiplies the distance to a point by factor, and keeps that point where it is in the picture.
// It stops where float32 geometry has nothing more to show.
func (c Camera) Zoom(toward spatial.Vec3D, factor float64) Camera {
	d := c.distance()
	factor = max(min(factor, max(1, 1e9/d)), min(1, max(1e-4, toward.Len()*1e-6)/d))
	c.Eye, c.Distance = toward.Lerp(c.Eye, factor), d*factor
	return c
}

// Focus moves the target along the line of sight to the depth of p. The picture stays the same.
func (c Camera) Focus(p spatial.Vec3D) Camera {
	_, _, forward := c.Basis()
	depth := p.Sub(c.Eye).Dot(forward)
	if c.Ortho {
		c.Eye = c.Eye.Add(forward.Scale(depth - c.distance()))
	} else if depth > 0 {
		c.Distance = depth
	}
	return c
}

// Fly moves the camera by[0] to its right, by[1] up the world's Y, and by[2] along its line of sight.
func (c Camera) Fly(by spatial.Vec3D) Camera {
	right, _, forward := c.Basis()
	c.Eye = c.Eye.Add(right.Scale(by[0])).Add(forward.Scale(by[2]))
	c.Eye[1] += by[1]
	return c
}

// Top returns the orthographic view straight down on the target, with +X to the right and +Z downward.
func (c Camera) Top() Camera {
	target := c.Target()
	c.Yaw, c.Pitch, c.Ortho = 0, -math.Pi/2, true
	return c.WithTarget(target)
}

func (c Camera) distance() float64 { return positiveOr(c.Distance, 1) }
func (c Camera) tanHalf() float64  { return math.Tan(min(positiveOr(c.FOV, DefaultFOV), 3) / 2) }

func positiveOr[T spatial.Float](v, fallback T) T {
	if v > 0 {
		return v
	}
	return fallback
}

// corner returns the corner of a box whose bits 0, 1 and 2 choose the high X, Y and Z.
func corner(box spatial.AABB3F, i int) spatial.Vec3F {
	ends := [2]spatial.Vec3F{box.Min, box.Max}
	return spatial.Vec3F{ends[i&1][0], ends[i>>1&1][1], ends[i>>2&1][2]}
}
