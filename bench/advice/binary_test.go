package advice

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"testing"
)

func BenchmarkBinaryLoop(b *testing.B) { runPairs(b, binaryPairs(b)) }
func TestBinaryLoop(t *testing.T)      { checkPairs(t, binaryPairs) }

type sample struct {
	At    uint64
	Value float64
	Kind  uint32
}

const sampleSize = 20

func binaryPairs(tb testing.TB) []pair {
	samples := make([]sample, 1000)
	for i := range samples {
		samples[i] = sample{At: uint64(i) * 1e9, Value: float64(i) / 3, Kind: uint32(i % 7)}
	}
	encoded, err := binary.Append(nil, binary.BigEndian, samples)
	if err != nil {
		tb.Fatal(err)
	}
	return []pair{writeNumbers(samples), writeStructs(samples), readNumbers(encoded[:8*len(samples)]), readStructs(encoded)}
}

// writeNumbers has, as its second side, what --fix writes.
func writeNumbers(samples []sample) pair {
	var out bytes.Buffer
	return pair{
		name: "write-numbers",
		before: func() error {
			out.Reset()
			for _, s := range samples {
				if err := binary.Write(&out, binary.BigEndian, s.At); err != nil {
					return err
				}
			}
			return nil
		},
		after: func() error {
			out.Reset()
			for _, s := range samples {
				if _, err := out.Write(binary.BigEndian.AppendUint64(out.AvailableBuffer(), s.At)); err != nil {
					return err
				}
			}
			return nil
		},
		outcome: func() any { return out.String() },
	}
}

func writeStructs(samples []sample) pair {
	hash := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	return pair{
		name: "write-structs",
		before: func() error {
			hash.Reset()
			for _, s := range samples {
				if err := binary.Write(hash, binary.BigEndian, s); err != nil {
					return err
				}
			}
			return nil
		},
		after: func() error {
			hash.Reset()
			var record []byte
			for _, s := range samples {
				record = binary.BigEndian.AppendUint64(record[:0], s.At)
				record = binary.BigEndian.AppendUint64(record, math.Float64bits(s.Value))
				record = binary.BigEndian.AppendUint32(record, s.Kind)
				if _, err := hash.Write(record); err != nil {
					return err
				}
			}
			return nil
		},
		outcome: func() any { return hash.Sum32() },
	}
}

func readNumbers(encoded []byte) pair {
	numbers := make([]uint64, len(encoded)/8)
	return pair{
		name: "read-numbers",
		before: func() error {
			r := bytes.NewReader(encoded)
			for i := range numbers {
				if err := binary.Read(r, binary.BigEndian, &numbers[i]); err != nil {
					return err
				}
			}
			return nil
		},
		after: func() error {
			r, word := bytes.NewReader(encoded), make([]byte, 8)
			for i := range numbers {
				if _, err := io.ReadFull(r, word); err != nil {
					return err
				}
				numbers[i] = binary.BigEndian.Uint64(word)
			}
			return nil
		},
		outcome: func() any { return numbers },
	}
}

func readStructs(encoded []byte) pair {
	samples := make([]sample, len(encoded)/sampleSize)
	return pair{
		name: "read-structs",
		before: func() error {
			r := bytes.NewReader(encoded)
			for i := range samples {
				if err := binary.Read(r, binary.BigEndian, &samples[i]); err != nil {
					return err
				}
			}
			return nil
		},
		after: func() error {
			r, record := bytes.NewReader(encoded), make([]byte, sampleSize)
			for i := range samples {
				if _, err := io.ReadFull(r, record); err != nil {
					return err
				}
				samples[i] = sample{
					At:    binary.BigEndian.Uint64(record),
					Value: math.Float64frombits(binary.BigEndian.Uint64(record[8:])),
					Kind:  binary.BigEndian.Uint32(record[16:]),
				}
			}
			return nil
		},
		outcome: func() any { return samples },
	}
}
