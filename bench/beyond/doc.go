// Package beyond times what package json offers beyond encoding/json's API:
// streams of records, look-ups and the zero-copy option.
//
//	go test -run '^$' -bench . ./beyond
package beyond
