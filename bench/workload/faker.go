package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/google/uuid"
)

// A faker draws plausible field values, the same ones on every run.
type faker struct {
	*rand.Rand
	bytes *rand.ChaCha8
}

func newFaker() *faker {
	source := rand.NewChaCha8([32]byte{})
	return &faker{rand.New(source), source}
}

var latinWords = strings.Fields(`
	a about account after again amber and archive balance before birch bridge cache cannot cedar change client
	copper default delivery empty error every field for from garden harbour header in invoice is lantern meadow
	message missing morning not of on orchard parcel queue release request retry river server should signal
	slate station the timeout to update value version when window winter with`)

func oneOf[T any](f *faker, from ...T) T { return from[f.IntN(len(from))] }

// many turns a generator of items into one of lists, about n long.
func many[T any](n int, draw func(*faker) T) func(*faker) []T {
	return func(f *faker) []T { return list(f, n-f.IntN(min(n, 50)/5+1), draw) }
}

func list[T any](f *faker, n int, draw func(*faker) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = draw(f)
	}
	return items
}

// maybe returns &v percent times in a hundred, and otherwise nil.
func maybe[T any](f *faker, percent int, v T) *T {
	if f.IntN(100) >= percent {
		return nil
	}
	return &v
}

func (f *faker) word() string { return oneOf(f, latinWords...) }

func (f *faker) words(atMost int) string {
	return strings.Join(list(f, 1+f.IntN(atMost), (*faker).word), " ")
}

func (f *faker) slug() string { return fmt.Sprintf("%s-%s%d", f.word(), f.word(), f.IntN(100)) }

func (f *faker) email() string { return f.slug() + "@example.com" }

func (f *faker) paragraphs() string {
	return strings.Join(list(f, 1+f.IntN(5), func(f *faker) string {
		return f.words(30) + oneOf(f, ".", ".", ` "`+f.word()+`".`, " <"+f.word()+">.", " – thanks!")
	}), "\n\n")
}

func (f *faker) price() float64 { return float64(f.IntN(50_000)) / 100 }

func (f *faker) time() time.Time { return time.Unix(1_700_000_000+f.Int64N(1e8), 0).UTC() }

func (f *faker) uuid() uuid.UUID { return uuid.Must(uuid.NewRandomFromReader(f.bytes)) }

func (f *faker) blob(n int) []byte {
	b := make([]byte, n)
	_, _ = f.bytes.Read(b) // never fails
	return b
}
