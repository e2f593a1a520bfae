package overlays

import (
	"fmt"
	"image/color"
	"math"

	"plumbline/internal/figure"
	"plumbline/internal/play"
	"plumbline/internal/render"
	"plumbline/internal/render/palette"
	"plumbline/internal/workload"
	"plumbline/internal/world"
	"plumbline/spatial"
)

// Tree draws the level's R-tree: the nodes at one depth, or the entries of the selected node, by what a query did
// with each. Surfaces take the colour of their leaf, which shows the query's reach where boxes would hide it.
type Tree struct {
	ProbeRay    bool // show the probe's ray, not its frustum, unless another ray or frustum is followed
	ReachedOnly bool // leave out the nodes that the query never reached

	depth    int
	hasDepth bool
	nodes    *TreeMap
	query    *world.Explanation // what the fates are of
	tints    []color.NRGBA      // by leaf
	tinted   uint64
	version  Version[treeTint]
}

// treeTint is all that the surfaces' colours depend on.
type treeTint struct {
	nodes          *TreeMap
	fates          uint64
	focus, hovered int32
}

// fateLooks gives each fate a colour, a sign in the legend and a kind of outline.
var fateLooks = [nodeFates]struct {
	color   color.NRGBA
	shape   render.Shape
	legend  string
	width   float32
	corners bool
}{
	NodeUnreached: {palette.Dim, render.Dash, "never reached (faint)", 1, true},
	NodeMasked:    {palette.Yellow, render.Cross, "masked: nothing solid", 1, true},
	NodeSkipped:   {palette.Purple, render.Plus, "skipped (corners)", 1.5, true},
	NodeVisited:   {palette.Orange, render.Frame, "visited (outline)", 1.25, false},
	NodeAccepted:  {palette.Hit, render.Square, "accepted whole (filled)", 1.5, false},
}

// Color returns the colour that stands for the fate.
func (f NodeFate) Color() color.NRGBA { return fateLooks[f].color }

// Map returns the level's tree, with the fates under [Tree.Query].
func (t *Tree) Map(s *Stage) *TreeMap {
	if tree := s.World.Ground.Tree; t.nodes == nil || t.nodes.Tree != tree {
		t.nodes, t.query = newTreeMap(tree, len(s.Level.Triangles)), nil
	}
	if x := t.Query(s); x != t.query {
		var steps []spatial.Step
		if t.query = x; x != nil {
			steps = x.Trace.Steps
		}
		t.nodes.follow(steps)
	}
	return t.nodes
}

// Query returns the query on show: the followed one if it went through the tree, or else the probe's, or nil.
func (t *Tree) Query(s *Stage) *world.Explanation {
	if x := s.Explained(); x != nil && (x.Event.Op == workload.Ray || x.Event.Op == workload.Frustum) {
		return x
	}
	q := play.Query{Asker: workload.Probe, Op: workload.Frustum}
	if t.ProbeRay {
		q.Op = workload.Ray
	}
	return s.World.Explain(q.In(s.World.Frame))
}

// Depth returns the depth that is drawn while no node is selected. Until one is set, it suits the level.
func (t *Tree) Depth(s *Stage) int {
	m := t.Map(s)
	if !t.hasDepth {
		return m.legibleDepth()
	}
	return max(min(t.depth, len(m.Layers)-1), 0)
}

// SetDepth chooses the depth to draw. The root's is zero.
func (t *Tree) SetDepth(depth int) { t.depth, t.hasDepth = depth, true }

// Focus returns the node that has been walked down to: the selected one, or the selected triangle's leaf, or -1.
func (t *Tree) Focus(s *Stage) int32 {
	switch s.Selected.Kind {
	case TreeNode:
		return s.Selected.ID
	case Triangle:
		return t.Map(s).leafOf[s.Selected.ID]
	}
	return -1
}

