//go:build go1.27 && goexperiment.jsonv2

package workload

import (
	std "encoding/json/v2"
	"slices"

	goccy "github.com/goccy/go-json/v2"

	brisk "github.com/briskgo/brisk/json/v2"
)

// LibrariesV2 lists the packages that have the API of encoding/json/v2, with its defaults.
var LibrariesV2 = []*Library{
	version2("brisk", brisk.Marshal, brisk.Unmarshal),
	version2("std", std.Marshal, std.Unmarshal),
	version2("goccy", goccy.Marshal, goccy.Unmarshal),
}

func version2[Option any](name string, marshal func(any, ...Option) ([]byte, error), unmarshal func([]byte, any, ...Option) error) *Library {
	return &Library{
		Name:      name,
		Marshal:   func(v any) ([]byte, error) { return marshal(v) },
		Unmarshal: func(data []byte, v any) error { return unmarshal(data, v) },
	}
}

// allV2 leaves out small-ints, whose arrays of bytes version 2 takes only as base64.
var allV2 = slices.DeleteFunc(slices.Clone(All), func(w Workload) bool { return w.Name == "small-ints" })

// The operations of version 2.
var (
	UnmarshalV2 = Operation{"v2-unmarshal", LibrariesV2, allV2, false, bindUnmarshal}
	MarshalV2   = Operation{"v2-marshal", LibrariesV2, allV2, true, bindMarshal}
)

func init() { Operations = append(Operations, UnmarshalV2, MarshalV2) }
