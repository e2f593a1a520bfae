package workload

import (
	"errors"

	"plumbline/internal/ground"
	"plumbline/internal/walk"
	"plumbline/spatial"
)

// DefaultEntities is the size of the crowd unless the user says otherwise.
const DefaultEntities = 37

// Options describe a crowd.
type Options struct {
	Entities      int
	Seed          uint64
	UnitsPerMetre float64      // zero asks [walk.Scale]
	Survey        *walk.Survey // of the same ground and scale, if there is one already
}

// Crowd is the built-in [Source]: walkers, the probe camera, and queries placed by hand. It never ends.
//
// A frame holds the walkers' Place events, one Commit, and then each asker's queries together. The probe's come
// first, and begin with Floor, Light, Stack, Ray and Frustum from its eye. Each walker's begin with Floor and
// Light. The user's come last.
type Crowd struct {
	gait    *gait
	walkers []walker
	probe   probe
	pinned  []Event
	frame   Frame
	ticks   int
}

// NewCrowd places the walkers and the probe. It is the only time that a crowd reads the ground. A level with
// nowhere to stand gets no walkers.
func NewCrowd(g *ground.Ground, o Options) *Crowd {
	if !(o.UnitsPerMetre > 0) {
		o.UnitsPerMetre = walk.Scale(g).PerMetre
	}
	space := walk.New(g, o.UnitsPerMetre)
	if o.Survey == nil {
		o.Survey = space.Survey()
	}
	starts := o.Survey.Starts(max(o.Entities, 0)+1, o.Seed)
	home := o.Survey.Box()
	for _, start := range starts {
		home = home.Extend(start.At)
	}
	c := &Crowd{gait: newGait(space.Agent, home.Grow(2*space.Metre))}
	bodies := make([]walker, len(starts))
	for i, start := range starts {
		bodies[i] = newWalker(c.gait, Probe+int32(i), o.Seed, start.At, g.Level.MeshOf(start.Triangle).Room)
	}
	var legs *walker
	if len(bodies) > 0 {
		legs, c.walkers = &bodies[0], bodies[1:]
	}
	c.probe = newProbe(c.gait, g.Level, legs)
	return c
}

// Entities returns the number of walkers.
func (c *Crowd) Entities() int { return len(c.walkers) }

// Pin replaces the standing queries that end every frame, and gives them the ID [User]. Writes, and queries
// that need a [Detail], are left out.
func (c *Crowd) Pin(queries ...Event) {
	c.pinned = c.pinned[:0]
	for _, q := range queries {
		if q.Op.IsQuery() && q.Op != Frustum {
			q.ID, q.Detail = User, 0
			c.pinned = append(c.pinned, q)
		}
	}
}

// PlumbLine returns the queries of a plumb line that hangs from a point: Floor, Light and Stack.
func PlumbLine(from spatial.Vec3F) []Event {
	return []Event{{Op: Floor, A: from}, {Op: Light, A: from}, {Op: Stack, A: from}}
}

var errWrongAnswers = errors.New("the answers are not those of the crowd's last frame")

// Next implements [Source].
func (c *Crowd) Next(previous *Answers) (*Frame, error) {
	g, f := c.gait, &c.frame
	if c.ticks > 0 {
		if previous == nil || len(previous.Of) != len(f.Events) {
			return nil, errWrongAnswers
		}
		c.probe.advance(g, previous)
	}
	f.Reset(c.ticks)
	g.forget(c.ticks)
	c.ticks++
	for i := range c.walkers {
		w := &c.walkers[i]
		w.advance(g, previous)
		f.Add(Event{Op: Place, Kind: Walker, ID: w.id, Mask: 1 << Walker, A: raise(w.feet, g.waist), B: g.half})
	}
	f.Add(Event{Op: Commit, ID: Nobody})
	c.probe.ask(g, f)
	for i := range c.walkers {
		c.walkers[i].ask(g, f, true)
	}
	f.Events = append(f.Events, c.pinned...)
	return f, nil
}
