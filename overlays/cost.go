package overlays

import (
	"fmt"
	"image/color"
	"math"

	"plumbline/internal/cost"
	"plumbline/internal/figure"
	"plumbline/internal/render"
	"plumbline/internal/render/palette"
	"plumbline/loaders"
	"plumbline/spatial"
)

// Cost colours each floor by the triangle tests of a floor query from just above it.
type Cost struct {
	// Fit stretches the colours over this index's own range. Otherwise they run from one test to a scan of the whole
	// level, whatever the layout.
	Fit bool

	sample  *cost.Sample
	solid   int32 // triangles in the level
	tests   cost.Tests
	heat    heatmap
	version Version[costInputs]
}

type costInputs struct {
	meter *cost.Meter
	scale render.Scale
	pass  int
}

// costLift is how far above a floor its query starts, in metres.
const costLift = .05

// costRamp is magma without its black end, and changing fastest at the start, where the tuned layout lives.
var costRamp = func() *palette.Ramp {
	var r palette.Ramp
	for i := range r {
		r[i] = palette.Magma.At(float32(.2 + .77*math.Pow(float64(i)/255, .8)))
	}
	return &r
}()

// Measures returns the meter of the world's column index as it is now, and the level's sample.
func (o *Cost) Measures(s *Stage) (*cost.Meter, *cost.Sample) {
	if o.sample == nil {
		o.heat.lift = costLift * s.Metre()
		o.sample = cost.NewSample(s.Level, o.heat.lift)
		for _, m := range s.Level.Meshes {
			if m.Role&loaders.Solid != 0 {
				o.solid += m.Count
			}
		}
	}
	if g := s.World.Ground; o.heat.meter == nil || o.heat.meter.Ground.Columns != g.Columns {
		o.heat.use(cost.NewMeter(g))
		o.tests = o.heat.meter.Summarise(o.sample)
	}
	return o.heat.meter, o.sample
}

// TestsAt returns the count that the overlay stands for at a point on a surface.
func (o *Cost) TestsAt(s *Stage, p spatial.Vec3F) int32 {
	o.Measures(s)
	return o.heat.above(p)
}

// Color returns the colour of a count.
func (o *Cost) Color(tests int32) color.NRGBA {
	scale := o.scale()
	return scale.Color(float64(tests))
}

func (o *Cost) scale() render.Scale {
	scale := render.Scale{Ramp: costRamp, Min: 1, Max: float64(max(o.solid, 2)), Log: true, Whole: true, Unit: "tests per query"}
	if o.Fit && o.tests.Worst > o.tests.Least {
		scale.Min = float64(max(o.tests.Least, 1))
		scale.Max = max(float64(o.tests.Worst), scale.Min+1)
	}
	return scale
}

// Draw implements Painter.
func (o *Cost) Draw(s *Stage, c *Canvas) {
	meter, _ := o.Measures(s)
	c.Unfinished = o.heat.refine(c.View) || c.Unfinished
	scale := o.scale()
	o.heat.colourBy(scale)
	c.Layer(render.Layer{Merge: true, Paint: func(span *render.Span) {
		if span.Mesh == s.mesh {
			o.heat.paint(span)
		}
	}}, o.version.Of(costInputs{meter, scale, o.heat.pass}))

	lines := []string{"No solid floor to ask about."}
	if len(o.sample.Even) > 0 {
		lines = []string{
			fmt.Sprintf("mean %s, p99 %s, worst %s", o.tests.MeanText(), figure.Count(o.tests.P99), figure.Count(o.tests.Worst)),
			"One scale for every layout.",
		}
		if o.Fit && o.tests.Worst > o.tests.Least {
			lines[1] = "Scale fitted to this layout alone."
		}
	}
	c.Legend(render.Legend{Title: "Floor cost, " + s.World.Settings.Column.Layout, Scale: scale, Lines: lines})
}
