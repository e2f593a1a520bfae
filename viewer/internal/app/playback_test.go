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
