package loaders

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/loaders/gltf"
	"plumbline/spatial"
)

// choice is a role and what chose it. The zero choice chooses nothing.
type choice struct {
	role Role
	rule string
}

// mark is what an engine's naming convention says about a node.
type mark uint8

const (
	markNone mark = iota
	markCol
	markConvCol
	markColOnly
	markConvColOnly
	markIgnore
	markHull     // an Unreal collision shape
	markReplaced // the mesh that such a shape stands in for
	markTrigger  // by a physics extension
	markCollides // a physics collider is the node's own mesh
)

func (m mark) convex() bool { return m == markConvCol || m == markConvColOnly || m == markHull }

var (
	godotMarks = map[string]mark{"col": markCol, "convcol": markConvCol, "colonly": markColOnly, "convcolonly": markConvColOnly, "noimp": markIgnore}
	markRoles  = [...]choice{
		markNone:        {Drawn | Solid, "default"},
		markCol:         {Drawn | Solid, "Godot suffix -col"},
		markConvCol:     {Drawn | Solid, "Godot suffix -convcol"},
		markColOnly:     {Solid, "Godot suffix -colonly"},
		markConvColOnly: {Solid, "Godot suffix -convcolonly"},
		markIgnore:      {0, "Godot suffix -noimp"},
		markHull:        {Solid, "Unreal collision prefix"},
		markReplaced:    {Drawn, "has an Unreal collision mesh"},
		markTrigger:     {Drawn, "physics trigger"},
		markCollides:    {Drawn | Solid, "its own physics collider"},
	}
	hullName   = regexp.MustCompile(`^(?i:UCX|UBX|USP|UCP)_(.+)$`)
	hullNumber = regexp.MustCompile(`_\d+$`)
	spawnName  = regexp.MustCompile(`^(?i:spawn|PlayerStart|info_player_start)`)
)

// withoutCopyNumber removes an ending such as Blender's ".001".
func withoutCopyNumber(name string) string {
	if stem := strings.TrimRight(name, "0123456789"); stem != name && strings.HasSuffix(stem, ".") {
		return stem[:len(stem)-1]
	}
	return name
}

// godotMark splits a Godot suffix, and any copy number, from a name.
func godotMark(name string) (stem string, m mark) {
	name = withoutCopyNumber(strings.TrimSpace(name))
	if at := strings.LastIndexAny(name, "-_$"); at >= 0 {
		if m = godotMarks[strings.ToLower(name[at+1:])]; m != markNone {
			return name[:at], m
		}
	}
	return name, markNone
}

func roomOf(n *gltf.Node) string {
	if room := strings.TrimSpace(n.Extras["room"]); room != "" {
		return room
	}
	const prefix = "room_"
	if stem, _ := godotMark(n.Name); len(stem) > len(prefix) && strings.EqualFold(stem[:len(prefix)], prefix) {
		return stem[len(prefix):]
	}
	return ""
}

func isSpawn(n *gltf.Node) bool {
	return n.Extensions["OMI_spawn_point"] != nil || spawnName.MatchString(n.Name)
}

// marks holds what the names of one file say.
type marks struct {
	byNode    map[*gltf.Node]mark
	exclusive bool // some mesh is marked solid in Godot's way, so unmarked ones are not
	physics   bool // some node has a physics collider, with the same effect
	concavity map[*gltf.Mesh]bool
}

// of returns a node's mark. An ignored node takes its descendants with it, and an unnamed node takes its parent's
// mark, since optimisers move a mesh to such a child.
func (m *marks) of(n *gltf.Node, parent mark) mark {
	if own := m.byNode[n]; parent != markIgnore && (n.Name != "" || own != markNone || parent == markCollides) {
		return own
	}
	return parent
}

func (m *marks) role(of mark) choice {
	if of == markNone && m.exclusive {
		return choice{Drawn, "no Godot suffix, where others have one"}
	}
	if of == markNone && m.physics {
		return choice{Drawn, "the file has physics colliders"}
	}
	return markRoles[of]
}

func carriesMesh(n *gltf.Node) bool {
	return n.Mesh != nil || slices.ContainsFunc(n.Children, func(c *gltf.Node) bool { return c.Name == "" && carriesMesh(c) })
}

