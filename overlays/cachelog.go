package overlays

import (
	"math"
	"slices"

	"plumbline/internal/workload"
	"plumbline/internal/world"
	"plumbline/loaders"
	"plumbline/spatial"
	"plumbline/spatial/cache"
)

// CacheOutcome is how the cache answered a look-ahead.
type CacheOutcome uint8

// The outcomes, and their number.
const (
	PrivateHit CacheOutcome = iota
	SharedHit
	CacheMiss
	CacheOutcomes
)

func (o CacheOutcome) String() string {
	return [CacheOutcomes]string{"private hit", "shared hit", "miss"}[o]
}

func cacheOutcomeOf(p spatial.Path) CacheOutcome {
	switch {
	case p&spatial.CachePrivateHit != 0:
		return PrivateHit
	case p&spatial.CacheSharedHit != 0:
		return SharedHit
	}
	return CacheMiss
}

// CacheCounts counts look-aheads by outcome.
type CacheCounts [CacheOutcomes]int64

// Total returns the number of look-aheads.
func (c CacheCounts) Total() int64 { return c[PrivateHit] + c[SharedHit] + c[CacheMiss] }

// ColumnHistory is what has happened to one key.
type ColumnHistory struct {
	Counts     CacheCounts
	ComputedAt int32 // the tick of its latest miss; zero if that has been forgotten
	ComputedBy int32 // the asker of that miss
	ReusedBy   uint8 // a bit for each lane that has hit it since

	place  place
	visits [3]visit // the latest on each storey, newest first
}

// Latest returns the outcome and the tick of the latest look-ahead.
func (h *ColumnHistory) Latest() (CacheOutcome, int) {
	return h.visits[0].outcome, int(h.visits[0].tick)
}

// place is the part of a key that varies within a level.
type place struct {
	x, z float32
	room int32
}

// visit is a look-ahead on the storey at height y. Ticks count from one, so zero is none.
type visit struct {
	y       float32
	tick    int32
	outcome CacheOutcome
}

// The log's memory is bounded by these, whatever the crowd and the level.
const (
	logSetBits = 14
	logWays    = 4 // so 65,536 columns; a full set forgets the one that was asked longest ago
	logAsks    = 1 << 16

	// MaxCacheFade is the most seconds that the heatmap can look back.
	MaxCacheFade = 120
)

// storeyGap is the height, in metres, from which two floors are different storeys.
const storeyGap = 1.2

// cacheLog remembers the look-aheads that one table has served.
type cacheLog struct {
	table   *cache.Table
	columns []ColumnHistory
	sets    [][logWays]int32 // one more than an index into columns
	seconds [MaxCacheFade + 1]struct {
		second int
		counts CacheCounts
	}
}

// attach starts afresh if the world has been given another table.
func (l *cacheLog) attach(w *world.World) {
	if l.table != w.CacheTable() {
		*l = cacheLog{table: w.CacheTable(), columns: l.columns[:0], sets: make([][logWays]int32, 1<<logSetBits)}
	}
}

func (l *cacheLog) setOf(p place) *[logWays]int32 {
	h := mixBits(math.Float32bits(p.x), math.Float32bits(p.z)) + uint64(p.room)*0xd6e8feb86659fd93
	return &l.sets[h>>(64-logSetBits)]
}

