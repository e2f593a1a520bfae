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

// tick plays one tick. At the end of the source, or on an error, it pauses; a log that is followed may yet grow.
func (a *App) tick() {
	if err := a.deck.Step(); err != nil {
		ended := errors.Is(err, io.EOF)
		if a.playback.playing = ended && a.log.tailing && a.playback.playing; !ended {
			a.fail("play", err)
		}
		return
	}
	if a.deck.Player() != a.stage.Player {
		a.jump()
		return
	}
	a.stage.Observe()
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

func (a *App) stepBack() { a.seek(a.deck.Position() - 1) }

// togglePlay pauses or plays. A recording that has ended plays again from its start.
func (a *App) togglePlay() {
	playing := !a.playback.playing
	if chart := a.deck.Chart(); playing && a.deck.File() != nil && a.deck.Position() == chart.End()-1 {
		a.seek(chart.First)
	}
	a.playback.playing = playing
}

// seek pauses at a position of the timeline, or the nearest that there is.
func (a *App) seek(position int) {
	a.playback.playing = false
	if position = a.deck.Chart().Clamp(position); position != a.deck.Position() {
		a.replay(position)
	}
}

func (a *App) replay(position int) {
	if err := a.deck.Seek(position); err != nil {
		a.fail("play", err)
	}
	a.withdraw("stop")
	a.jump()
}

// goLive leaves the last thirty seconds, and plays on.
func (a *App) goLive() {
	a.seek(a.deck.Chart().End())
	a.playback.playing = true
}

// jump shows the deck's frame, which does not follow the one that was shown before.
func (a *App) jump() {
	a.stage.Jump(a.deck.Player())
	a.redraw()
	for _, f := range a.features {
		call(f.jumped)
	}
}
