package app

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"plumbline/internal/figure"
	"plumbline/internal/workload"
	"plumbline/internal/world"
	"plumbline/loaders"
	"plumbline/overlays"
	"plumbline/spatial"
	"plumbline/spatial/schema"
	"plumbline/viewer/internal/ui"
)

// entityTreeOps are the queries that go to the entities' trees, those with most to show first.
var entityTreeOps = []workload.Op{workload.Sphere, workload.Box, workload.Nearest, workload.Cast, workload.Seen, workload.Count}

// marginTicks is how many of the latest ticks a setting's figures are the mean of.
const marginTicks = 120

// marginTrial is what the entities' trees did under one setting.
type marginTrial struct {
	loaders.RTreeSettings
	ticks                    int
	reinserts, falses, empty [marginTicks]int64
}

func (t *marginTrial) mean(counts *[marginTicks]int64) (mean float64) {
	for _, n := range counts {
		mean += float64(n)
	}
	return mean / float64(max(min(t.ticks, marginTicks), 1))
}

func (t *marginTrial) text(counts *[marginTicks]int64) string {
	switch mean := t.mean(counts); {
	case t.ticks == 0:
		return "-"
	case mean < 100:
		return fmt.Sprintf("%.1f", mean)
	default:
		return figure.Count(int64(mean))
	}
}

// marginPanel tunes the entities' trees.
type marginPanel struct {
	*App
	trials []*marginTrial // the present setting's is last
}

func entityTreeFeature(a *App) feature {
	p := &marginPanel{App: a}
	return feature{
		opened: func(old *overlays.Stage) {
			if p.trials = nil; old != nil && old.On("entitytree") {
				was := overlays.PainterOf[*overlays.EntityTree](old)
				a.stage.ShowEntityTree(was.Kind(old))
				a.entityTree().Hidden = was.Hidden
			}
		},
		update: func() { a.stage.World.CountFalseCandidates(p.showing()) },
		ticked: p.count,
		controls: func() {
			if p.showing() {
				a.ui.Section("Margin and filter", true, p.drawControls)
			}
		},
		inspect: func() {
			if !p.showing() {
				return
			}
			if p.present(); len(p.trials) > 1 {
				a.ui.Section("Settings tried", true, p.inspectTrials)
			}
			a.ui.Section("Component", true, a.inspectComponent)
		},
	}
}

func (a *App) entityTree() *overlays.EntityTree {
	return overlays.PainterOf[*overlays.EntityTree](a.stage)
}

func (p *marginPanel) showing() bool {
	return p.stage.On("entitytree") || p.stage.On("fatboxes") || p.stage.On("occupancy")
}

// present returns the trial of the world's setting. Those that a slider only passed through are dropped.
func (p *marginPanel) present() *marginTrial {
	const mostTrials, fewestTicks = 8, 20
	settings := p.stage.World.Settings.RTree
	if n := len(p.trials); n == 0 || p.trials[n-1].RTreeSettings != settings {
		p.trials = slices.DeleteFunc(p.trials, func(t *marginTrial) bool { return t.ticks < fewestTicks || t.RTreeSettings == settings })
		p.trials = append(p.trials[max(len(p.trials)+1-mostTrials, 0):], &marginTrial{RTreeSettings: settings})
	}
	return p.trials[len(p.trials)-1]
}

func (p *marginPanel) count() {
	if !p.showing() {
		return
	}
	t, usage := p.present(), &p.stage.World.Usage
	at, work := t.ticks%marginTicks, &usage.Of[world.RTree]
	t.reinserts[at], t.falses[at], t.empty[at] = work.Reinserts, work.FalseCandidates, usage.Paths.Of(spatial.TreeOccupancyReject)
	t.ticks++
}

func (p *marginPanel) drawControls() {
	c, t := p.ui, p.present()
	most := 1e-9
	for _, tried := range p.trials {
		most = max(most, tried.mean(&tried.reinserts), tried.mean(&tried.falses))
	}
	bar := func(label string, counts *[marginTicks]int64, color ui.Color, tip string) {
		c.KeyValue(label, t.text(counts))
		c.Tip(tip)
		r := c.Last()
		c.Fill(ui.Rect{X: r.X, Y: r.Bottom() - 2, W: r.W * float32(t.mean(counts)/most), H: 3}, 1, color)
	}
	p.tune(func(settings *loaders.Settings) {
		tree := &settings.RTree
		if c.Slider("Margin", &tree.Margin, ui.Range{Max: 4, Unit: "m"}).Changed {
			tree.Margin = math.Round(tree.Margin*20) / 20
		}
		c.Tip("The room round each entity. More means fewer reinserts, and more false candidates.")
		bar("reinserts a tick", &t.reinserts, ui.Rejected, "Entities that left their fat boxes, in all components.")
		bar("false candidates", &t.falses, ui.Fault, "In a tick: entities whose fat boxes a query reached, though not their bounds.")
		cell := ui.Range{Max: 64, Steps: ui.Integer, Format: func(v float64) string {
			if v == 0 {
				return "off"
			}
			return figure.Number(v) + " m"
		}}
		c.Slider("Occupancy cell", &tree.Cell, cell)
		c.Tip("Smaller cells turn more queries away, and cost more on each reinsert.")
		c.KeyValue("turned away a tick", t.text(&t.empty))
		c.Tip("Queries that some component answered from its occupancy cells alone.")
	})
	if t.ticks == 0 && !p.playback.playing {
		p.note("Play to count them.")
	}
}

