package app

import (
	"testing"

	"plumbline/internal/workload"
	"plumbline/overlays"
	"plumbline/spatial"
	"plumbline/viewer/internal/ui"
)

func startOnWalkers(t *testing.T) *window {
	t.Helper()
	w := startSized(t, 1024, 1100, yard(t)) // tall enough that no control is scrolled away
	w.Click("R-tree")
	w.Click("the level's")
	w.Click("walker")
	w.play(5)
	return w
}

func TestQueriesOfTheTreesArePlacedByHand(t *testing.T) {
	w := startOnWalkers(t)
	s := w.app.stage
	w.want("Component", "Bounds AABB3F", "Overlap")
	from, to := w.over(spatial.Vec3F{4, 0, 9}), w.over(spatial.Vec3F{9, 0, 14})
	for _, tool := range []struct {
		label string
		op    workload.Op
	}{{"Ray", workload.Cast}, {"Nearest", workload.Nearest}, {"Box", workload.Box}, {"Sphere", workload.Sphere}} {
		w.Click(tool.label)
		w.Drag(from, to, ui.LeftButton)
		x := w.app.entityTree().Query(s)
		if x == nil || x.Event.Op != tool.op || x.Event.ID != workload.User {
			t.Fatalf("%s placed %+v", tool.label, x)
		}
		if want := s.World.Scan(x.Event, nil); !x.Equal(&want) || tool.op == workload.Nearest && len(x.IDs) != 5 {
			t.Errorf("%s found %+v, want %+v", tool.label, x.Result, want)
		}
	}
	w.Check()
	w.Click("Categories: all")
	w.Click("bit 0")
	w.Step(2)
	if mask := s.Explained().Event.Mask; mask != ^workload.Walker.Category() {
		t.Errorf("with the walkers filtered out, the mask is %#b", mask)
	}
}

func TestWiderMarginTradesReinsertsForFalseCandidates(t *testing.T) {
	w := startOnWalkers(t)
	p := &marginPanel{App: w.app}
	for _, fraction := range []float32{.02, .5} {
		w.Slide("Margin", fraction)
		for range 30 {
			w.app.tick()
			p.count()
		}
	}
	w.Step(1)
	w.want("Settings tried")
	narrow, wide := p.trials[0], p.trials[1]
	if wide.mean(&wide.reinserts) >= narrow.mean(&narrow.reinserts) || wide.mean(&wide.falses) <= narrow.mean(&narrow.falses) {
		t.Errorf("margin %v: %s reinserts and %s false; margin %v: %s and %s", narrow.Margin, narrow.text(&narrow.reinserts),
			narrow.text(&narrow.falses), wide.Margin, wide.text(&wide.reinserts), wide.text(&wide.falses))
	}
	w.Check()

	s, m := w.app.stage, w.app.entityTree().Map(w.app.stage)
	w.app.choose(overlays.Target{Kind: overlays.Entity})
	if w.Press(ui.KeyBackspace); s.Selected.Part != m.Part || !m.Nodes[s.Selected.ID].Leaf {
		t.Errorf("above a walker is %+v", s.Selected)
	}
	w.want("Tree node", "walker 0")
}
