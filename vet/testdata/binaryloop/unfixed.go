package binaryloop

import (
	"bytes"
	"encoding/binary"
	"io"
)

type ratio float32

func noExactRewrite(b *bytes.Buffer, w io.Writer, order binary.ByteOrder, next func() uint32, pick func() *bytes.Buffer, s sample) {
	for range 10 {
		binary.Write(w, binary.BigEndian, s.At)         // want `encode it with binary.BigEndian.AppendUint64, in a buffer that you reuse`
		binary.Write(b, binary.BigEndian, s)            // want `encode each part`
		binary.Write(b, binary.BigEndian, &s.At)        // want `encode it`
		binary.Write(b, order, s.At)                    // want `encode it`
		binary.Write(b, binary.BigEndian, next())       // want `encode it`
		binary.Write(pick(), binary.BigEndian, s.At)    // want `encode it`
		binary.Write(b, binary.BigEndian, int32(-1))    // want `encode it`
		binary.Write(b, binary.BigEndian, ratio(1))     // want `encode it`
		binary.Write(b, binary.BigEndian, true)         // want `as a plain byte`
		binary.Write(b, binary.BigEndian /* ! */, s.At) // want `encode it`
		defer binary.Write(b, binary.BigEndian, s.At)   // want `encode it`
		math, uint64 := s.Value, s.At
		binary.Write(b, binary.BigEndian, math)   // want `encode it`
		binary.Write(b, binary.BigEndian, uint64) // want `encode it`
	}
}

func read(r io.Reader, s *sample) {
	for binary.Read(r, binary.BigEndian, &s.Kind) == nil { // want `decode it as a plain byte`
		binary.Read(r, binary.BigEndian, &s.At) // want `binary.Read in a loop .* decode it with binary.BigEndian.Uint64`
		switch s.Kind {
		case 1:
			binary.Read(r, binary.BigEndian, s) // want `decode each part`
			break
		}
	}
}

func notRepeatedOrNotFixed(w io.Writer, all []sample, boxed any, block *[4096]byte) {
	binary.Write(w, binary.BigEndian, all[0])
	for _, s := range all {
		binary.Write(w, binary.BigEndian, all)
		binary.Write(w, binary.BigEndian, boxed)
		binary.Write(w, binary.BigEndian, block)
		if s.Kind == 1 {
			binary.Write(w, binary.BigEndian, s)
			return
		}
		if s.Kind == 2 {
			binary.Write(w, binary.BigEndian, s)
			break
		}
	}
}

// Within uint32(...), the constant would be unsigned.
func shifted(b *bytes.Buffer) {
	for i := range 8 {
		binary.Write(b, binary.BigEndian, -'a'>>i) // want `encode it with binary.BigEndian.AppendUint32`
	}
}
