// Package behavior names each corner in which the standard library differs
// from one Go release to the next, and says which releases have it.
//
// The rest of brisk tests these names and never a version. They are constants,
// so a program holds only the code for its own toolchain. To support a new
// release, give it a column here and a file that makes it current, and add it
// to the rows of the table that it has.
package behavior

// The columns of the table: one for each dialect of encoding/json.
const (
	go126   = 1 << iota // the classic implementation; also later releases with GOEXPERIMENT=nojsonv2
	go126v2             // Go 1.26 with GOEXPERIMENT=jsonv2
	go127
	go128

	// onV2 holds the dialects that are built on encoding/json/v2.
	onV2 = go126v2 | go127 | go128
)