// mixBits hashes two words into the high bits of one.
func mixBits(a, b uint32) uint64 {
	h := (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15
	return (h ^ h>>32) * 0xbf58476d1ce4e5b9
}

func (l *cacheLog) find(p place) *ColumnHistory {
	for _, i := range l.setOf(p) {
		if i > 0 && l.columns[i-1].place == p {
			return &l.columns[i-1]
		}
	}
	return nil
}

// admit returns an empty history for a place that has none.
func (l *cacheLog) admit(p place) *ColumnHistory {
	var oldest *ColumnHistory
	set := l.setOf(p)
	for way, i := range set {
		if i == 0 {
			l.columns = append(l.columns, ColumnHistory{})
			set[way], oldest = int32(len(l.columns)), &l.columns[len(l.columns)-1]
			break
		}
		if h := &l.columns[i-1]; oldest == nil || h.visits[0].tick < oldest.visits[0].tick {
			oldest = h
		}
	}
	*oldest = ColumnHistory{place: p}
	return oldest
}

// add notes a look-ahead. Visits less than gap apart in height are on one storey.
func (l *cacheLog) add(p place, asker int32, v visit, gap float32) {
	h := l.find(p)
	if h == nil {
		h = l.admit(p)
	}
	if h.Counts[v.outcome]++; v.outcome == CacheMiss {
		h.ComputedAt, h.ComputedBy, h.ReusedBy = v.tick, asker, 0
	} else {
		h.ReusedBy |= 1 << world.LaneOf(asker)
	}
	old := 0
	for old < len(h.visits)-1 && max(h.visits[old].y-v.y, v.y-h.visits[old].y) >= gap {
		old++
	}
	copy(h.visits[1:old+1], h.visits[:old])
	h.visits[0] = v

	second := int(v.tick) / workload.TicksPerSecond
	bucket := &l.seconds[second%len(l.seconds)]
	if bucket.second != second {
		bucket.second, bucket.counts = second, CacheCounts{}
	}
	bucket.counts[v.outcome]++
}

// since counts the look-aheads from the start of the second that holds a tick.
func (l *cacheLog) since(tick int) (sum CacheCounts) {
	for _, bucket := range l.seconds {
		if bucket.second >= tick/workload.TicksPerSecond {
			for o, n := range bucket.counts {
				sum[o] += n
			}
		}
	}
	return sum
}

// storeyOf returns the height, among a column's, that is nearest to an asker's and within gap, or else the asker's.
func storeyOf(heights []float32, asker, gap float32) float32 {
	y := asker
	for _, h := range heights {
		if d := max(h-asker, asker-h); d < gap {
			y, gap = h, d
		}
	}
	return y
}

// CacheWork is a run of look-aheads, on which settings can be compared fairly. Goroutines may share it.
type CacheWork struct {
	asks []laneAsk // a ring, once it is full
	next int
}

type laneAsk struct {
	place
	lane uint8
}

func (w *CacheWork) add(a laneAsk) {
	if len(w.asks) < logAsks {
		w.asks = append(w.asks, a)
		return
	}
	w.asks[w.next], w.next = a, (w.next+1)%logAsks
}

func (w *CacheWork) clone() *CacheWork {
	return &CacheWork{asks: slices.Concat(w.asks[w.next:], w.asks[:w.next])}
}

// CacheTrial is how one setting served some work.
type CacheTrial struct {
	Counts CacheCounts
	Bytes  int64 // of both tiers
}

// Try plays the work, in order, through an empty cache with some settings, whose values have so many words.
func (w *CacheWork) Try(settings loaders.CacheSettings, words int) (CacheTrial, error) {
	mode, err := cache.ParseMode(settings.Mode)
	if err != nil {
		return CacheTrial{}, err
	}
	table, err := cache.New(cache.Options{Mode: mode, Slots: settings.Slots, PrivateSlots: settings.PrivateSlots, Words: words})
	if err != nil {
		return CacheTrial{}, err
	}
	trial, source := CacheTrial{Bytes: table.Bytes()}, table.Source("trial", 0)
	var lanes [world.Lanes]*cache.Worker
	for i := range lanes {
		lanes[i] = table.Worker()
		trial.Bytes += lanes[i].Bytes()
	}
	for _, a := range w.asks {
		key := cache.Key{Source: source, Sub: uint32(a.room), X: float64(a.x), Z: float64(a.z)}
		_, path := lanes[a.lane].Get(key, func(cache.Key, []uint64) {})
		trial.Counts[cacheOutcomeOf(path)]++
	}
	return trial, nil
}
