package pgjson

import (
	"math"

	"github.com/briskgo/brisk/internal/wire"
)

// An interval has three parts, each with a sign of its own.
type interval struct {
	micros       int64
	days, months int32
}

// appendInterval appends an interval in the connection's IntervalStyle.
func (c *converter) appendInterval(dst, src []byte) ([]byte, error) {
	if len(src) != 16 {
		return nil, errMalformed
	}
	v := interval{readInt64(src), readInt32(src[8:]), readInt32(src[12:])}
	past := v == interval{math.MinInt64, math.MinInt32, math.MinInt32}
	future := v == interval{math.MaxInt64, math.MaxInt32, math.MaxInt32}
	switch {
	case c.infiniteIntervals && (past || future):
		return checked(appendInfinity(dst, past, future))
	case c.postgresIntervals:
		return v.appendPostgres(dst), nil
	case c.isoIntervals:
		return v.appendISO(dst), nil
	}
	return nil, needText("an interval of IntervalStyle " + c.intervalStyle)
}

// appendPostgres appends the form "1 year -2 mons +3 days 04:05:06.7".
func (v interval) appendPostgres(dst []byte) []byte {
	start, afterMinus := len(dst), false
	begin := func(n int64) {
		if len(dst) > start {
			dst = append(dst, ' ')
		}
		if n < 0 {
			dst = append(dst, '-')
		} else if afterMinus {
			dst = append(dst, '+')
		}
		afterMinus = n < 0
	}
	units := [...]string{" year", " mon", " day"}
	for i, n := range [...]int32{v.months / 12, v.months % 12, v.days} {
		if n == 0 {
			continue
		}
		begin(int64(n))
		dst = append(wire.AppendUint(dst, magnitude(int64(n))), units[i]...)
		if n != 1 {
			dst = append(dst, 's')
		}
	}
	if v.micros == 0 && len(dst) > start {
		return dst
	}
	begin(v.micros)
	micros := magnitude(v.micros)
	return appendClock(dst, micros/microsPerSecond, uint32(micros%microsPerSecond))
}

// appendISO appends the form "P1Y-2M3DT4H5M6.7S".
func (v interval) appendISO(dst []byte) []byte {
	if v == (interval{}) {
		return append(dst, "PT0S"...)
	}
	part := func(n int64, unit byte) {
		if n != 0 {
			dst = append(wire.AppendInt(dst, n), unit)
		}
	}
	dst = append(dst, 'P')
	part(int64(v.months/12), 'Y')
	part(int64(v.months%12), 'M')
	part(int64(v.days), 'D')
	if v.micros == 0 {
		return dst
	}
	const microsPerMinute = 60 * microsPerSecond
	dst = append(dst, 'T')
	part(v.micros/microsPerMinute/60, 'H')
	part(v.micros/microsPerMinute%60, 'M')
	micros := magnitude(v.micros) % microsPerMinute
	if micros == 0 {
		return dst
	}
	if v.micros < 0 {
		dst = append(dst, '-')
	}
	dst = wire.AppendUint(dst, micros/microsPerSecond)
	return append(appendFraction(dst, uint32(micros%microsPerSecond)), 'S')
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}
