package outlived

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
)

func copied(data []byte) (string, []byte, int, error) {
	a := json.NewArena()
	defer a.Release()
	var o order
	if err := a.Unmarshal(data, &o); err != nil {
		return "", nil, 0, fmt.Errorf("%s: %w", o.Name, err)
	}
	return strings.Clone(o.Name), []byte(o.Name), o.Items[0].Count, nil
}

func numbers(data []byte) []int {
	a := json.NewArena()
	defer a.Release()
	var list []int
	a.Unmarshal(data, &list)
	return append(slices.Clone(list), list...)
}

func theCallerEndsIt(a *json.Arena, data []byte) order {
	a.Reset()
	var o order
	a.Unmarshal(data, &o)
	return o
}

func startsAfresh(a *json.Arena, documents [][]byte) (total int) {
	var o order
	var codes []string
	for _, data := range documents {
		o = order{}
		codes = codes[:0]
		a.Unmarshal(data, &o)
		codes = append(codes, o.Name)
		use(codes)
		a.Reset()
		total += o.Count
	}
	return total
}

func anotherArena(a, b *json.Arena, data []byte) {
	var o order
	a.Unmarshal(data, &o)
	b.Reset()
	use(o)
}

func (s *store) careful(ctx context.Context, o *order) (order, error) {
	o.Name = strings.ToUpper(o.Name)
	o.Items = append(o.Items, *o.Gift)
	s.add(strings.Clone(o.Name))
	s.last.Count = o.Count
	s.byName["#"+o.Name]++
	go use(o.Count, strings.Clone(o.Name))
	return *o, nil
}

func (s *store) waits(ctx context.Context, o order) (string, error) {
	var group sync.WaitGroup
	group.Add(1)
	go func() { defer group.Done(); use(o) }()
	group.Wait()
	return o.Name, nil
}

func (s *store) withoutArena(ctx context.Context, o order) (int, error) {
	s.last = o
	return 0, nil
}

func soundRoutes(s *store) {
	httpjson.Handler(s.careful, options...)
	httpjson.Handler(s.waits, options...)
	httpjson.Handler(s.withoutArena, httpjson.Limit(100))
}

func summed(r io.Reader) (total int, all []order, _ error) {
	for o, err := range json.For[order](reusing).Lines(r) {
		if err != nil {
			return 0, nil, err
		}
		total += o.Count + len(o.Name)
	}
	for o := range json.Lines[order](r) {
		all = append(all, o)
	}
	return total, all, nil
}

func stopsEarly(r io.Reader) (gift *item) {
	for o := range json.For[order](reusing).Elements(r, "") {
		if o.Count == 1 {
			return o.Gift
		}
		if o.Count == 2 {
			gift = o.Gift
			break
		}
	}
	return gift
}
