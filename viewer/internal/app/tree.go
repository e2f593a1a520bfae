package app

import (
	"fmt"

	"plumbline/internal/figure"
	"plumbline/internal/play"
	"plumbline/internal/workload"
	"plumbline/overlays"
	"plumbline/spatial/rtree"
	"plumbline/viewer/internal/ui"
)

// treeFeature chooses what the R-tree overlay shows, and walks down and up the tree.
func treeFeature(a *App) feature {
	return feature{
		opened: func(old *overlays.Stage) {
			if old != nil {
				was := overlays.PainterOf[*overlays.Tree](old)
				a.tree().ProbeRay, a.tree().ReachedOnly = was.ProbeRay, was.ReachedOnly
			}
		},
		update: func() {
			if a.stage.On("rtree") && a.ui.Shortcut(0, ui.KeyBackspace) {
				a.climbTree()
			}
		},
		controls: func() {
			if a.stage.On("rtree") {
				a.ui.Section("R-tree##controls", true, a.drawTreeControls)
			}
		},
		inspect: func() {
			if !a.stage.On("rtree") {
				return
			}
			if focus := a.tree().Focus(a.stage); focus >= 0 {
				a.ui.Section("Tree node", true, func() { a.inspectTreeNode(focus) })
			}
			a.ui.Section("Query in the tree", true, a.inspectTreeQuery)
			a.ui.Section("Tree by depth", true, a.inspectTreeLayers)
		},
		describe: func(t overlays.Target) string {
			switch {
			case t.Kind == overlays.TreeNode:
				m := a.tree().Map(a.stage)
				return fmt.Sprintf("%s: %s, %s", branchName(m.Nodes[t.ID]), figure.Plural(m.Nodes[t.ID].Items, "triangle"), m.Fates[t.ID])
			case t.Kind == overlays.Triangle && a.stage.On("rtree"):
				return fmt.Sprintf("#%d of %s", t.ID, a.stage.NodeName(t.ID))
			}
			return ""
		},
		click: func(thing, _ overlays.Target) bool {
			mine := thing.Kind == overlays.TreeNode || thing.Kind == overlays.Triangle && a.stage.On("rtree")
			if mine {
				a.choose(thing)
			}
			return mine
		},
		keys: []keyHelp{{"Backspace", "go up the R-tree"}},
	}
}

func (a *App) tree() *overlays.Tree { return overlays.PainterOf[*overlays.Tree](a.stage) }

// branchTarget returns the target of a node of the level's tree, or of nothing for a negative id.
func branchTarget(id int32) overlays.Target {
	if id < 0 {
		return overlays.Target{}
	}
	return overlays.Target{Kind: overlays.TreeNode, ID: id}
}

func branchName(n overlays.Branch) string {
	switch {
	case n.Parent < 0:
		return "root"
	case n.Leaf:
		return fmt.Sprint("leaf ", n.ID)
	}
	return fmt.Sprint("node ", n.ID)
}

// climbTree selects what holds the selection. Above the root is the whole tree again.
func (a *App) climbTree() {
	up := a.tree().Focus(a.stage)
	if up < 0 {
		return
	}
	if a.stage.Selected.Kind == overlays.TreeNode {
		up = a.tree().Map(a.stage).Nodes[up].Parent
	}
	a.choose(branchTarget(up))
}

// showTreeDepth leaves any node that was walked down to, and shows a whole depth.
func (a *App) showTreeDepth(depth int) {
	if a.tree().SetDepth(depth); a.tree().Focus(a.stage) >= 0 {
		a.choose(overlays.Target{})
	}
}

func (a *App) drawTreeControls() {
	c, s, t := a.ui, a.stage, a.tree()
	if deepest := len(t.Map(s).Layers) - 1; deepest > 0 {
		depth := t.Depth(s)
		if c.IntSlider("Depth", &depth, ui.Range{Max: float64(deepest), Steps: ui.Integer}).Changed {
			a.showTreeDepth(depth)
		}
		c.Tip("The root is at depth 0, and the leaves are deepest.")
	}
	if x := t.Query(s); x != nil && s.HasProbe() {
		chosen := -1
		if x.Event.ID == workload.Probe {
			if chosen = 0; x.Event.Op == workload.Ray {
				chosen = 1
			}
		}
		if c.Segmented("tree query", &chosen, "Frustum", "Ray") {
			if t.ProbeRay = chosen == 1; x == s.Explained() {
				s.Follow(play.Query{Asker: workload.Probe, Op: workload.Floor})
			}
		}
		c.Tip("Which of the probe's queries colours the nodes. Click an entity to see its rays.")
	}
	c.Checkbox("Only reached nodes", &t.ReachedOnly, ui.Color{})
	c.Tip("Leave out the nodes under a skipped one, which the query never saw.")
}

// fateReasons explains each outcome.
var fateReasons = map[overlays.NodeFate]string{
	overlays.NodeUnreached: "The query stopped above it.",
	overlays.NodeMasked:    "Nothing in it is of a category that the query asks for.",
	overlays.NodeSkipped:   "Its box is out of the query's reach.",
	overlays.NodeVisited:   "The query opened it and tested its entries.",
	overlays.NodeAccepted:  "It lies wholly inside the query, and needed no tests.",
}

