package coverage

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"plumbline/loaders"
)

// findCutOff reports traps and unreachable floors.
func (a *audit) findCutOff() {
	floors := make([][]int32, len(a.areas)) // with the floor along the walls
	for i := range a.samples {
		if s := &a.samples[i]; s.walkable() {
			floors[s.area] = append(floors[s.area], int32(i))
		}
	}
	a.findTraps(floors)
	if len(a.report.Start.Points) > 0 {
		a.findUnreachable(floors)
	}
}

// findTraps makes one finding of the areas with no way back that lead into each other.
func (a *audit) findTraps(floors [][]int32) {
	trapped := func(id int32) bool { return a.areas[id].reached && !a.areas[id].returns }
	s := newSets(len(a.areas))
	for _, w := range a.ways {
		if from, to := a.samples[w.from].area, a.samples[w.to].area; trapped(from) && trapped(to) {
			s.join(from, to)
		}
	}
	for _, group := range s.groups() {
		if !trapped(group[0]) {
			continue
		}
		var members []int32
		entry, fall := way{-1, -1}, math.Inf(1)
		for _, id := range group {
			members = append(members, floors[id]...)
			for _, w := range a.areas[id].into {
				from, to := &a.samples[a.ways[w].from], &a.samples[a.ways[w].to]
				if from.class == ReachableFloor && from.y()-to.y() < fall {
					entry, fall = a.ways[w], from.y()-to.y()
				}
			}
		}
		p := a.patchOf(members)
		if entry.from < 0 || p.size < 3*a.radius*a.radius {
			continue
		}
		from, to := &a.samples[entry.from], &a.samples[entry.to]
		f := p.finding(Trap, Warning)
		f.Link = &Segment{from.pos, to.pos}
		if to.xz().sub(from.xz()).len() > a.m(20) || fall <= 0 {
			f.Message = fmt.Sprintf("The agent can get into %s of floor, and has no way back", a.surfaceArea(p.size))
		} else {
			why, _ := a.probes[0].diagnose(to, from)
			f.Message = fmt.Sprintf("The agent can drop %s into %s of floor, and has no way back: %s", a.length(fall), a.surfaceArea(p.size), why)
		}
		a.add(f, p.face)
	}
}

// island is floor that the agent cannot get to.
type island struct {
	patch
	members []int32
	area    *area
	link    *Segment
	why     string
	rise    float64 // along the link
}

// findUnreachable warns of named rooms that are largely cut off, and notes other floors that are neither small nor roofs.
func (a *audit) findUnreachable(floors [][]int32) {
	reached, walkable := make([]float64, len(a.level.Rooms)), make([]float64, len(a.level.Rooms))
	for c, i := range a.all() {
		if s := &a.samples[i]; s.reached() {
			reached[a.rooms[s.face]] += c.area()
		} else if s.walkable() && !a.areas[s.area].isRoof() {
			walkable[a.rooms[s.face]] += c.area()
		}
	}
	islands := collect(a, len(a.areas), func(p *probe, id int) []island {
		if r := &a.areas[id]; r.reached || r.buried {
			return nil
		}
		return p.islandsOf(&a.areas[id], floors[id], reached)
	})
	slices.SortStableFunc(islands, func(p, q island) int {
		worth := func(is island) float64 {
			if is.area.isRoof() {
				return is.size / (1 << 20)
			}
			return is.size
		}
		return compareDown(worth(p), worth(q))
	})
	warned := make([]bool, len(a.level.Rooms))
	for _, is := range islands {
		room, f := a.rooms[is.face], is.finding(Unreachable, Note)
		name, roof := a.level.Rooms[room].Name, is.area.isRoof()
		f.Link, f.Message = is.link, fmt.Sprintf("%s of floor cannot be reached: %s", a.surfaceArea(is.size), is.why)
		switch sealed := name != "" && (reached[room] == 0 || !roof && reached[room] < is.size/4); {
		case sealed && warned[room]:
			continue
		case sealed:
			f.Severity, f.anchor, warned[room] = Warning, name, true
			f.Message = fmt.Sprintf("The room %s (%s) cannot be reached: %s", name, a.surfaceArea(is.size), is.why)
		case is.area.sky > is.area.size/2 && is.rise > a.height, !a.isBroad(is.members):
			continue
		case name != "" && !roof && is.size > (reached[room]+walkable[room])/4 && (is.area.sky < is.area.size/2 || is.rise <= a.knee):
			f.Severity = Warning
			f.Message = fmt.Sprintf("%s of the room %s cannot be reached: %s", a.surfaceArea(is.size), name, is.why)
		}
		a.add(f, is.face)
	}
}

func (r *area) isRoof() bool { return r.roof > r.size/2 }

// islandsOf divides an unreachable area by room, and finds why each part that may be reported is cut off.
func (p *probe) islandsOf(r *area, members []int32, reached []float64) (out []island) {
	room := func(i int32) int32 { return p.rooms[p.samples[i].face] }
	slices.SortStableFunc(members, func(i, j int32) int { return cmp.Compare(room(i), room(j)) })
	for len(members) > 0 {
		n := 1
		for n < len(members) && room(members[n]) == room(members[0]) {
			n++
		}
		is := island{patch: p.patchOf(members[:n]), members: members[:n], area: r}
		if id := room(members[0]); is.size >= p.m2(4) || p.level.Rooms[id].Name != "" && reached[id] == 0 && is.size >= p.m2(0.5) {
			p.explain(&is)
			out = append(out, is)
		}
		members = members[n:]
	}
	return out
}

