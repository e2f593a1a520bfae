package gltf

// The limits of one level. Each is far above real use, and is checked before the memory for it is taken.
const (
	MaxTriangles = 20_000_000 // after instancing
	MaxPlaced    = 4_000_000  // primitives, after instancing
	MaxNodes     = 1_000_000
	MaxDepth     = 1000    // of the node hierarchy
	MaxFileBytes = 2 << 30 // of a .glb, a .gltf or one buffer

	// Accessors may overlap, or have no data at all, so a small file can declare any number of elements. Together
	// they may hold freeElements, and elementsPerByte for each byte of the buffers.
	freeElements    = 2_000_000
	elementsPerByte = 4
)