// Draw implements Painter.
func (t *Tree) Draw(s *Stage, c *Canvas) {
	m := t.Map(s)
	if len(m.Nodes) == 0 {
		c.Legend(render.Legend{Title: "R-tree", Lines: []string{"The tree is empty."}})
		return
	}
	focus, hovered := t.Focus(s), int32(-1)
	if s.Hovered.Kind == TreeNode {
		hovered = s.Hovered.ID
	}
	t.tint(s, c, treeTint{m, m.changes, focus, hovered})

	depth := t.Depth(s)
	shown, title := m.byDepth[depth], fmt.Sprintf("R-tree depth %d of %d: %s", depth, len(m.Layers)-1, figure.Plural(m.Layers[depth].Nodes, "node"))
	if focus >= 0 {
		shown, title = m.Entries(focus), fmt.Sprintf("R-tree node %d: its %s", focus, figure.Plural(m.Nodes[focus].Entries, "node"))
		if m.Nodes[focus].Leaf {
			drawLeaf(s, c, shown)
			shown, title = []int32{focus}, fmt.Sprintf("R-tree leaf %d: %s", focus, figure.Plural(m.Nodes[focus].Items, "triangle"))
		}
	}
	var counts [nodeFates]int
	for _, id := range shown {
		counts[m.Fates[id]]++
	}
	for fate := range nodeFates {
		if fate != NodeUnreached || !t.ReachedOnly || focus >= 0 {
			t.drawNodes(s, c, shown, fate, counts[fate], focus >= 0)
		}
	}
	t.outline(c, focus, palette.Accent)
	if hovered != focus {
		t.outline(c, hovered, palette.Text)
	}
	if t.query != nil && t.query.Event.Op == workload.Ray {
		drawRay(s, c, t.query)
	}
	c.Legend(t.legend(s, title, counts))
}

// drawNodes draws those of some nodes that have one fate. The more there are, the fainter each is.
func (t *Tree) drawNodes(s *Stage, c *Canvas, ids []int32, fate NodeFate, count int, focused bool) {
	const mostBoxes = 6000 // beyond this they are a fog, and the tinted surfaces say more
	if count > mostBoxes {
		return
	}
	look := fateLooks[fate]
	opacity := float32(min(max(math.Sqrt(30/float64(count)), .25), .95))
	if fate == NodeUnreached && !focused {
		opacity *= .55
	}
	for _, id := range ids {
		box := t.nodes.Nodes[id].Bounds
		if t.nodes.Fates[id] != fate || !focused && !s.trim(&box) {
			continue
		}
		style := render.Style{Color: palette.Alpha(look.color, opacity), Width: look.width, XRay: focused || fate >= NodeVisited && count <= 100}
		if focused { // otherwise a click goes by the surface, as the line nearest to the pointer would be anyone's
			style.ID = Target{Kind: TreeNode, ID: id}.mark()
		}
		if look.corners && !focused {
			drawCorners(c, box, s.Metre(), style)
			continue
		}
		if look.corners {
			style.Dash = 3
		}
		c.WireBox(box, style)
		if fate == NodeAccepted && count <= 100 {
			c.FillBox(box, render.Style{Color: palette.Alpha(look.color, .07*opacity)})
		}
	}
}

// trim cuts a box off at the cut plane, and reports whether the plane and room isolation leave any of it.
func (s *Stage) trim(box *spatial.AABB3F) bool {
	if s.cutting() {
		box.Max[1] = min(box.Max[1], s.CutHeight)
	}
	return !box.Empty() && (s.Isolated == EveryRoom || box.Touches(s.RoomBounds(s.Isolated)))
}

// drawCorners draws the ends of a box's edges, each at most reach long.
func drawCorners(c *Canvas, box spatial.AABB3F, reach float32, style render.Style) {
	size := box.Size()
	for corner := range 8 {
		at, inward := box.Min, spatial.Vec3F{1, 1, 1}
		for axis := range at {
			if corner>>axis&1 != 0 {
				at[axis], inward[axis] = box.Max[axis], -1
			}
		}
		for axis := range at {
			if to := at; size[axis] > 0 {
				to[axis] += inward[axis] * min(size[axis]/4, reach)
				c.Line(at, to, style)
			}
		}
	}
}

func drawLeaf(s *Stage, c *Canvas, triangles []int32) {
	for _, id := range triangles {
		triangle, mark := s.Level.Triangles[id], Target{Kind: Triangle, ID: id}.mark()
		c.Triangle(triangle, render.Style{Color: palette.Alpha(palette.Accent, .2), XRay: true, ID: mark})
		c.Loop(triangle[:], render.Style{Color: palette.Text, XRay: true})
	}
}

// outline picks one node out, unless its id is negative.
func (t *Tree) outline(c *Canvas, id int32, col color.NRGBA) {
	if id >= 0 {
		c.WireBox(t.nodes.Nodes[id].Bounds, render.Style{Color: col, Width: 2, XRay: true})
	}
}

