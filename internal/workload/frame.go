// Package workload defines the one stream that drives the indexes, and the sources that produce it.
//
// A [Frame] is one tick's camera pose and its ordered events. A [Source] makes the next frame from the answers
// to the last one, and from nothing else that can vary: no clock, no map order, no cost and no cache outcome.
// Equal seeds therefore give equal frames on every machine and under every index setting.
package workload

import "plumbline/spatial"

// TicksPerSecond is the rate at which frames are played at normal speed.
const TicksPerSecond = 60

// Source produces frames.
type Source interface {
	// Next returns the frame after the one that previous answers; previous is nil before the first. The frame
	// is valid until the next call. The error is io.EOF when there are no more.
	Next(previous *Answers) (*Frame, error)
}

// Frame is one tick of work. Coordinates are in the level's units.
type Frame struct {
	Tick    int
	Camera  Pose
	Events  []Event
	Details []Detail // what does not fit in an Event
}

// Pose is where the probe camera is and where it looks.
type Pose struct {
	Eye     spatial.Vec3F
	Forward spatial.Vec3F // of length one; zero when the source has no camera
}

// Op is what an event does. Recordings store these numbers, so new ones go at the end.
type Op uint8

// The ops, with the fields of [Event] that each one reads.
const (
	Place     Op = iota // add or move entity ID of Kind, centred on A, with half extents B or radius R, and category Mask
	Remove              // remove entity ID
	Clear               // remove every entity
	Commit              // let queries see the writes so far
	Floor               // the highest solid face at or below A, and its room
	Light               // the baked light on the highest drawn face at or below A
	Stack               // the heights of every solid face in A's column at or below A, top down
	LookAhead           // through the cache: the heights of room N's solid faces in A's column, top down
	Ray                 // the nearest solid face from A along the unit vector B, within R
	Frustum             // how many of the level's triangles have bounds that touch the detail's frustum
)

// IsQuery reports whether the op asks a question and changes nothing.
func (op Op) IsQuery() bool { return op >= Floor }

func (op Op) String() string {
	return [...]string{"place", "remove", "clear", "commit", "floor", "light", "stack", "look-ahead", "ray", "frustum"}[op]
}

// Kind is what sort of entity is placed. Recordings store these numbers, so new ones go at the end.
type Kind uint8

// The kinds.
const (
	Walker Kind = iota
)

func (k Kind) String() string { return [...]string{"walker"}[k] }

// Askers that are not entities. Entity ids count up from zero.
const (
	Probe  int32 = -1 // the probe camera
	User   int32 = -2 // a query placed by hand
	Nobody int32 = -3
)

// Event is one write or one query. Fields that its op does not read are zero.
type Event struct {
	Op     Op
	Kind   Kind
	ID     int32 // the entity that is written, or that asks
	Mask   uint32
	N      int32
	A, B   spatial.Vec3F
	R      float32
	Detail int32 // one more than its index in Frame.Details; zero for none
}

// Detail is the rare, bulky part of an event.
type Detail struct {
	Frustum spatial.Frustum
}

// Add appends an event and returns its index, which is also its answer's.
func (f *Frame) Add(e Event) int {
	f.Events = append(f.Events, e)
	return len(f.Events) - 1
}

// AddDetailed is Add for an event that has a detail.
func (f *Frame) AddDetailed(e Event, d Detail) int {
	f.Details = append(f.Details, d)
	e.Detail = int32(len(f.Details))
	return f.Add(e)
}

// DetailOf returns an event's detail, or nil.
func (f *Frame) DetailOf(e *Event) *Detail {
	if e.Detail == 0 {
		return nil
	}
	return &f.Details[e.Detail-1]
}

// Reset empties the frame for another tick and keeps its memory.
func (f *Frame) Reset(tick int) {
	*f = Frame{Tick: tick, Events: f.Events[:0], Details: f.Details[:0]}
}