func (a *App) inspectTreeNode(id int32) {
	c, m := a.ui, a.tree().Map(a.stage)
	n := m.Nodes[id]
	for depth, step := range m.Path(id) {
		item := ui.Item{Cells: []string{branchName(m.Nodes[step])}, Swatch: m.Fates[step].Color(), Depth: depth, Tip: m.Fates[step].String()}
		row := c.TreeRow(fmt.Sprint("path ", depth), item, step == id)
		a.pointAtRow(branchTarget(step), row.Hovered, row.Clicked)
	}
	if c.StyledButton("Up (Backspace)", ui.ButtonStyle{Icon: ui.IconChevronUp}) {
		a.climbTree()
	}
	c.KeyValueStyled("outcome", m.Fates[id].String(), ui.Style{Color: m.Fates[id].Color()})
	c.Tip(fateReasons[m.Fates[id]])
	c.KeyValue("triangles", figure.Count(n.Items))
	c.KeyValue("entries", fmt.Sprintf("%d of %d", n.Entries, rtree.Width))
	a.pointRow("min", n.Bounds.Min)
	a.pointRow("max", n.Bounds.Max)

	entries := m.Entries(id)
	list := ui.List{Count: len(entries), Height: (rtree.Width + 2) * ui.RowHeight}
	kind := overlays.TreeNode
	if n.Leaf {
		kind, list.Columns = overlays.Triangle, []ui.Column{{Title: "Triangle", Width: 80, Style: ui.Style{Font: ui.Mono}}, {Title: "Of"}}
		list.Item = func(row int) ui.Item {
			return ui.Item{Cells: []string{fmt.Sprint("#", entries[row]), a.stage.NodeName(entries[row])}}
		}
	} else {
		list.Columns = []ui.Column{{Title: "Child"}, {Title: "Outcome", Width: 96}, figureColumn("Items", 48)}
		list.Item = func(row int) ui.Item {
			child, fate := m.Nodes[entries[row]], m.Fates[entries[row]]
			return ui.Item{Cells: []string{branchName(child), fate.String(), figure.Short(child.Items)}, Swatch: fate.Color()}
		}
	}
	picked := c.List("tree entries", list)
	if row := max(picked.Clicked, picked.Hovered); row >= 0 {
		a.pointAtRow(overlays.Target{Kind: kind, ID: entries[row]}, true, picked.Clicked >= 0)
	}
}

// pointAtRow lights a row's target up in the scene, or selects it.
func (a *App) pointAtRow(t overlays.Target, hovered, clicked bool) {
	if hovered {
		a.hover = t
	}
	if clicked {
		a.choose(t)
	}
}

// figureColumn is a column of a list that holds numbers.
func figureColumn(title string, width float32) ui.Column {
	return ui.Column{Title: title, Width: width, Style: ui.Style{Font: ui.Mono, Align: ui.AlignRight}}
}

func (a *App) inspectTreeQuery() {
	c, s := a.ui, a.stage
	x, m := a.tree().Query(s), a.tree().Map(s)
	if x == nil {
		a.note("No ray or frustum was asked in this tick.")
		return
	}
	a.textRow("query", x.Event.Op.String()+" of "+s.AskerName(x.Event.ID))
	switch {
	case x.Event.Op == workload.Frustum:
		c.KeyValue("triangles found", figure.Count(x.Answer.Count))
	case x.Answer.Hit:
		a.linkRow("hit at "+figure.Number(x.Answer.Value), s.NodeName(x.Answer.Triangle), overlays.Target{Kind: overlays.Triangle, ID: x.Answer.Triangle})
	default:
		a.textRow("hit", "nothing")
	}
	c.KeyValue("nodes opened", figure.Count(x.Cost.Nodes)+" of "+figure.Count(len(m.Nodes)))
	c.KeyValue("triangles tested", figure.Count(x.Cost.Tests)+" of "+figure.Count(m.Tree.Len()))
	c.List("tree fates", ui.List{
		Count: len(m.Layers), Height: float32(len(m.Layers)+2) * ui.RowHeight,
		Columns: []ui.Column{{Title: "Depth"}, figureColumn("Accepted", 72), figureColumn("Visited", 60), figureColumn("Skipped", 64)},
		Item: func(depth int) ui.Item {
			n := m.Count(depth)
			return ui.Item{Cells: []string{
				fmt.Sprint(depth), figure.Count(n[overlays.NodeAccepted]), figure.Count(n[overlays.NodeVisited]), figure.Count(n[overlays.NodeSkipped] + n[overlays.NodeMasked]),
			}}
		},
	})
	a.note("A box wholly inside the query is accepted untested, one that it crosses is visited, and one outside is skipped.")
}

func (a *App) inspectTreeLayers() {
	c, m := a.ui, a.tree().Map(a.stage)
	depth := a.tree().Depth(a.stage)
	if a.tree().Focus(a.stage) >= 0 {
		depth = -1
	}
	picked := c.List("tree layers", ui.List{
		Count: len(m.Layers), Selected: &depth, Height: float32(len(m.Layers)+2) * ui.RowHeight, Empty: "The tree is empty.",
		Columns: []ui.Column{{Title: "Depth"}, figureColumn("Nodes", 68), figureColumn("Fill", 56), figureColumn("Overlap", 68)},
		Item: func(row int) ui.Item {
			l := m.Layers[row]
			return ui.Item{Cells: []string{fmt.Sprint(row), figure.Count(l.Nodes), figure.Percent(l.Fill, 1), fmt.Sprintf("%.2f", l.Overlap)}}
		},
	})
	if picked.Clicked >= 0 {
		a.showTreeDepth(picked.Clicked)
	}
	a.note("Overlap is how many of a node's siblings also cover a point in it. Less is better.")
	c.KeyValue("memory", figure.Bytes(m.Tree.Bytes()))
}
