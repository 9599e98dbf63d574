//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"bytes"
	stdv2 "encoding/json/v2"
	"reflect"
	"slices"
	"strings"
)

// normalizer returns a function that takes from the JSON for v what is left to
// chance: without Deterministic, that is the order of a map's members.
func normalizer(v any, options Options) func([]byte) []byte {
	if options.isSet(stdv2.Deterministic) || !holds(reflect.ValueOf(v), isLongMap, 0) {
		return bytes.Clone
	}
	return sortMembers
}

// sortMembers returns JSON text with the members of each object sorted. All
// their bytes are kept, and the white space between them stays where it was.
func sortMembers(data []byte) (sorted []byte) {
	for i := 0; i < len(data); i++ {
		if data[i] == '"' {
			end := stringEnd(data, i)
			sorted = append(sorted, data[i:end]...)
			i = end - 1
			continue
		}
		sorted = append(sorted, data[i])
		if data[i] != '{' {
			continue
		}
		var members, gaps []string
		for more := true; more; more = i < len(data) && data[i] == ',' {
			end := min(memberEnd(data, i+1), len(data))
			text := data[i+1 : end]
			member := bytes.TrimSpace(text)
			inner := sortMembers(member)
			members = append(members, string(inner))
			gaps = append(gaps, strings.Replace(string(text), string(member), "_", 1))
			i = end
		}
		slices.Sort(members)
		for n, gap := range gaps {
			sorted = append(sorted, strings.Replace(gap, "_", members[n], 1)+","...)
		}
		sorted = sorted[:len(sorted)-1]
		i--
	}
	return sorted
}

// stringEnd returns the end of the string that starts at data[i].
func stringEnd(data []byte, i int) int {
	for i++; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return min(i+1, len(data))
}
