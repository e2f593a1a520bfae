package app

import (
	"fmt"
	"time"

	"plumbline/internal/figure"
	"plumbline/internal/world"
	"plumbline/viewer/internal/ui"
)

var speeds = []float64{.1, .25, .5, 1, 2, 4, 8}

// meter counts the frames of the last half second.
type meter struct {
	since  time.Duration
	frames int
	rate   float64
}

func (m *meter) count(now time.Duration) {
	if m.frames++; now-m.since >= time.Second/2 {
		*m = meter{since: now, rate: float64(m.frames) / (now - m.since).Seconds()}
	}
}

func (a *App) drawStatusBar(r ui.Rect) {
	c, p := a.ui, &a.playback
	c.Pane(r)
	r = r.Inset(ui.Pad, 0)
	c.Bar(r.CutLeft(sidebarWidth), func() {
		icon, label := ui.IconPlay, "Play (Space)"
		if p.playing {
			icon, label = ui.IconPause, "Pause (Space)"
		}
		if c.IconButton(icon, label+"##play") {
			p.playing = !p.playing
		}
		if c.IconButton(ui.IconStepForward, "One tick on (.)") {
			a.stepForward()
		}
		a.drawSpeed()
		c.Label(fmt.Sprint("tick ", a.stage.World.Frame.Tick), ui.Style{Font: ui.Mono})
	})

	rate := "paused"
	if p.meter.count(a.now); p.playing {
		rate = fmt.Sprintf("%.0f fps", p.meter.rate)
	}
	c.Text(r.CutRight(64), rate, ui.Style{Font: ui.Mono, Color: ui.Dim, Align: ui.AlignRight})
	for _, f := range a.features {
		if f.status != nil {
			f.status(&r)
		}
	}
	a.drawUsage(r)
}

func (a *App) drawSpeed() {
	chosen := 0
	labels := make([]string, len(speeds))
	for i, speed := range speeds {
		if labels[i] = fmt.Sprintf("%g×", speed); speed == a.playback.speed {
			chosen = i
		}
	}
	if a.ui.Dropdown("##speed", &chosen, labels...) {
		a.playback.speed = speeds[chosen]
	}
}

// drawUsage sums up what each index did in the last tick, if there is room. The list of paths has the same figures.
func (a *App) drawUsage(r ui.Rect) {
	width := min(r.W/float32(world.Indexes), 240)
	if width < 200 {
		return
	}
	for index, work := range a.stage.World.Usage.Of {
		cell := r.CutLeft(width)
		a.ui.TipAt(cell, fmt.Sprintf("This tick: %s queries, %s cells, %s nodes, %s tests.",
			figure.Count(work.Queries), figure.Count(work.Cells), figure.Count(work.Nodes), figure.Count(work.Tests)))
		name := world.Index(index).String()
		a.ui.Text(cell.CutLeft(ui.TextWidth(name, ui.Style{})+ui.Pad), name, ui.Style{Color: ui.Dim})
		a.ui.Text(cell, fmt.Sprintf("%s in %s", figure.Count(work.Queries), figure.Duration(work.Time)), ui.Style{Font: ui.Mono})
	}
}
