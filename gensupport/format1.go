package gensupport

// A file of format 1 holds a decoder and an encoder for each struct. They are
// never called, since the engine's plans do their work. The names in this file
// only let them compile.

// RunBriskGenAgainForFormat1 is named by each file of format 1.
const RunBriskGenAgainForFormat1 = true

// Struct is the entry of a file of format 1 for the struct type T.
func Struct[T any](
	alloc func() Pointer,
	_ func(*Decoder, *Plan, Pointer, int) int,
	_ func(*Encoder, []byte, []EncodeField, Pointer) []byte,
	_ []Member,
) Type {
	return Allocator[T](alloc)
}

// The types that files of format 1 name.
type (
	Member = struct {
		Name      string
		Shape     int
		Omittable bool
	}
	Decoder = struct{}
	Encoder = struct{}
	Plan    = struct {
		Run    func(*Decoder, Pointer, int) int
		First  func(*Decoder, Pointer, int) (int, int)
		Next   func(*Decoder, Pointer, int, int, bool) (int, int)
		Fields []DecodeField
	}
	DecodeField = struct {
		Other, String, Int, Bool, Slice, Nilable func(*Decoder, Pointer, int) (int, bool)
	}
	EncodeField = struct {
		Other, String, Int, Bool func(*Encoder, []byte, Pointer) []byte
	}
)

// The shapes that files of format 1 name.
const Other, String, Int, Bool, Slice, Nilable = 0, 1, 2, 3, 4, 5

// The functions that files of format 1 name.
var (
	Bound        func(*Plan) *Plan
	Word         func(*Decoder, int) uint64
	Blank        func(*Decoder, int) int
	Enter, Leave func(*Decoder, int) bool
	Present      func(*EncodeField, Pointer) bool
)
