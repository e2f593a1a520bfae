package app

import (
	"fmt"
	"slices"

	"plumbline/internal/figure"
	"plumbline/internal/play"
	"plumbline/internal/render"
	"plumbline/internal/workload"
	"plumbline/overlays"
	"plumbline/viewer/internal/ui"
)

// entityFeature inspects whoever asks queries: an entity, or the probe.
func entityFeature(a *App) feature {
	return feature{
		click: func(thing, _ overlays.Target) bool {
			asker, ok := askerOf(thing)
			if ok {
				a.choose(thing)
				a.followAsker(asker)
			}
			return ok
		},
		describe: func(t overlays.Target) string {
			if asker, ok := askerOf(t); ok {
				return a.stage.AskerName(asker)
			}
			return ""
		},
		inspect: func() {
			if asker, ok := askerOf(a.stage.Selected); ok {
				a.ui.Section(a.stage.AskerName(asker)+"##asker", true, func() {
					a.inspectAsker(asker)
					a.listQueries(asker)
				})
			}
		},
	}
}

func askerOf(t overlays.Target) (int32, bool) {
	if t.Kind == overlays.ProbeCamera {
		return workload.Probe, true
	}
	return t.ID, t.Kind == overlays.Entity
}

// followAsker follows the asker's query that the view has most to show about.
func (a *App) followAsker(asker int32) {
	q := play.Query{Asker: asker, Op: workload.Floor}
	for _, op := range overlays.Views[a.view].Ops {
		if (play.Query{Asker: asker, Op: op}).In(a.stage.World.Frame) >= 0 {
			q.Op = op
			break
		}
	}
	a.stage.Follow(q)
}

func (a *App) inspectAsker(asker int32) {
	c, s := a.ui, a.stage
	if asker == workload.Probe {
		a.pointRow("eye", s.World.Frame.Camera.Eye)
		c.KeyValue("forward", figure.Point(s.World.Frame.Camera.Forward))
		return
	}
	e := s.World.Entity(asker)
	if e == nil {
		a.note("It has been removed.")
		return
	}
	a.pointRow("centre", e.Center)
	if e.Room >= 0 {
		a.textRow("room", s.RoomName(e.Room))
	}
	c.Row([]float32{0, ui.RowHeight}, func() {
		c.KeyValue("light", figure.Point(e.Light.Floats()))
		c.Fill(c.Next(0, ui.RowHeight).Inset(4, 4), 3, render.SRGB(e.Light))
	})
}

// listQueries lists what an asker asked in this tick. A click follows one.
func (a *App) listQueries(asker int32) {
	s := a.stage
	var events []int
	for i := range s.World.Frame.Events {
		if e := &s.World.Frame.Events[i]; e.ID == asker && e.Op.IsQuery() {
			events = append(events, i)
		}
	}
	selected := slices.Index(events, s.Followed().In(s.World.Frame))
	const rows = 6 // always as high, so that the sections below hold still
	r := a.ui.Next(0, rows*ui.RowHeight+ui.RowHeight)
	picked := a.ui.At(r).List("queries", ui.List{
		Count: len(events), Selected: &selected, Empty: "It asked nothing in this tick.",
		Columns: []ui.Column{{Title: "Query", Width: 80}, {Title: "Answer"}, {Title: "Tests", Width: 48, Style: ui.Style{Font: ui.Mono, Align: ui.AlignRight}}},
		Item: func(row int) ui.Item {
			i := events[row]
			return ui.Item{Cells: []string{s.World.Frame.Events[i].Op.String(), s.AnswerText(i), fmt.Sprint(s.World.Costs[i].Tests)}}
		},
	})
	if picked.Clicked >= 0 {
		s.Follow(play.QueryAt(s.World.Frame, events[picked.Clicked]))
	}
}
