package render

import (
	"math/bits"
	"slices"

	"plumbline/internal/parallel"
	"plumbline/spatial"
	"plumbline/spatial/rtree"
)

const clusterSize = 128

// clustering groups a mesh's triangles by place and size, so that a floor slab never shares a cluster with the
// small props on it.
type clustering struct {
	clusters []cluster
	order    []int32 // triangle numbers, cluster by cluster
	standIns []standIn
	tree     *rtree.Tree[float32, spatial.Vec3F] // over the clusters
}

type cluster struct {
	bounds        spatial.AABB3F
	first, coarse int32 // its start in order, and in standIns
	count         uint8
	coarseCount   uint8 // zero if stand-ins would save too little
}

// standIn is a triangle whose corners have moved to the nearest of 3x3x3 points that span its cluster's bounds.
// Most of a cluster's triangles collapse or coincide when they do.
type standIn struct {
	corners [3]uint8
	source  uint8 // which of the cluster's triangles it is shaded and picked as
}

func (m *Mesh) buildClusters() {
	keys := m.sortKeys()
	m.order = make([]int32, len(keys))
	m.split(keys, 0)
	m.clusters = slices.Clone(m.clusters)

	const batch = 64
	boxes := make([]spatial.AABB3F, len(m.clusters))
	coarse := make([][]standIn, (len(m.clusters)+batch-1)/batch)
	parallel.For(len(coarse), func(_, job int) {
		for i := job * batch; i < min(len(m.clusters), (job+1)*batch); i++ {
			c := &m.clusters[i]
			members := m.members(c)
			for k := range members {
				members[k] = int32(keys[int(c.first)+k] & maxTriangles)
			}
			slices.Sort(members)
			c.bounds = spatial.NoBounds()
			for _, t := range members {
				c.bounds = c.bounds.Union(m.triangles[t].Bounds())
			}
			boxes[i] = c.bounds
			coarse[job] = m.simplify(c, coarse[job])
		}
	})
	m.standIns = slices.Concat(coarse...)
	for i := 1; i < len(m.clusters); i++ {
		m.clusters[i].coarse = m.clusters[i-1].coarse + int32(m.clusters[i-1].coarseCount)
	}
	m.tree, _ = rtree.Build(boxes, nil) // it fails only on boxes that are not finite
}

func (m *Mesh) members(c *cluster) []int32 { return m.order[c.first:][:c.count] }

// sortKeys returns, for each triangle that can be drawn, its size class, its Morton code and its number.
func (m *Mesh) sortKeys() []uint64 {
	const skip, cells = ^uint64(0), 1 << 11
	keys := make([]uint64, len(m.triangles))
	side := longestSide(m.bounds)
	eachChunk(len(keys), func(first, end int) {
		for t := first; t < end; t++ {
			keys[t] = skip
			if m.faces[t].normal == [3]int8{} {
				continue
			}
			box := m.triangles[t].Bounds()
			class := max(0, min(6, (exponent(side)-exponent(longestSide(box)))/3))
			code := uint64(class) << 33
			for i, v := range box.Center() {
				code |= spread(uint64(max(0, min(cells-1, int((v-m.bounds.Min[i])/side*cells))))) << i
			}
			keys[t] = code<<idBits | uint64(t)
		}
	})
	return slices.DeleteFunc(keys, func(k uint64) bool { return k == skip })
}

// spread puts two zero bits after each of the low sixteen bits of v.
func spread(v uint64) uint64 {
	v = (v | v<<16) & 0xff0000ff
	v = (v | v<<8) & 0xf00f00f00f
	v = (v | v<<4) & 0xc30c30c30c3
	return (v | v<<2) & 0x249249249249
}

// split partitions keys on their highest differing bit until the pieces are clusters. Keys are distinct, so it ends.
func (m *Mesh) split(keys []uint64, first int) {
	if len(keys) <= clusterSize {
		if len(keys) > 0 {
			m.clusters = append(m.clusters, cluster{first: int32(first), count: uint8(len(keys))})
		}
		return
	}
	var differ uint64
	for _, k := range keys {
		differ |= k ^ keys[0]
	}
	bit, low := uint(bits.Len64(differ)-1), 0
	for i, k := range keys {
		keys[i], keys[low] = keys[low], k
		low += int(^k >> bit & 1)
	}
	m.split(keys[:low], first)
	m.split(keys[low:], first+low)
}

// simplify appends the cluster's stand-ins, unless they would be over half as many as its triangles.
func (m *Mesh) simplify(c *cluster, out []standIn) []standIn {
	var seen [27][27]uint32
	var scale spatial.Vec3F
	for i, side := range c.bounds.Size() {
		if side > 0 {
			scale[i] = 2 / side
		}
	}
	start := len(out)
	for source, t := range m.members(c) {
		var at [3]uint8
		for k, p := range m.triangles[t] {
			for i := range p {
				at[k] = at[k]*3 + uint8(max(0, min(2, int((p[i]-c.bounds.Min[i])*scale[i]+0.5))))
			}
		}
		for at[0] > at[1] || at[0] > at[2] {
			at = [3]uint8{at[1], at[2], at[0]}
		}
		if at[0] != at[1] && at[0] != at[2] && at[1] != at[2] && seen[at[0]][at[1]]>>at[2]&1 == 0 {
			seen[at[0]][at[1]] |= 1 << at[2]
			out = append(out, standIn{at, uint8(source)})
		}
	}
	if len(out)-start > int(c.count)/2 {
		return out[:start]
	}
	c.coarseCount = uint8(len(out) - start)
	return out
}

// latticePoint returns the position of a stand-in's corner.
func (c *cluster) latticePoint(i uint8) spatial.Vec3F {
	lo, hi := &c.bounds.Min, &c.bounds.Max
	return spatial.Vec3F{
		lo[0] + (hi[0]-lo[0])*0.5*float32(i/9),
		lo[1] + (hi[1]-lo[1])*0.5*float32(i/3%3),
		lo[2] + (hi[2]-lo[2])*0.5*float32(i%3),
	}
}
