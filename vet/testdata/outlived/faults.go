package outlived

import (
	"context"
	"io"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
)

type order struct {
	Name  string
	Count int
	Items []item
	Gift  *item
	Note  json.Optional[string]
}

type item struct {
	Code  string
	Count int
}

type store struct {
	last   order
	byName map[string]int
	names  []string
	shared sync.Map
	queue  chan string
}

var lastName string

func use(...any) {}

func returned(data []byte) (order, error) {
	a := json.NewArena()
	defer a.Release()
	var o order
	err := a.Unmarshal(data, &o)
	return o, err // want `o is returned, but is not valid after the Reset or Release of a`
}

func namedResult(data []byte) (name string) {
	a := json.NewArena()
	defer func() { a.Release() }()
	o := new(order)
	if a.Unmarshal(data, o) == nil {
		name = strings.TrimSpace(o.Items[0].Code)
	}
	return // want `name is returned`
}

func intoTheCallers(data []byte, v any) error {
	a := json.NewArena()
	defer a.Release()
	return a.Unmarshal(data, v) // want `v keeps a decoded value past`
}

func usedLater(data []byte) {
	a := json.NewArena()
	var o order
	a.Unmarshal(data, &o)
	a.Release()
	use(o.Count, len(o.Items), o.Gift == nil)
	use(o.Gift.Count) // want `o.Gift is used after the Reset or Release of a`
}

func gathered(a *json.Arena, documents [][]byte) {
	var names []string
	for _, data := range documents {
		var o order
		a.Unmarshal(data, &o)
		names = append(names, o.Name)
		a.Reset()
	}
	use(names) // want `names is used after`
}

func targetReused(a *json.Arena, documents [][]byte) {
	var o order
	for _, data := range documents {
		a.Reset()
		a.Unmarshal(data, &o) // want `o is used after`
	}
}

func (s *store) mapKey(ctx context.Context, o order) (int, error) {
	for _, it := range o.Items {
		s.byName[it.Code] = it.Count // want `s.byName\[…\] keeps a decoded value past the end of its request`
	}
	return 0, nil
}

func (s *store) add(name string) { s.remember(name) }

func (s *store) remember(name string) { s.names = append(s.names, name) }

func (s *store) throughCalls(ctx context.Context, o *order) (int, error) {
	s.add(o.Name) // want `s keeps a decoded value`
	return 0, nil
}

func (s *store) optional(ctx context.Context, o order) (int, error) {
	note, _ := o.Note.Get()
	s.shared.Store(1, note) // want `s.shared keeps a decoded value`
	return 0, nil
}

func (s *store) sent(ctx context.Context, o order) (int, error) {
	s.queue <- o.Name // want `this lets a decoded value be read after the end of its request`
	return 0, nil
}

var options = []httpjson.Option{httpjson.Limit(100), httpjson.Arena()}

func routes(s *store) {
	httpjson.Handler(s.mapKey, httpjson.Arena())
	httpjson.Handler(s.throughCalls, options...)
	httpjson.Handler(s.optional, options...)
	httpjson.Handler(s.sent, options...)
	httpjson.Handler(func(ctx context.Context, o order) (int, error) {
		lastName = o.Name // want `lastName keeps a decoded value`
		return 0, nil
	}, options...)
	background := func(ctx context.Context, o order) (int, error) {
		go use(o.Items) // want `this lets a decoded value be read`
		return 0, nil
	}
	httpjson.Handler(background, options...)
}

type service struct {
	options []httpjson.Option
	labels  map[string]string
}

func optionsInAField() {
	s := &service{options: options}
	httpjson.Handler(func(ctx context.Context, labels map[string]string) (int, error) {
		maps.Copy(s.labels, labels) // want `s.labels keeps a decoded value`
		return 0, nil
	}, s.options...)
	httpjson.Handler(func(ctx context.Context, o order) (int, error) {
		time.AfterFunc(time.Second, func() { use(o.Items) }) // want `this lets a decoded value be read`
		return 0, nil
	}, s.options...)
}

var reusing = json.New(json.ReuseRecords())

func counted(r io.Reader) {
	counts := map[string]int{}
	for o := range json.For[order](reusing).Lines(r) {
		counts[o.Name]++ // want `counts is used after its turn of the loop`
	}
}

func last(r io.Reader) (gift *item) {
	for o := range json.For[order](reusing).Elements(r, "") {
		if o.Gift != nil {
			gift = o.Gift
		}
	}
	return // want `gift is returned`
}
