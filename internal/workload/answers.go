package workload

import "plumbline/spatial"

// Answers holds an answer for each event of a frame. They are equal on every machine and under every index
// setting, and are valid until the next frame is applied.
type Answers struct {
	Of      []Answer // by event; a write's is zero
	Heights []float32
	Hash    uint64 // of this frame's answers
}

// Answer is what one query found.
type Answer struct {
	Hit      bool
	Light    spatial.Color // Light
	Value    float32       // Floor and Light: the height. Ray: the distance.
	Triangle int32         // Floor, Light and Ray, when Hit
	Room     int32         // the room of Triangle
	First    int32         // Stack and LookAhead: where its list starts in Answers.Heights; not hashed
	Count    int32         // the length of that list. Frustum: the number of triangles.
}

// HeightsOf returns the list that answers a Stack or LookAhead event, top down.
func (a *Answers) HeightsOf(event int) []float32 {
	of := &a.Of[event]
	return a.Heights[of.First : of.First+of.Count]
}
