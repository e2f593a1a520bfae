package app

import (
	"testing"

	"plumbline/internal/world"
)

func TestADisagreementPausesOnItsQuery(t *testing.T) {
	w := start(t, yard(t))
	stage := w.app.stage
	if err := stage.SetFault(world.StaleFatBox); err != nil {
		t.Fatal(err)
	}
	for w.app.playback.playing = true; w.app.playback.playing && stage.World.Ticks < 600; {
		w.app.tick()
	}
	stop := stage.World.Stop
	if stop == nil || stage.Explained() != stop.Explanation {
		t.Fatalf("stop %v; following %+v", stop, stage.Followed())
	}
	w.Step(1)
	w.want("Tick ", "paused")
	w.Check()
}

func TestFramesGoOnWhileASlowTickIsAsked(t *testing.T) {
	w := start(t, yard(t))
	s, p := w.app.stage, &w.app.playback
	s.World.Usage.Of[world.Column].Tests = slowTests
	ticks := s.World.Ticks
	p.playing, p.owed = true, 1
	if w.Step(1); s.World.Ticks != ticks || !s.Foreseen() {
		t.Fatalf("the frame waited for tick %d", s.World.Ticks)
	}
	w.Until(func() bool { return s.World.Ticks > ticks })
	if s.Foreseen() {
		t.Error("a quick tick was foreseen as well")
	}
}
