package overlays

import (
	"fmt"
	"image/color"

	"plumbline/internal/figure"
	"plumbline/internal/render"
	"plumbline/internal/render/palette"
	"plumbline/internal/workload"
	"plumbline/internal/world"
	"plumbline/spatial"
	"plumbline/spatial/cache"
)

// Cache draws the outcomes of look-aheads as a heatmap on the floors where they were asked. It fades by ticks,
// not by the clock, and starts afresh when the cache does.
type Cache struct {
	fade    int // seconds; zero for the default
	log     cacheLog
	work    CacheWork
	heat    tileMap
	heated  uint64
	version Version[tileKey]
}

// tileKey is all that the heatmap depends on.
type tileKey struct {
	table       *cache.Table
	ticks, fade int
	side        float32
}

const (
	defaultCacheFade = 30  // seconds: long enough for a few dozen walkers to leave trails
	latticeSpacing   = .5  // metres between the columns that walkers ask for
	leastTileShare   = 130 // a tile is at least the picture's height over this, so that a large level still reads
)

var cacheLooks = [CacheOutcomes]struct {
	color color.NRGBA
	shape render.Shape
}{
	PrivateHit: {palette.Hit, render.Square},
	SharedHit:  {palette.SkyBlue, render.Circle},
	CacheMiss:  {palette.Orange, render.Frame},
}

// Color returns the colour that stands for the outcome.
func (o CacheOutcome) Color() color.NRGBA { return cacheLooks[o].color }

// Fade returns the seconds, of the world's time, that a look-ahead takes to fade away.
func (k *Cache) Fade() int {
	if k.fade == 0 {
		return defaultCacheFade
	}
	return k.fade
}

// SetFade sets those seconds, from 1 to MaxCacheFade.
func (k *Cache) SetFade(seconds int) { k.fade = min(max(seconds, 1), MaxCacheFade) }

func (k *Cache) observe(w *world.World) {
	k.log.attach(w)
	gap := float32(storeyGap * w.UnitsPerMetre)
	for i := range w.Frame.Events {
		if e := &w.Frame.Events[i]; e.Op == workload.LookAhead && e.A.Finite() {
			p := place{e.A[0], e.A[2], e.N}
			k.log.add(p, e.ID, visit{storeyOf(w.Answers.HeightsOf(i), e.A[1], gap), int32(w.Ticks), cacheOutcomeOf(w.Costs[i].Paths)}, gap)
			k.work.add(laneAsk{p, uint8(world.LaneOf(e.ID))})
		}
	}
}

// Recent counts the look-aheads that are still on the heatmap, to the nearest second.
func (k *Cache) Recent(s *Stage) CacheCounts {
	k.log.attach(s.World)
	return k.log.since(s.World.Ticks - k.Fade()*workload.TicksPerSecond)
}

// History returns what has happened to a CacheColumn target, or false if nothing is remembered.
func (k *Cache) History(s *Stage, t Target) (ColumnHistory, bool) {
	k.log.attach(s.World)
	if h := k.log.find(place{t.Point[0], t.Point[2], t.ID}); h != nil {
		return *h, true
	}
	return ColumnHistory{}, false
}

// Work returns a copy of the latest look-aheads, whichever settings served them.
func (k *Cache) Work() *CacheWork { return k.work.clone() }

// LookAheadAt returns the query that asks for a CacheColumn target.
func LookAheadAt(t Target) workload.Event {
	return workload.Event{Op: workload.LookAhead, ID: workload.User, N: t.ID, A: t.Point}
}

