package coverage

import (
	"cmp"
	"math"
	"slices"

	"plumbline/loaders"
	"plumbline/spatial"
)

// lip is a short stretch of a floor's edge, beyond which the floor does not carry on.
type lip struct {
	Segment
	face    int32
	at      xz // its middle
	y       float64
	outward xz
	width   float64 // of a crack, from the gap's start
	void    xz      // a crack's middle, or where the agent falls through a hole
	hole    bool
	sided   bool // it is the top of a solid, and not an open edge
}

func (l *lip) length() float64 { return float64(l.Segment[1].Sub(l.Segment[0]).Len()) }

// beneath is the depth within which a floor closes a gap over it.
func (b *body) beneath() float64 { return max(b.knee, b.m(0.5)) }

// findGaps follows every edge of the floors that the agent gets near.
func (a *audit) findGaps() {
	var holes, cracks []lip
	for _, l := range collectFaces(a, (*probe).lipsOf) {
		if l.hole {
			holes = append(holes, l)
		} else {
			cracks = append(cracks, l)
		}
	}
	a.reportHoles(holes)
	a.reportCracks(cracks)
}

func (p *probe) lipsOf(id int32, out []lip) []lip {
	f, t := &p.faces[id], p.triangle(id)
	if !f.has(solid) || f.has(wall) || f.is&(up|gentle) == 0 || f.sealed == 7 {
		return out
	}
	for i := range 3 {
		from, to := t[i].D(), t[(i+1)%3].D()
		along := flat(to.Sub(from))
		length := along.len()
		if f.sealed&(1<<i) != 0 || length < p.m(0.005) {
			continue
		}
		l := lip{face: id, outward: xz{-along.z, along.x}.scale(1 / length)}
		if !f.has(up) {
			l.outward = l.outward.scale(-1)
		}
		out = p.followEdge(out, l, from, to)
	}
	return out
}

// followEdge halves an edge until its stretches are short, and examines those that are near reachable floor.
func (p *probe) followEdge(out []lip, l lip, from, to spatial.Vec3D) []lip {
	if !p.nearReached(prism(flat(from), flat(to), p.radius, min(from[1], to[1])-p.climb-p.step, max(from[1], to[1])+p.height)) {
		return out
	}
	middle := from.Lerp(to, 0.5)
	l.Segment, l.at, l.y = Segment{from.F(), to.F()}, flat(middle), middle[1]
	short := p.step
	if c, ok := p.cellAt(nil, l.at); ok {
		short = c.tile.side
	}
	if length := flat(to.Sub(from)).len(); length > short*(1+1.0/64) {
		if n := math.Ceil(length / short); length <= across*short && n > 2 {
			for k := 0.0; k < n; k++ {
				a, b := from.Lerp(to, k/n), from.Lerp(to, (k+1)/n)
				l.Segment, l.at, l.y = Segment{a.F(), b.F()}, flat(a.Lerp(b, 0.5)), (a[1]+b[1])/2
				out = p.examine(out, l)
			}
			return out
		}
		return p.followEdge(p.followEdge(out, l, from, middle), l, middle, to)
	}
	return p.examine(out, l)
}

// examine appends a lip if it borders a hole or a crack.
func (p *probe) examine(out []lip, l lip) []lip {
	tolerance := p.tolerance(l.face)
	if !p.exposed(l.at.sub(l.outward.scale(2*tolerance)), l.y, p.m(0.002)+mul(tolerance, 4*wallGrade)) {
		return out
	}
	g, open := p.measureGap(&l, l.at)
	if !open {
		return out
	}
	if g.end-g.start > 1.5*p.radius && p.fallsThrough(&l, g.start) {
		l.hole = true
		return append(out, l)
	}
	l.width, l.void = g.end-g.start, l.at.add(l.outward.scale((g.start+g.end)/2))
	if !g.faced || l.width >= 2*p.radius || !p.touchable(l.at.sub(l.outward.scale(2*tolerance)), l.y) {
		return out
	}
	// A gap between two solids was modelled on purpose, unless it is a hairline over another storey or leads nowhere.
	if l.sided = g.sided; l.sided {
		if under := p.floor(l.void, l.y); under.Found && (l.width > p.m(0.03) || l.y-float64(under.Y) < p.height) {
			return out
		}
	}
	// Where the edges meet at an angle, this may be just a corner of something wide.
	aside := p.m(0.01) + mul(tolerance, 8)
	for _, by := range [2]float64{aside, -aside} {
		h, _ := p.measureGap(&l, l.at.add(xz{l.outward.z, -l.outward.x}.scale(by)))
		if math.Abs(h.end-g.end) < aside/2 {
			return append(out, l)
		}
	}
	if p.widensNear(&l) {
		return out
	}
	return append(out, l)
}

// tolerance is the narrowest gap at a face that is not put down to rounding.
func (a *audit) tolerance(face int32) float64 {
	return max(a.m(0.00049), mul(1.5, ulp(a.triangle(face))))
}

// cut is a face in a cross-section: the range of distances from the lip that it covers, and its heights.
type cut struct {
	near, far, low, high float64
	face                 int32
}

// gap is the first stretch beyond a lip with nothing in it.
type gap struct {
	start, end float64
	faced      bool // it ends at another floor, not at a wall
	sided      bool // a wall or an undercut goes down from either side
}

