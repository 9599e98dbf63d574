//go:build !(go1.27 && goexperiment.jsonv2)

package explain

import "github.com/briskgo/brisk/internal/failure"

// searchV2 finds nothing, since there is no json/v2 here.
func searchV2(error, []byte) (r failure.Record, start int, ok bool) { return r, 0, false }
