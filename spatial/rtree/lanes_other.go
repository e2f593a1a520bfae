//go:build !amd64 || purego

package rtree

import "plumbline/spatial"

func touching[T spatial.Float](rows []row[T], l *limits[T]) slots { return touchingPlain(rows, l) }

func within[T spatial.Float](rows []row[T], l *limits[T]) slots { return withinPlain(rows, l) }

func crossing[T spatial.Float](rows []row[T], ray *[3]slab[T], reach T, enter *row[T]) slots {
	return crossingPlain(rows, ray, reach, enter)
}

func gaps[T spatial.Float](rows []row[T], p *[3]float64, limit float64, squares *row[float64]) slots {
	return gapsPlain(rows, p, limit, squares)
}

func above[T spatial.Float](rows []row[T], p *spatial.Plane, back slots) slots {
	return abovePlain(rows, p, back)
}

func extremes[T spatial.Float](rows []row[T], used int, out *[6]T) { extremesPlain(rows, used, out) }

func (t *Tree[T, V]) sweep(ids []int32, box *limits[T], mask uint32, b *batch) {
	t.sweepPlain(ids, box, mask, b)
}
