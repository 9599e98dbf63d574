package json

// Typed holds the calls of a [Codec] that need a type parameter. The zero Typed
// behaves as the package's functions do.
type Typed[T any] struct{ c *Codec }

// For returns c's calls for values of type T, as in For[Event](c).Lines(r). It costs nothing.
func For[T any](c *Codec) Typed[T] { return Typed[T]{c} }

func (t Typed[T]) codec() *Codec {
	if t.c == nil {
		return &standard
	}
	return t.c
}