func (p *marginPanel) inspectTrials() {
	rows := slices.SortedFunc(slices.Values(p.trials), func(a, b *marginTrial) int {
		return cmp.Or(cmp.Compare(a.Margin, b.Margin), cmp.Compare(a.Cell, b.Cell))
	})
	selected := slices.Index(rows, p.present())
	picked := p.ui.List("margins tried", ui.List{
		Count: len(rows), Selected: &selected, Height: float32(len(rows)+2) * ui.RowHeight,
		Columns: []ui.Column{{Title: "Margin"}, figureColumn("Cell", 36), figureColumn("Reins.", 54), figureColumn("False", 54), figureColumn("Away", 54)},
		Item: func(row int) ui.Item {
			t := rows[row]
			return ui.Item{Cells: []string{figure.Number(t.Margin), figure.Number(t.Cell), t.text(&t.reinserts), t.text(&t.falses), t.text(&t.empty)}}
		},
	})
	if picked.Clicked >= 0 {
		p.tune(func(settings *loaders.Settings) { settings.RTree = rows[picked.Clicked].RTreeSettings })
	}
	p.note("Reinserts, false candidates and queries turned away, a tick. Each setting was counted on its own ticks.")
}

// drawTreeChoice chooses between the level's tree and those of the components that have entities.
func (a *App) drawTreeChoice() {
	s, t := a.stage, a.entityTree()
	names, chosen := []string{"the level's"}, 0
	var kinds []workload.Kind
	for kind := range workload.Kinds {
		shown := s.On("entitytree") && kind == t.Kind(s)
		if shown {
			chosen = len(names)
		}
		if shown || s.World.Component(kind).Len() > 0 || s.Crowd != nil && kind < workload.GameBox {
			names, kinds = append(names, kind.String()), append(kinds, kind)
		}
	}
	if a.ui.Dropdown("Tree", &chosen, names...) {
		if chosen == 0 {
			s.ShowLevelTree()
		} else {
			s.ShowEntityTree(kinds[chosen-1])
		}
	}
	if a.ui.Tip("The level's triangles, or the entities of one component."); s.On("entitytree") {
		a.drawCategories()
	}
}

// drawCategories offers each category bit that some entity has.
func (a *App) drawCategories() {
	s, t := a.stage, a.entityTree()
	present := t.Hidden
	for _, part := range s.World.Registry().Parts() {
		for root := range part.Nodes(0) {
			present |= root.Categories
		}
	}
	items, masks := []ui.MenuItem{{Label: "Every category", Checked: t.Hidden == 0}}, []uint32{t.Hidden}
	for rest := present; rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros32(rest)
		item, mask := ui.MenuItem{Label: fmt.Sprint("bit ", bit)}, uint32(1)<<bit
		if s.Crowd != nil && mask == workload.Guard {
			item.Label, item.Hint = "guard", item.Label
		} else if s.Crowd != nil && bit < int(workload.GameBox) {
			item.Label, item.Hint = workload.Kind(bit).String(), item.Label
		}
		item.Checked = t.Hidden&mask == 0
		items, masks = append(items, item), append(masks, mask)
	}
	label := "Categories: all"
	if t.Hidden != 0 {
		label = fmt.Sprintf("Categories: %d of %d", bits.OnesCount32(present&^t.Hidden), bits.OnesCount32(present))
	}
	if i := a.ui.Menu(label+"##categories", items...); i >= 0 {
		t.Hidden ^= masks[i]
	}
	a.ui.Tip("Draw only the entities and nodes of these categories. It is also the mask of your own query.")
}

func (a *App) inspectComponent() {
	c := a.ui
	part := a.stage.World.Component(a.entityTree().Kind(a.stage))
	d := part.Definition()
	a.textRow("name", fmt.Sprintf("%s, revision %d", d.Name, d.Revision))
	c.KeyValue("struct", d.Struct)
	c.KeyValue("field", d.Field+" "+d.Type.String())
	a.textRow("mode", fmt.Sprint(d.Mode, ", ", d.Storage))
	if d.Mode == schema.Dynamic {
		c.KeyValue("margin", figure.Number(d.Margin))
	}
	c.KeyValue("occupancy cell", figure.Number(d.Cell))
	c.KeyValue("default category", fmt.Sprintf("%#b", d.Category))
	c.KeyValue("entities", figure.Count(part.Len()))
}

func (a *App) inspectEntityQuery(x *world.Explanation, m *overlays.TreeMap) {
	var found, falses int
	for _, candidate := range x.Candidates {
		if candidate.False && int32(candidate.Kind) == m.Part-1 {
			falses++
		}
	}
	for _, id := range x.IDs {
		if body := a.stage.World.Committed(id); body != nil && int32(body.Kind) == m.Part-1 {
			found++
		}
	}
	if x.Event.Op.ListsIDs() {
		a.ui.KeyValue("found here, and in all", figure.Count(found)+", "+figure.Count(len(x.IDs)))
	} else {
		a.textRow("found", x.Describe(x.Event.Op))
	}
	if a.ui.KeyValue("false candidates here", figure.Count(falses)); m.Vacant {
		a.note("The occupancy filter found its cells empty, so no node was opened.")
	}
}
