package loaders

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"plumbline/loaders/gltf"
)

// folder is where a level's files come from. Names are relative to it and use forward slashes.
type folder struct {
	fsys         fs.FS // nil for the disk
	dir          string
	allowOutside bool
	sources      []string // every path that was asked for, found or not
}

func isAbsolute(name string) bool { return path.IsAbs(name) || len(name) > 2 && name[1:3] == ":/" }

// path returns a name as the user would type it.
func (f *folder) path(name string) string {
	switch {
	case f.fsys != nil:
		return path.Join(f.dir, name)
	case isAbsolute(name):
		return filepath.FromSlash(name)
	}
	return filepath.Join(f.dir, filepath.FromSlash(name))
}

func (f *folder) stat(name string) (fs.FileInfo, error) {
	if f.fsys != nil {
		return fs.Stat(f.fsys, f.path(name))
	}
	return os.Stat(f.path(name))
}

func (f *folder) open(name string) (fs.File, error) {
	if f.fsys != nil {
		return f.fsys.Open(f.path(name))
	}
	return os.Open(f.path(name))
}

func (f *folder) has(name string) bool {
	info, err := f.stat(name)
	return err == nil && !info.IsDir()
}

// read returns a file that the user chose.
func (f *folder) read(name string) ([]byte, error) {
	full := f.path(name)
	if !slices.Contains(f.sources, full) {
		f.sources = append(f.sources, full)
	}
	file, err := f.open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; check the path", full, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a .glb, .gltf or %s file", full, RulesSuffix)
	case info.Size() > gltf.MaxFileBytes:
		return nil, fmt.Errorf("%s passes the limit of %d bytes for one file; split the level", full, int64(gltf.MaxFileBytes))
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, gltf.MaxFileBytes))
	return data.Bytes(), err
}

// readNamed returns a file that another file, in the subfolder from, names. It must be a plain file within the tree.
func (f *folder) readNamed(from, name string) ([]byte, error) {
	if !isAbsolute(name) {
		name = path.Join(from, name)
	}
	if !f.allowOutside && !f.holds(name) {
		return nil, fmt.Errorf("%q is outside the level's folder; move it there, or pass --allow-outside to read it", name)
	}
	switch info, err := f.stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is missing; put it there, or export the level as one .glb", f.path(name))
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file; export the level again", f.path(name))
	}
	return f.read(name)
}

// holds reports whether name lies in the folder's tree, also once symbolic links are followed.
func (f *folder) holds(name string) bool {
	if isAbsolute(name) || strings.HasPrefix(name+"/", "../") {
		return false
	}
	if f.fsys != nil {
		return true
	}
	resolve := func(p string) (string, error) {
		p, _ = filepath.Abs(p) // without a working directory, the next call fails
		return filepath.EvalSymlinks(p)
	}
	root, _ := resolve(f.dir)
	target, err := resolve(f.path(name))
	if err != nil {
		return true // reading it will say what is wrong
	}
	relative, err := filepath.Rel(root, target)
	return err == nil && filepath.IsLocal(relative)
}
