//go:build !amd64 || purego

package vector

// Prefetch does nothing on this processor.
func Prefetch[T any](*T) {}

// PrefetchAll does nothing on this processor.
func PrefetchAll[T any]([]T) {}

// PrefetchEach does nothing on this processor.
func PrefetchEach[T any]([]T, []int32) {}
