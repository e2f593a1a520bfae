package world

import (
	"time"

	"plumbline/internal/workload"
	"plumbline/spatial"
	"plumbline/spatial/column"
)

// Explanation is a query that was run a second time, with a trace and outside the timers.
type Explanation struct {
	Event  workload.Event
	Detail *workload.Detail
	Result
	Cost   spatial.Cost
	Trace  spatial.Trace
	Column *column.Explanation // every candidate and its fate; for Floor, Light and Stack
}

// Watch asks the next Apply to explain an event of its frame at that point in the frame.
func (w *World) Watch(event int) { w.watched = append(w.watched, event) }

// Explain returns the explanation of a query of the last frame. It is nil for a write, and for a query that was
// not watched and whose index has changed since.
func (w *World) Explain(event int) *Explanation {
	if event < 0 || event >= len(w.Frame.Events) || !w.Frame.Events[event].Op.IsQuery() {
		return nil
	}
	if w.explained[event] == nil && (event > w.lastWrite || !asksEntities(&w.Frame.Events[event])) {
		w.explain(event)
	}
	return w.explained[event]
}

// Ask explains a query that is not part of the stream. It changes no index, counter or cache.
func (w *World) Ask(e workload.Event, detail *workload.Detail) *Explanation {
	x := &Explanation{Event: e, Detail: detail}
	a := asker{w: w, trace: &x.Trace}
	x.Answer, x.Cost = a.answer(&e, detail)
	x.Heights, x.IDs = a.heights, a.ids
	switch e.Op {
	case workload.Floor:
		x.Column = w.Ground.Columns.Explain(column.RoomQuery, e.A)
	case workload.Light:
		x.Column = w.Ground.Columns.Explain(column.LightQuery, e.A)
	case workload.Stack:
		x.Column = w.Ground.Columns.Explain(column.StackQuery, e.A)
	}
	return x
}

func (w *World) explain(event int) {
	e := &w.Frame.Events[event]
	w.explained[event] = w.Ask(*e, w.Frame.DetailOf(e))
}

// explainWatched explains the watched events of a run of queries, and returns how long that took.
func (w *World) explainWatched(first, end int) (took time.Duration) {
	for _, event := range w.watched {
		if first <= event && event < end {
			start := time.Now()
			w.explain(event)
			took += time.Since(start)
		}
	}
	return took
}
