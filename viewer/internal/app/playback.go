package app

import (
	"errors"
	"io"
	"time"

	"plumbline/internal/workload"
)

// tickBudget is how long a frame may spend catching up. Past it the world slows down, and the window does not.
const tickBudget = 12 * time.Millisecond

type playback struct {
	playing bool
	speed   float64
	owed    float64 // ticks that the clock is ahead by
	meter   meter
}

// advance plays the ticks that have come due.
func (a *App) advance() {
	p := &a.playback
	if !p.playing {
		p.owed = 0
		return
	}
	p.owed += a.dt * p.speed * workload.TicksPerSecond
	for start := time.Now(); p.owed >= 1 && p.playing; p.owed-- {
		if time.Since(start) > tickBudget {
			p.owed = 0
			return
		}
		a.tick()
	}
}

// tick plays one tick. At the end of the source, or on an error, it pauses.
func (a *App) tick() {
	if err := a.stage.Step(); err != nil {
		if a.playback.playing = false; !errors.Is(err, io.EOF) {
			a.fail("play", err)
		}
		return
	}
	if stop := a.stage.FollowStop(); stop != nil {
		a.playback.playing = false
		a.warn("stop", stop.String())
	}
	a.redraw()
	for _, f := range a.features {
		call(f.ticked)
	}
}

func (a *App) stepForward() {
	a.playback.playing = false
	a.tick()
}
