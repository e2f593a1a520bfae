//go:build !amd64 || purego

package render

func prefetch[T any]([]T) {}
