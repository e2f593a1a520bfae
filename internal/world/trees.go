package world

import (
	"plumbline/internal/workload"
	"plumbline/spatial"
)

func (w *World) commit(int) spatial.Cost {
	for _, id := range w.pending {
		w.keepPast(id)
		w.committed[id], w.entities[id].pending = w.entities[id].Body, false
	}
	w.pending = w.pending[:0]
	return spatial.Cost{}
}

func (a *asker) askTrees(q *question, _ workload.Answer) (workload.Answer, spatial.Cost) {
	for id := range a.w.committed {
		if q.valid {
			a.offer(q, int32(id), &a.w.committed[id])
		}
	}
	return a.conclude(q), spatial.Cost{}
}

func (w *World) lostInTrees(*Explanation, int32, *Body) (Reason, bool) { return Reason{}, false }
