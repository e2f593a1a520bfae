package render

import (
	"math"

	"plumbline/internal/parallel"
	"plumbline/spatial"
)

// Part is a run of a mesh's triangles that share a base colour and are hidden together.
type Part struct {
	First, Count int32
	Color        spatial.Color // multiplied by the vertex colours
	DoubleSided  bool          // drawn from behind even while back faces are culled
}

// Mesh is triangles made ready to draw. It never changes, so renderers and goroutines may share it.
type Mesh struct {
	triangles []spatial.Triangle
	colors    [][3]spatial.Color
	parts     []Part
	faces     []face // by triangle
	bounds    spatial.AABB3F
	twoSided  bool // some part is
	clustering
}

// face is what shading needs of a triangle, so that most pixels never read the triangle itself.
type face struct {
	color  pixel   // lit from the front, with the mean of the vertex colours
	group  uint32  // its part, then eight bits for the rough direction of its normal
	normal [3]int8 // of length 127; zero for a triangle that is never drawn
	blend  uint8   // if its corners differ in colour, the biased binary exponent of its size; otherwise 0
}

func (f *face) part() int { return int(f.group >> 8) }

func (f *face) unit() spatial.Vec3F {
	const k = 1.0 / 127
	return spatial.Vec3F{float32(f.normal[0]) * k, float32(f.normal[1]) * k, float32(f.normal[2]) * k}
}

// NewMesh prepares triangles for drawing. It keeps all three slices, which must not change afterwards.
//
// Colors is nil or has an entry for each triangle. Nil parts means one white part; otherwise parts must not overlap,
// and a triangle in none is never drawn. Nor is one that has no area or is not finite.
func NewMesh(triangles []spatial.Triangle, colors [][3]spatial.Color, parts []Part) *Mesh {
	triangles = triangles[:min(len(triangles), maxTriangles)]
	if parts == nil {
		parts = []Part{{Count: int32(len(triangles)), Color: spatial.White}}
	}
	if len(colors) < len(triangles) {
		colors = nil
	}
	m := &Mesh{triangles: triangles, colors: colors, parts: parts, faces: make([]face, len(triangles))}
	for i, p := range parts {
		m.twoSided = m.twoSided || p.DoubleSided
		for t := max(int(p.First), 0); t < min(int(p.First)+int(p.Count), len(triangles)); t++ {
			m.faces[t] = face{group: uint32(i) << 8, blend: 1}
		}
	}
	boxes := make([]spatial.AABB3F, chunks(len(triangles)))
	eachChunk(len(triangles), func(first, end int) {
		box := spatial.NoBounds()
		for t := first; t < end; t++ {
			if inPart := m.faces[t].blend != 0; inPart && m.describe(t) {
				box = box.Union(triangles[t].Bounds())
			}
		}
		boxes[first/chunk] = box
	})
	m.bounds = spatial.NoBounds()
	for _, box := range boxes {
		m.bounds = m.bounds.Union(box)
	}
	m.buildClusters()
	return m
}

// Bounds returns the box round the triangles that can be drawn.
func (m *Mesh) Bounds() spatial.AABB3F { return m.bounds }

// describe completes the face of triangle t, and reports whether it can be drawn.
func (m *Mesh) describe(t int) bool {
	f, tri := &m.faces[t], &m.triangles[t]
	f.blend = 0
	n := tri.Normal().Unit()
	if !n.Finite() || n == (spatial.Vec3D{}) {
		return false
	}
	direction := 0
	for i, v := range n {
		f.normal[i] = int8(int(v*127+127.5) - 127)
		direction = direction*5 + int(v*2+2.5)
	}
	f.group |= uint32(direction)
	if m.colors != nil {
		if c := &m.colors[t]; c[0] != c[1] || c[0] != c[2] {
			f.blend = uint8(max(1, exponent(longestSide(tri.Bounds()))))
		}
	}
	f.color = m.flatColor(t, f.unit())
	return true
}

func longestSide(b spatial.AABB3F) float32 {
	return max(b.Max[0]-b.Min[0], b.Max[1]-b.Min[1], b.Max[2]-b.Min[2])
}

// exponent returns 127 + floor(log2(v)).
func exponent(v float32) int { return int(math.Float32bits(v) >> 23 & 0xff) }

const chunk = 8192

func chunks(n int) int { return (n + chunk - 1) / chunk }

func eachChunk(n int, do func(first, end int)) {
	parallel.For(chunks(n), func(_, job int) { do(job*chunk, min(n, (job+1)*chunk)) })
}
