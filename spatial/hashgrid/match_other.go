//go:build !amd64 || purego

package hashgrid

func (s *search) match(blocks []block) int { return s.matchPlain(blocks) }
