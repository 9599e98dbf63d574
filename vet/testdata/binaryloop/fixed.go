package binaryloop

import (
	"bufio"
	"bytes"
	"encoding/binary"
)

type level int16

type sample struct {
	At    int64
	Level level
	Value float32
	Kind  uint8
}

func encode(samples []sample, w *bufio.Writer) (err error) {
	var b bytes.Buffer
	for _, s := range samples {
		binary.Write(&b, binary.BigEndian, s.At)                              // want `write b.Write\(binary.BigEndian.AppendUint64\(b.AvailableBuffer\(\), uint64\(s.At\)\)\)`
		_ = binary.Write(&b, binary.LittleEndian, s.Value)                    // want `math.Float32bits`
		err = binary.Write(w, binary.BigEndian, uint32(b.Len()))              // want `AppendUint32`
		if err := binary.Write(w, binary.NativeEndian, s.Level); err != nil { // want `AppendUint16`
			return err
		}
		if binary.Write(w, binary.BigEndian, s.Kind) != nil { // want `w.WriteByte\(s.Kind\)`
			break
		}
	}
	return err
}