func drawRay(s *Stage, c *Canvas, x *world.Explanation) {
	e, style := &x.Event, render.Style{Color: palette.Text, Width: 2, XRay: true}
	length, text := min(e.R, e.A.Sub(s.Level.Bounds.Center()).Len()+s.Level.Bounds.Size().Len()), "no hit"
	if x.Answer.Hit {
		length, text = x.Answer.Value, "hit at "+figure.Number(x.Answer.Value)
	}
	end := e.A.Add(e.B.Scale(length))
	c.Line(e.A, end, style)
	c.Marker(e.A, render.Circle, 6, style)
	if x.Answer.Hit {
		style.Color = palette.Hit
		c.Loop(s.Level.Triangles[x.Answer.Triangle][:], style)
		c.Marker(end, render.Ring, 12, style)
	}
	c.Label(end, text, style)
}

// tint colours each triangle by the fate of its leaf, and lights up those under the hovered node.
func (t *Tree) tint(s *Stage, c *Canvas, key treeTint) {
	m, version := t.nodes, t.version.Of(key)
	if version != t.tinted {
		t.tinted, t.tints = version, append(t.tints[:0], make([]color.NRGBA, len(m.Nodes))...)
		for _, leaf := range m.byDepth[len(m.byDepth)-1] {
			fate, inFocus := m.Fates[leaf], m.holds(key.focus, leaf)
			switch {
			case key.hovered != key.focus && m.holds(key.hovered, leaf):
				t.tints[leaf] = palette.Alpha(palette.Text, .6)
			case fate >= NodeVisited && (inFocus || key.focus < 0):
				t.tints[leaf] = palette.Alpha(fate.Color(), .5)
			case inFocus:
				t.tints[leaf] = palette.Alpha(palette.Accent, .45)
			}
		}
	}
	c.Layer(render.Layer{Paint: func(span *render.Span) {
		if span.Mesh != s.mesh {
			return
		}
		if leaf := m.leafOf[span.Triangle]; leaf >= 0 && t.tints[leaf].A > 0 {
			span.Fill(t.tints[leaf])
		}
	}}, version)
}

func (t *Tree) legend(s *Stage, title string, counts [nodeFates]int) render.Legend {
	l := render.Legend{Title: title}
	for _, fate := range []NodeFate{NodeVisited, NodeAccepted, NodeSkipped, NodeMasked, NodeUnreached} {
		if look := fateLooks[fate]; fate != NodeMasked || counts[fate] > 0 {
			label := look.legend
			if t.Focus(s) >= 0 {
				label = fate.String()
			}
			l.Swatches = append(l.Swatches, render.Swatch{Color: look.color, Shape: look.shape, Label: label, Value: figure.Count(counts[fate])})
		}
	}
	if x := t.query; x != nil {
		l.Lines = []string{
			fmt.Sprintf("%s of %s:", x.Event.Op, s.AskerName(x.Event.ID)),
			fmt.Sprintf("%s opened, %s", figure.Plural(x.Cost.Nodes, "node"), figure.Plural(x.Cost.Tests, "test")),
		}
	}
	l.Lines = append(l.Lines, "Surfaces take their leaf's colour.")
	return l
}

// pick returns the next step down toward a triangle. Where surfaces take plumb lines, it leaves them be.
func (t *Tree) pick(s *Stage, at render.Pick) (Target, bool) {
	m := t.Map(s)
	if at.Mesh != s.mesh || m.leafOf[at.Triangle] < 0 || s.On("candidates") {
		return Target{}, false
	}
	leaf, focus, depth := m.leafOf[at.Triangle], t.Focus(s), t.Depth(s)
	if leaf == focus {
		return Target{Kind: Triangle, ID: at.Triangle}, true
	} else if m.holds(focus, leaf) {
		depth = m.Nodes[focus].Depth + 1
	}
	return Target{Kind: TreeNode, ID: m.ancestor(leaf, depth)}, true
}

func (*Tree) bounds(s *Stage, t Target) (spatial.AABB3F, bool) {
	if t.Kind != TreeNode {
		return spatial.AABB3F{}, false
	}
	n, ok := s.World.Ground.Tree.Node(t.ID)
	return n.Bounds, ok
}
