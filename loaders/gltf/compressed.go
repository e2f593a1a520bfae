package gltf

import (
	"fmt"
	"slices"
)

const (
	extDraco      = "KHR_draco_mesh_compression"
	extMeshopt    = "EXT_meshopt_compression"
	extMeshoptKHR = "KHR_meshopt_compression"
)

// compressedView returns the bytes of a view that is stored only in compressed form, and nil for any other.
func (r *reader) compressedView(v *jsonView) ([]byte, error) { //nolint:unparam // every compression is refused
	fallback, err := element(r.doc.Buffers, v.Buffer, "buffer")
	hollow := err == nil && fallback.URI == "" && v.Buffer > 0
	return nil, r.refuse(v.Extensions, hollow, extMeshopt, extMeshoptKHR)
}

// compressedPrimitive returns the decoder of a primitive that is stored only in compressed form, and nil for any other.
func (r *reader) compressedPrimitive(p *jsonPrimitive) (decoder, error) { //nolint:unparam // every compression is refused
	fallback, err := element(r.doc.Accessors, *p.Attributes.Position, "accessor")
	hollow := err == nil && fallback.BufferView == nil
	return nil, r.refuse(p.Extensions, hollow, extDraco)
}

// refuse fails if one of the named compressions is present, and it is required or its plain copy is hollow.
func (r *reader) refuse(present extensions, hollow bool, names ...string) error {
	for _, name := range names {
		if present[name] != nil && (hollow || slices.Contains(r.doc.ExtensionsRequired, name)) {
			return remedied{fmt.Errorf("%s is not supported; export the level without compression", name)}
		}
	}
	return nil
}
