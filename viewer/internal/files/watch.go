package files

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Watcher notices when files change. It watches their folders, so a file may be replaced by a
// rename, or not exist yet.
type Watcher struct {
	events *fsnotify.Watcher
	quiet  time.Duration
	reader sync.WaitGroup

	mu      sync.Mutex
	names   map[string]string // from a path as events give it, to the path as Watch was given it
	changed map[string]bool
	latest  time.Time
}

// NewWatcher returns a Watcher that reports changes once the files have been left alone for quiet.
func NewWatcher(quiet time.Duration) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files for changes: %w", err)
	}
	w := &Watcher{events: events, quiet: quiet, changed: map[string]bool{}}
	w.reader.Go(w.read)
	return w, nil
}

// Watch replaces the set of files. After an error, those that could be watched still are.
func (w *Watcher) Watch(paths ...string) error {
	names, folders := map[string]string{}, map[string]bool{}
	for _, path := range paths {
		// A link changes when it is replaced, and when its target is.
		folder, name := filepath.Split(absolute(path))
		link := filepath.Join(resolve(folder), name)
		for _, p := range []string{link, resolve(link)} {
			names[p], folders[filepath.Dir(p)] = path, true
		}
	}
	w.mu.Lock()
	w.names = names
	maps.DeleteFunc(w.changed, func(path string, _ bool) bool { return !slices.Contains(paths, path) })
	w.mu.Unlock()

	for _, folder := range w.events.WatchList() {
		if !folders[folder] {
			_ = w.events.Remove(folder) // it fails only for a folder that is already gone
		}
	}
	var errs []error
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if err := w.events.Add(folder); err != nil {
			errs = append(errs, fmt.Errorf("cannot watch %s for changes: %w", folder, err))
		}
	}
	return errors.Join(errs...)
}

func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (w *Watcher) read() {
	for {
		select {
		case event, ok := <-w.events.Events:
			if !ok {
				return
			}
			if event.Op != fsnotify.Chmod {
				w.note(func(path string) bool { return path == filepath.Clean(event.Name) })
			}
		case err := <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) { // any file may have changed
				w.note(func(string) bool { return true })
			}
		}
	}
}

func (w *Watcher) note(affected func(path string) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path, given := range w.names {
		if affected(path) {
			w.changed[given], w.latest = true, time.Now()
		}
	}
}

// Poll returns, once and in order, the paths that were written, replaced or removed. It never waits.
func (w *Watcher) Poll() []string { return w.poll(time.Now()) }

func (w *Watcher) poll(now time.Time) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.changed) == 0 || now.Sub(w.latest) < w.quiet {
		return nil
	}
	paths := slices.Sorted(maps.Keys(w.changed))
	clear(w.changed)
	return paths
}

// Close stops the Watcher and waits for its goroutine.
func (w *Watcher) Close() error {
	defer w.reader.Wait()
	return w.events.Close()
}
