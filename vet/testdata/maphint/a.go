package maphint

import "fmt"

const plenty = 1 << 10

func fewStores(names []string) {
	m := make(map[string]int, 1000) // want `this map has room for 1000 entries and holds at most 3; make the hint 3`
	m["a"], m[names[0]] = 1, 2
	for range names {
		m["count"]++
	}
	fmt.Println(m, len(m), m["b"])
}

func boundedLoops(grid [4]int) int {
	m := make(map[int]bool, plenty) // want `at most 23`
	for i := 1; i <= 5; i++ {
		for _, cell := range grid {
			m[i*cell] = true
		}
	}
	for _, n := range []int{7, 8, 9} {
		m[n] = true
	}
	return len(m)
}

func fewKeys() any {
	return make(map[byte]int, 4096) // want `at most 256`
}

func returned(id string) map[string]string {
	m := make(map[string]string, 100) // want `is returned with at most 1; make the hint 1, unless callers fill it`
	m["id"] = id
	return m
}

func forTheCaller() map[string]int {
	m := make(map[string]int, 1000)
	return m
}

func mayFill(names []string, fill func(map[int]int), each func(func(int))) {
	a := make(map[string]int, 1000)
	for i, name := range names {
		a[name] = i
	}
	b := make(map[int]int, 1000)
	fill(b)
	c := make(map[int]int, 1000)
	each(func(i int) { c[i] = i })
	d := make(map[int]int, 1000)
	for i := range 500 {
		d[i] = i
	}
	e := make(map[int]int, 1000)
	for i := 0; i < 2; i++ {
		if e[len(e)] = i; len(e) < 900 {
			i--
		}
	}
	small := make(map[int]int, 16)
	small[1] = 1
}

func jumps() {
	m := make(map[int]int, 1000)
again:
	if m[len(m)] = 1; len(m) < 1000 {
		goto again
	}
}

func madeOnFirstUse(names []string) {
	var m map[string]bool
	for _, name := range names {
		if m == nil {
			m = make(map[string]bool, 1000)
		}
		m[name] = true
	}
}
