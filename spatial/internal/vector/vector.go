// Package vector holds what the indexes' amd64 assembly shares. Each routine there has a plain Go twin that gives the
// same answers and costs, and which other processors and builds with the tag purego use.
package vector