// isBroad reports whether some samples are more than a ledge or the top of a wall.
func (a *audit) isBroad(members []int32) bool {
	inner, edge := 0.0, 0.0
	for _, i := range members {
		if s := &a.samples[i]; s.border {
			edge += a.cellOf(i).tile.side
		} else {
			inner += a.cellOf(i).area()
		}
	}
	return inner > edge*a.m(0.3)
}

// explain finds the link to an island that comes nearest to working.
func (p *probe) explain(is *island) {
	type pair struct {
		way
		distance float64
	}
	var pairs []pair
	shore := slices.DeleteFunc(slices.Clone(is.members), func(i int32) bool { return !p.samples[i].border })
	if len(shore) == 0 {
		shore = is.members
	}
	limit := math.Inf(1)
	for _, to := range some(shore, 512) {
		if from, d := p.nearestReached(p.samples[to].pos, limit); from >= 0 {
			pairs, limit = append(pairs, pair{way{from, to}, d}), min(limit, d+p.m(1.5))
		}
	}
	slices.SortStableFunc(pairs, func(s, t pair) int { return cmp.Compare(s.distance, t.distance) })
	least := math.Inf(1)
	for k, w := range pairs {
		if k >= 8 && k%(len(pairs)/24+1) != 0 {
			continue
		}
		from, to := &p.samples[w.from], &p.samples[w.to]
		if why, excess := p.diagnose(from, to); excess+w.distance/8 < least {
			least, is.why, is.link, is.rise = excess+w.distance/8, why, &Segment{from.pos, to.pos}, to.y()-from.y()
		}
	}
}

// diagnose says what stops the agent between two samples, and by about how much.
func (p *probe) diagnose(from, to *sample) (why string, excess float64) {
	agent, high := &p.report.Agent, max(from.y(), to.y())
	against := func(what string, value, limit float64) (string, float64) {
		return fmt.Sprintf("%s %s, limit %s m", what, digits(value/p.metre), digits(limit)), math.Abs(value - p.m(limit))
	}
	if d := to.pos.D().Sub(from.pos.D()).Len(); d > p.m(10)+p.leap {
		return fmt.Sprintf("the nearest reachable floor is %s away", p.length(d)), d
	}
	room, face := p.passage(from.xz(), to.xz(), high, high+p.crown, solid)
	if room < p.squeeze {
		lintel := float64(p.faces[face].bounds.Min[1]) - high
		if below, _ := p.passage(from.xz(), to.xz(), high, high+lintel-p.m(0.01), solid); lintel > p.crown/3 && below >= p.squeeze {
			return fmt.Sprintf("headroom %s, needs %s", digits(lintel/p.metre), p.length(p.needs())), p.crown - lintel
		}
		if room > 0 {
			if width := p.opening(from.xz(), to.xz(), high); width < 2*p.radius {
				return fmt.Sprintf("opening %s, needs %s", digits(width/p.metre), p.length(2*p.radius)), 2*p.radius - width + p.knee
			}
		}
		return p.label(face) + " is in the way", p.m(3)
	}
	pace := p.survey(from, to, high+p.knee)
	last, lastAt, floor := from.y(), 0, min(from.y(), to.y())-p.knee
	var step, fall, gap, grade float64
	for i, hold := range p.profile {
		if hold.gentle && hold.y >= floor {
			if run := mul(float64(i-lastAt-1), pace); hold.y-last > step {
				step, grade = hold.y-last, 0
				if mid := p.profile[(i+lastAt)/2].y; run > 0 && mid > last && mid < hold.y {
					grade = step / (run + pace)
				}
			}
			if p.profile[(i+lastAt)/2].y < floor {
				gap = max(gap, mul(float64(i-lastAt-1), pace))
			}
			fall, last, lastAt = max(fall, last-hold.y), hold.y, i
		}
	}
	switch {
	case gap > p.leap-pace:
		why, excess = against("gap", gap, p.leap/p.metre)
		return why, excess + max(0, step-p.climb)
	case step > p.climb && grade > p.grade && grade < wallGrade:
		return fmt.Sprintf("slope %.0f°, limit %s°", degrees(grade), digits(agent.Slope)), step - p.climb
	case step > p.climb:
		return against("step", step, max(agent.Step, agent.JumpHeight))
	case fall > p.drop:
		return against("drop", fall, agent.Drop)
	}
	return "there is no room to pass", p.m(3)
}

// opening returns the width of the narrowest place that a path goes through.
func (p *probe) opening(from, to xz, y float64) float64 {
	reach := 2 * p.radius
	p.obstruct(p.gather(prism(from, to, reach, y, y+p.crown), loaders.Solid), solid, from, to, reach, y, y+p.crown)
	_, jamb, _ := p.clearance(from, to)
	path, width := to.sub(from), math.Inf(1)
	for i := range p.obstacles {
		if d, at, _ := p.obstacles[i].nearest(jamb, jamb); (path.cross(at.sub(from)) < 0) != (path.cross(jamb.sub(from)) < 0) {
			width = min(width, d)
		}
	}
	return width
}
