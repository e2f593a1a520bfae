package overlays

import (
	"math"
	"slices"

	"plumbline/spatial"
	"plumbline/spatial/rtree"
)

// Branch is a node of a tree in three dimensions.
type Branch = rtree.Node[float32, spatial.Vec3F]

// NodeFate is what a query did with a node, whether or not it came to that node itself.
type NodeFate uint8

// The fates, from the least to the most telling.
const (
	NodeUnreached NodeFate = iota // an ancestor was skipped
	NodeMasked                    // it shares no category with the query
	NodeSkipped                   // its box is out of the query's reach
	NodeVisited                   // it was opened
	NodeAccepted                  // it, or an ancestor, lies wholly inside the query
	nodeFates
)

func (f NodeFate) String() string {
	return [nodeFates]string{"never reached", "masked", "skipped", "visited", "accepted"}[f]
}

// TreeMap is a tree laid out for drawing and inspecting, with the fate of each node under one query.
type TreeMap struct {
	Tree   *rtree.Tree3F
	Layers []rtree.Layer // by depth
	Nodes  []Branch      // by id
	Fates  []NodeFate    // by id

	byDepth  [][]int32
	leafOf   []int32 // by item; -1 for one that is not in the tree
	previous []NodeFate
	changes  uint64 // of Fates
}

// newTreeMap reads a tree whose items have ids below a limit.
func newTreeMap(tree *rtree.Tree3F, items int) *TreeMap {
	m := &TreeMap{Tree: tree, Layers: tree.Layers(), byDepth: make([][]int32, tree.Height()), leafOf: slices.Repeat([]int32{-1}, items)}
	for depth := range m.byDepth {
		for n := range tree.Nodes(depth) {
			if missing := int(n.ID) + 1 - len(m.Nodes); missing > 0 {
				m.Nodes = append(m.Nodes, make([]Branch, missing)...)
			}
			m.Nodes[n.ID], m.byDepth[depth] = n, append(m.byDepth[depth], n.ID)
			if n.Leaf {
				for e := range tree.Entries(n.ID) {
					m.leafOf[e.ID] = n.ID
				}
			}
		}
	}
	m.Fates, m.previous = make([]NodeFate, len(m.Nodes)), make([]NodeFate, len(m.Nodes))
	return m
}

// follow sets the fates from a query's steps.
func (m *TreeMap) follow(steps []spatial.Step) {
	m.Fates, m.previous = m.previous, m.Fates
	clear(m.Fates)
	for _, step := range steps {
		switch step.Outcome {
		case spatial.Visited:
			m.Fates[step.ID] = NodeVisited
		case spatial.Accepted:
			m.Fates[step.ID] = NodeAccepted
		case spatial.Masked:
			m.Fates[step.ID] = NodeMasked
		case spatial.Skipped, spatial.Vacant:
			m.Fates[step.ID] = NodeSkipped
		}
	}
	for _, ids := range m.byDepth {
		for _, id := range ids {
			if parent := m.Nodes[id].Parent; parent >= 0 && m.Fates[parent] == NodeAccepted {
				m.Fates[id] = NodeAccepted
			}
		}
	}
	if !slices.Equal(m.Fates, m.previous) {
		m.changes++
	}
}

// Count returns how many nodes at a depth have each fate.
func (m *TreeMap) Count(depth int) [nodeFates]int { return m.count(m.byDepth[depth]) }

func (m *TreeMap) count(ids []int32) (counts [nodeFates]int) {
	for _, id := range ids {
		counts[m.Fates[id]]++
	}
	return counts
}

// Path returns the nodes from the root down to one, both included.
func (m *TreeMap) Path(id int32) []int32 {
	var path []int32
	for ; id >= 0; id = m.Nodes[id].Parent {
		path = append(path, id)
	}
	slices.Reverse(path)
	return path
}

// Entries returns the ids of a node's children, or of a leaf's items.
func (m *TreeMap) Entries(id int32) []int32 {
	var ids []int32
	for e := range m.Tree.Entries(id) {
		ids = append(ids, e.ID)
	}
	return ids
}

// ancestor returns the node at a depth that holds another, or that one itself if it is no deeper.
func (m *TreeMap) ancestor(id int32, depth int) int32 {
	for m.Nodes[id].Depth > depth {
		id = m.Nodes[id].Parent
	}
	return id
}

// holds reports whether a node is another or lies above it. A negative id holds nothing.
func (m *TreeMap) holds(above, id int32) bool {
	return above >= 0 && m.ancestor(id, m.Nodes[above].Depth) == above
}

// legibleDepth returns the depth whose number of nodes is nearest, by ratio, to what a picture can show apart.
func (m *TreeMap) legibleDepth() int {
	const legible = 220
	best, least := 0, math.Inf(1)
	for depth, layer := range m.Layers {
		if ratio := max(float64(layer.Nodes)/legible, legible/float64(layer.Nodes)); ratio <= least {
			best, least = depth, ratio
		}
	}
	return best
}
