package json

import (
	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/bridge"
)

func init() {
	bridge.Standard = &standard
	bridge.PartsOf = partsOf
	bridge.MemoryOf = memoryOf
}

func memoryOf(a any) *arena.Arena { return &a.(*Arena).live().values }

func partsOf(codec any) bridge.Parts {
	c := codec.(*Codec)
	return bridge.Parts{Records: c.streamConfig(), Encoder: &c.encoder, Style: c.style}
}
