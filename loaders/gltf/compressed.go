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
func (r *reader) compressedView(v *jsonView) ([]byte, error) {
	return nil, r.refuse(v.Extensions, extMeshopt, extMeshoptKHR)
}

// compressedPrimitive returns the decoder of a primitive that is stored only in compressed form, and nil for any other.
func (r *reader) compressedPrimitive(p *jsonPrimitive) (decoder, error) {
	return nil, r.refuse(p.Extensions, extDraco)
}

// refuse fails if one of the named compressions is present and the file keeps no plain copy.
func (r *reader) refuse(present extensions, names ...string) error {
	for _, name := range names {
		if present[name] != nil && slices.Contains(r.doc.ExtensionsRequired, name) {
			return remedied{fmt.Errorf("%s is not supported; export the level without compression", name)}
		}
	}
	return nil
}