// Draw implements Painter.
func (k *Cache) Draw(s *Stage, c *Canvas) {
	k.log.attach(s.World)
	key := tileKey{k.log.table, s.World.Ticks, k.Fade(), tileSide(s)}
	version := k.version.Of(key)
	if version != k.heated {
		k.heated = version
		k.gather(key, s.Metre())
	}
	c.Layer(render.Layer{Merge: true, Paint: k.heat.paint}, version)

	if x := s.Explained(); x != nil && x.Event.Op == workload.LookAhead {
		drawCachedColumn(s, c, Target{Kind: CacheColumn, ID: x.Event.N, Point: x.Event.A}, palette.Accent)
	}
	if s.Hovered.Kind == CacheColumn {
		c.Marker(s.Hovered.Point, render.Ring, 13, render.Style{Color: palette.Text, XRay: true})
	}
	if s.Selected.Kind == CacheColumn {
		drawCachedColumn(s, c, s.Selected, palette.Text)
	}
	c.Legend(k.legend(s, key.side))
}

// tileSide is the lattice's spacing, doubled until a tile at the camera's target is large enough to see.
func tileSide(s *Stage) float32 {
	view := s.Camera().View(leastTileShare, leastTileShare)
	least := float32(view.PixelSize(s.Camera().Target()))
	side := latticeSpacing * s.Metre()
	for side < least {
		side *= 2
	}
	return side
}

// gather rebuilds the heatmap from the log.
func (k *Cache) gather(key tileKey, metre float32) {
	perTick := 1 / float32(key.fade*workload.TicksPerSecond)
	freshness := func(tick int32) float32 { return 1 - float32(key.ticks-int(tick))*perTick }
	k.heat.reset(key.side, latticeSpacing*metre/2, storeyGap*metre, len(k.log.columns))
	for i := range k.log.columns {
		h := &k.log.columns[i]
		for _, v := range h.visits {
			if weight := freshness(v.tick); v.tick > 0 && weight > 0 {
				k.heat.add(h.place, v, weight)
			}
		}
	}
	k.heat.finish(freshness)
}

// drawCachedColumn draws a column through the heights that are its value.
func drawCachedColumn(s *Stage, c *Canvas, t Target, col color.NRGBA) {
	const mostLabels = 4
	style := render.Style{Color: col, Width: 1.5, XRay: true}
	top, bottom := t.Point, t.Point
	for i, y := range s.World.Ask(LookAheadAt(t), nil).Heights {
		at := spatial.Vec3F{t.Point[0], y, t.Point[2]}
		top[1], bottom[1] = max(top[1], y), min(bottom[1], y)
		if c.Marker(at, render.Diamond, 7, style); i < mostLabels {
			c.Label(at, "y "+figure.Number(y), style)
		}
	}
	top[1] += s.Metre()
	c.Line(top, bottom, style)
	c.Marker(t.Point, render.Ring, 15, style)
}

func (k *Cache) legend(s *Stage, side float32) render.Legend {
	counts := k.Recent(s)
	l := render.Legend{Title: fmt.Sprintf("Cache: %s in the last %d s", figure.Plural(counts.Total(), "look-ahead"), k.Fade())}
	for o, look := range cacheLooks {
		l.Swatches = append(l.Swatches, render.Swatch{
			Color: look.color, Shape: look.shape, Label: CacheOutcome(o).String(), Value: figure.Percent(counts[o], counts.Total()),
		})
	}
	switch across := int(side/(latticeSpacing*s.Metre()) + .5); {
	case counts.Total() == 0:
		l.Lines = []string{"Entities look ahead as they walk."}
	case across > 1:
		l.Lines = []string{fmt.Sprintf("A tile is the commonest of %d×%d columns.", across, across), "Older ones are fainter."}
	default:
		l.Lines = []string{"A tile is a column's latest outcome.", "Older ones are fainter."}
	}
	return l
}

// pick returns the newest column of the tile at a point.
func (k *Cache) pick(_ *Stage, at render.Pick) (Target, bool) {
	t := k.heat.at(at.Position.F())
	if t == nil {
		return Target{}, false
	}
	return Target{Kind: CacheColumn, ID: t.place.room, Point: spatial.Vec3F{t.place.x, t.newest.y, t.place.z}}, true
}