// survey reads a file's names, and warns of those that cannot be honoured.
func (b *builder) survey(scene *gltf.Scene) *marks {
	m := &marks{byNode: map[*gltf.Node]mark{}, concavity: map[*gltf.Mesh]bool{}}
	byName := map[string][]*gltf.Node{}
	var hulls []*gltf.Node
	var visit func([]*gltf.Node)
	visit = func(nodes []*gltf.Node) {
		for _, n := range nodes {
			own := nameMark(n)
			m.physics = m.physics || n.Collider != nil && own != markIgnore
			switch {
			case own == markIgnore:
				m.byNode[n] = own
				continue
			case n.Collider != nil && n.Collider.Mesh == n.Mesh:
				m.byNode[n] = markCollides
			case n.Collider != nil:
			case n.Trigger:
				m.byNode[n] = markTrigger
			case !carriesMesh(n):
				if own != markNone {
					b.warn("node %q is marked for collision, but has no mesh; mark the meshes themselves", n.Name)
				}
			case own == markNone:
				byName[n.Name] = append(byName[n.Name], n)
			case own == markHull:
				m.byNode[n], hulls = own, append(hulls, n)
			default:
				m.byNode[n], m.exclusive = own, true
			}
			visit(n.Children)
		}
	}
	if !b.allSolid {
		visit(scene.Roots)
	}
	for _, hull := range hulls {
		if !m.replace(hullName.FindStringSubmatch(hull.Name)[1], byName) {
			b.warn("node %q is a collision mesh, but no mesh has the name that it stands in for", hull.Name)
		}
	}
	return m
}

func nameMark(n *gltf.Node) mark {
	_, m := godotMark(n.Name)
	if m == markNone && hullName.MatchString(n.Name) {
		return markHull
	}
	if m == markNone && n.Mesh != nil {
		if _, m = godotMark(n.Mesh.Name); m != markCol && m != markConvCol {
			return markNone // Godot reads only these two from a mesh's own name
		}
	}
	return m
}

// replace marks the meshes that a hull stands in for: for "Floor_01.002" the first there is of that name,
// "Floor.002", "Floor_01" and "Floor".
func (m *marks) replace(name string, byName map[string][]*gltf.Node) bool {
	stem := withoutCopyNumber(name)
	bare := hullNumber.ReplaceAllString(stem, "")
	for _, target := range []string{name, bare + name[len(stem):], stem, bare} {
		if nodes := byName[target]; nodes != nil && target != "" {
			for i := 0; i < len(nodes) && m.byNode[nodes[i]] != markReplaced; i++ {
				m.byNode[nodes[i]] = markReplaced
			}
			return true
		}
	}
	return false
}

// concave reports whether some face has vertices well in front of it and well behind. A large mesh is sampled.
func (m *marks) concave(mesh *gltf.Mesh) bool {
	answer, known := m.concavity[mesh]
	if known {
		return answer
	}
	const samples = 400
	total := 0
	for i := range mesh.Primitives {
		total += mesh.Primitives[i].Triangles()
	}
	var faces []spatial.Triangle
	bounds := spatial.NoBounds()
	for _, p := range mesh.Primitives {
		for i := 0; i < p.Triangles(); i += 1 + total/samples {
			c := p.Corners(i)
			face := spatial.Triangle{p.Positions[c[0]], p.Positions[c[1]], p.Positions[c[2]]}
			faces, bounds = append(faces, face), bounds.Union(face.Bounds())
		}
	}
	faces = faces[:min(len(faces), 2*samples)]
	slack := float64(bounds.Size().Len()) / 200
	answer = slices.ContainsFunc(faces, func(face spatial.Triangle) bool {
		normal, low, high := face.Normal().Unit(), 0.0, 0.0
		for _, other := range faces {
			for _, corner := range other {
				d := normal.Dot(corner.D().Sub(face[0].D()))
				low, high = min(low, d), max(high, d)
			}
		}
		return low < -slack && high > slack
	})
	m.concavity[mesh] = answer
	return answer
}
