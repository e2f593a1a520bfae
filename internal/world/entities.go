package world

import (
	"iter"

	"plumbline/internal/workload"
	"plumbline/spatial"
)

// Entity is what the world knows of one entity: where it was put, and what its own queries last found.
type Entity struct {
	Alive    bool
	Kind     workload.Kind
	Light    spatial.Color // white until it has asked
	Room     int32         // -1 until it has found a floor
	Category uint32
	Center   spatial.Vec3F
	Half     spatial.Vec3F
	Radius   float32
	Step     spatial.Vec3F // its last move that was not straight up or down
}

// Bounds returns the box round the entity.
func (e *Entity) Bounds() spatial.AABB3F {
	return spatial.AABB3F{Min: e.Center.Sub(e.Half), Max: e.Center.Add(e.Half)}.Grow(e.Radius)
}

// Entity returns a living entity, or nil.
func (w *World) Entity(id int32) *Entity {
	if id < 0 || int(id) >= len(w.entities) || !w.entities[id].Alive {
		return nil
	}
	return &w.entities[id]
}

// Entities yields the living entities in id order.
func (w *World) Entities() iter.Seq2[int32, *Entity] {
	return func(yield func(int32, *Entity) bool) {
		for id := range w.entities {
			if e := &w.entities[id]; e.Alive && !yield(int32(id), e) {
				return
			}
		}
	}
}

// Population returns the number of living entities.
func (w *World) Population() int { return w.alive }

// write carries out a run of events that are not queries.
func (w *World) write(first, end int) {
	clear(w.Answers.Of[first:end])
	clear(w.Costs[first:end])
	for i := first; i < end; i++ {
		switch e := &w.Frame.Events[i]; e.Op {
		case workload.Place:
			w.place(e)
		case workload.Remove:
			if entity := w.Entity(e.ID); entity != nil {
				entity.Alive = false
				w.alive--
			}
		case workload.Clear:
			w.entities, w.alive = w.entities[:0], 0
		}
	}
}

func (w *World) place(e *workload.Event) {
	if e.ID < 0 || !e.A.Finite() {
		return
	}
	for int(e.ID) >= len(w.entities) {
		w.entities = append(w.entities, Entity{})
	}
	entity := &w.entities[e.ID]
	if !entity.Alive {
		*entity = Entity{Alive: true, Light: spatial.White, Room: -1}
		w.alive++
	} else if e.A.XZ() != entity.Center.XZ() {
		entity.Step = e.A.Sub(entity.Center)
	}
	entity.Kind, entity.Category, entity.Center, entity.Half, entity.Radius = e.Kind, e.Mask, e.A, e.B, e.R
}

// remember gives the askers of a run of queries the room and the light that they found.
func (w *World) remember(first, end int) {
	for i := first; i < end; i++ {
		e, answer := &w.Frame.Events[i], &w.Answers.Of[i]
		if !answer.Hit || e.Op != workload.Floor && e.Op != workload.Light {
			continue
		}
		switch entity := w.Entity(e.ID); {
		case entity == nil:
		case e.Op == workload.Floor:
			entity.Room = answer.Room
		default:
			entity.Light = answer.Light
		}
	}
}