// measureGap takes a cross-section outward from a point of a lip. It returns false if the floor carries on, or
// a wall stands there.
func (p *probe) measureGap(l *lip, at xz) (g gap, open bool) {
	reach, tolerance := 2*p.radius+p.step, p.tolerance(l.face)
	low, high := l.y-p.beneath(), l.y+p.crown
	p.cuts = p.cuts[:0]
	for _, id := range p.gather(prism(at, at.add(l.outward.scale(reach)), 2*tolerance, low, high), loaders.Solid) {
		c, ok := section(p.triangle(id), at, l.outward, low, high)
		if !ok || c.far < -tolerance || c.near > reach || p.faces[id].is == 0 {
			continue
		}
		if c.face = id; c.near <= max(tolerance, p.tolerance(id)) {
			if f := &p.faces[id]; !f.has(wall) && c.far > 2*tolerance && id != l.face || f.has(wall) && c.high > l.y+p.knee && c.low < l.y+p.knee {
				return g, false
			}
		}
		p.cuts = append(p.cuts, c)
	}
	slices.SortFunc(p.cuts, func(c, d cut) int { return cmp.Compare(c.near, d.near) })
	g.end = math.Inf(1)
	for _, c := range p.cuts {
		if c.near > g.start+max(tolerance, p.tolerance(c.face)) {
			g.end = c.near
			break
		}
		if g.start = max(g.start, c.far); g.start > p.radius {
			return g, false
		}
	}
	for _, c := range p.cuts {
		if c.near > g.end+p.m(0.02) {
			break
		}
		side := p.faces[c.face].has(wall) || !p.faces[c.face].has(up) && c.face != l.face
		g.sided = g.sided || side && c.far >= -tolerance && c.low < l.y-p.m(0.01) && c.high > l.y-p.knee
		// A wall in the gap means that it is the inside of a post or a kerb. One at its end may be a step.
		limit := p.knee
		if c.near < g.end-tolerance {
			limit = p.m(0.02)
		}
		if p.faces[c.face].has(wall) && c.high > l.y+limit && c.low < l.y+p.knee {
			return gap{start: g.start, end: g.end}, true
		}
		if c.far < g.end-tolerance {
			continue
		}
		g.faced = g.faced || !p.faces[c.face].has(wall) && c.high >= l.y-p.knee && c.low <= l.y+p.knee
	}
	return g, true
}

// section cuts a triangle with the upright plane through a point along a direction, between two heights.
func section(t *spatial.Triangle, at, dir xz, low, high float64) (c cut, ok bool) {
	var side [3]float64
	for i, v := range t {
		side[i] = dir.cross(flat(v).sub(at))
	}
	var line polygon
	for i, v := range t {
		if j := (i + 1) % 3; side[i] == 0 {
			line.v[line.n], line.n = v.D(), line.n+1
		} else if side[j] != 0 && (side[i] < 0) != (side[j] < 0) {
			line.v[line.n], line.n = v.D().Lerp(t[j].D(), side[i]/(side[i]-side[j])), line.n+1
		}
	}
	line.between(1, low, high)
	c = cut{near: math.Inf(1), far: math.Inf(-1), low: math.Inf(1), high: math.Inf(-1)}
	for _, v := range line.v[:line.n] {
		d := dir.dot(flat(v).sub(at))
		c.near, c.far, c.low, c.high = min(c.near, d), max(c.far, d), min(c.low, v[1]), max(c.high, v[1])
	}
	return c, line.n > 0
}

// fallsThrough reports whether the agent can walk off a lip and touch nothing ever after, and records where.
func (p *probe) fallsThrough(l *lip, from float64) bool {
	start := l.at.add(l.outward.scale(from + p.radius))
	if p.floor(start, l.y+p.knee).Found {
		return false
	}
	p.silhouette(start, 2.5*p.radius, math.Inf(-1), l.y+p.knee)
	void, _, fits := p.settle(start, p.radius)
	if !fits || p.looksFloored(void, l.y) {
		return false
	}
	l.void = void
	type stand struct {
		*sample
		distance float64
	}
	var near []stand
	for _, i := range p.within(l.at, p.radius+p.step, l.y-p.climb, l.y+p.height, true) {
		if s := &p.samples[i]; s.stance == stands {
			near = append(near, stand{s, s.pos.D().Sub(void.at(l.y).D()).Len()})
		}
	}
	slices.SortStableFunc(near, func(s, t stand) int { return cmp.Compare(s.distance, t.distance) })
	for _, s := range near[:min(4, len(near))] {
		// A door in an outer wall is for show.
		y := max(s.y(), l.y-p.knee) + p.climb - p.knee
		if room, _ := p.passage(s.xz(), void, y, y+p.crown, solid|door); room >= p.squeeze && p.passes(void, void, l.y, y+p.crown) {
			return true
		}
	}
	return false
}

// looksFloored reports whether a drawn floor with no collider covers a point. That is a finding of its own.
func (a *audit) looksFloored(at xz, y float64) bool {
	lit, _ := a.columns.Light(at.at(y+a.knee), nil)
	return lit.Found && a.faces[lit.Triangle].scenery() && float64(lit.Y) >= y-a.knee
}

// widensNear reports whether the agent would fit into a crack close to a lip.
func (p *probe) widensNear(l *lip) bool {
	p.silhouette(l.void, 6*p.radius, l.y-p.beneath(), l.y+p.knee)
	along := xz{l.outward.z, -l.outward.x}
	for _, by := range [...]float64{0, 1, -1, 2, -2, 3, -3} {
		start := l.void.add(along.scale(mul(by, p.radius))).add(l.outward.scale(mul(max(by, -by), p.radius/3)))
		if at, _, fits := p.settle(start, p.radius); fits {
			if room, _, _ := p.clearance(l.void, at); room > 0 {
				return true
			}
		}
	}
	return false
}
