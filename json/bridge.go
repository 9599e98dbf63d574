package json

import "github.com/briskgo/brisk/internal/bridge"

func init() { bridge.PartsOf = partsOf }

func partsOf(codec any) bridge.Parts {
	c := codec.(*Codec)
	return bridge.Parts{Records: c.streamConfig(), Encoder: &c.encoder, Style: c.style}
}
