package app

import (
	"testing"
	"time"

	"plumbline/internal/terrain"
	"plumbline/overlays"
	"plumbline/spatial"
	"plumbline/spatial/cache"
	"plumbline/viewer/internal/ui"
	"plumbline/viewer/internal/ui/uitest"
)

// startInLandscape opens the built-in level, paused, in a landscape of a few detail levels.
func startInLandscape(t *testing.T, width, height float32, levels int) *window {
	t.Helper()
	w := &window{t: t, app: New(Config{Landscape: true})}
	w.app.playback.playing, w.app.land.Levels = false, levels
	w.app.viewport.governor.Fixed = draft
	t.Cleanup(func() { _ = w.app.Close(0, 0) })
	w.Driver = uitest.New(t, width, height, w.app.Frame)
	w.Until(func() bool { return w.app.viewport.picture != nil })
	if _, total, _ := w.app.land.Progress(); total > 0 {
		t.Error("the terrain began before the first picture")
	}
	return w
}

// streamed waits for the view that the window wants.
func (w *window) streamed() *terrain.View {
	w.t.Helper()
	w.Step(1)
	w.Until(func() bool { _, _, pending := w.app.land.Progress(); return !pending })
	return w.app.land.View()
}

func TestTheTerrainIsTunedAndInspected(t *testing.T) {
	if testing.Short() {
		t.Skip("it streams several views")
	}
	w := startInLandscape(t, 1024, 640, 4)
	s := w.app.stage
	w.app.showView(4) // Cache, with no frame between: a stream that had begun would leave columns of no known worker
	shared := w.streamed()
	w.want("A whole view of", "Computed", "slots in use", "evictions")

	w.ClickAt(w.over(spatial.Vec3F{50, -3.5, 42}), ui.LeftButton)
	if s.Selected.Kind != overlays.LandColumn {
		t.Fatalf("selected %+v", s.Selected)
	}
	w.want("key x, z", "ground", "set", "way", "computed by", "worker ", "reused by")
	w.Check()

	w.ClickAt(ui.Point{X: sidebarWidth / 2, Y: w.Find("Workers").Y - 16}, ui.LeftButton) // the middle of the three modes
	w.Slide("Workers", 0)
	local := w.streamed()
	if local.Mode != cache.Local || local.Workers != 1 || local.Hash != shared.Hash {
		t.Errorf("%+v has the hash %v, want %v", local.Config, local.Hash, shared.Hash)
	}

	w.Wait(2 * time.Second)
	before := w.app.viewport.revision
	if w.Wait(time.Second); w.app.viewport.revision != before || w.streamed() != local {
		t.Error("a paused window with a whole view is still at work")
	}

	w.app.land.Levels = 1
	w.Click("Fault: island-key")
	if !w.streamed().IslandKey {
		t.Error("the fault is off")
	}
	w.want("Wrong tiles", "Fault on: island-key")
	w.Click("Faults")
	if w.Click("island-key"); w.app.islandKeyFault() {
		t.Error("the Faults menu left the fault on")
	}

	w.app.open(yard(t))
	if w.idle(); w.app.hasTerrain() || w.app.land.View() != nil || w.Has("Workers") {
		t.Error("a user's level has a terrain")
	}
}
