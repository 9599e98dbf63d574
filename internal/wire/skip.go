package wire

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
)

// TooDeep reports whether the first thing wrong with src, within level arrays or objects, is its depth.
func TooDeep(src []byte, level int) bool {
	s := Borrow(src)
	defer s.Return()
	s.Depth -= level
	s.Skip(0)
	return s.Failure.Kind == failure.TooDeep
}

// Skip checks the value at i and returns the cursor after it.
//
// It is a state machine, with a label for each state: a value comes next, a key
// comes next, a value has ended, or an array or object has.
func (s *Scanner) Skip(i int) int {
	var closer byte      // of the innermost open array or object
	var closers [64]byte // of those around it
	open, limit := 0, min(s.Depth, len(closers))

value:
	switch c := s.At(i); {
	case c == '"':
		i = s.NextSpecialByte(i + 1)
		if s.At(i) == '"' {
			i++
		} else {
			i = s.skipString(i)
		}
	case c <= '9':
		if c <= ' ' {
			i = s.SkipSpace(s.SkipSpaceInWindow(i))
			if s.At(i) <= ' ' {
				return s.Fail(failure.ExpectedValue, i)
			}
			goto value
		}
		// This is the quick attempt at Number, for one without an exponent.
		digits := i
		if c == '-' {
			digits++
		}
		end := s.digitsEnd(digits)
		plain := end == digits+1 || end > digits && s.At(digits) != '0'
		if s.At(end) == '.' {
			digits = end + 1
			end = s.digitsEnd(digits)
			plain = plain && end > digits
		}
		if plain && !continuesNumber[s.At(end)] {
			i = end
		} else {
			_, i = s.Number(i)
		}
	case c|0x20 == '{': // or [
		if open >= limit {
			i = s.skipDeeper(i, open)
			break
		}
		closers[open&(len(closers)-1)] = closer
		open++
		closer = c + 2 // in ASCII, as ] is to [ so } is to {
		i++
		if s.At(i) <= ' ' {
			i = s.SkipSpace(s.SkipSpaceInWindow(i))
		}
		if s.At(i) == closer {
			goto closed
		}
		if c == '[' {
			goto value
		}
		if s.RejectDuplicates {
			s.keys.outers = append(s.keys.outers, s.OpenKeys())
		}
		goto key
	case uint32(s.Word(i)) == Null || uint32(s.Word(i)) == True:
		i += len("null")
	case s.Word(i)<<24 == False<<24:
		i += len("false")
	default:
		i = s.Keyword(i)
	}

afterValue:
	if closer == 0 {
		return i
	}
	if s.At(i) != ',' {
		if s.At(i) <= ' ' {
			i = s.SkipSpace(s.SkipSpaceInWindow(i))
		}
		if s.At(i) == closer {
			if s.RejectDuplicates && closer == '}' {
				s.closeSkippedKeys()
			}
			goto closed
		}
		if s.At(i) != ',' {
			return s.failBefore(closer, i)
		}
	}
	i++
	if closer == ']' {
		goto value
	}

key:
	if s.At(i) != '"' {
		i = s.SkipSpace(s.SkipSpaceInWindow(i))
		if s.At(i) != '"' {
			return s.Fail(failure.ExpectedKey, i)
		}
	}
	if s.RejectDuplicates {
		i = s.skipNewKey(i)
		goto value
	}
	i = s.NextSpecialByte(i + 1)
	if uint16(s.Word(i)) != '"'|':'<<8 {
		i = s.Colon(s.skipString(i))
		goto value
	}
	i += len(`":`)
	if s.At(i) == ' ' {
		i++
	}
	goto value

closed:
	i++
	open--
	closer = closers[open&(len(closers)-1)]
	goto afterValue
}

// skipNewKey reads a key that its object must not have had, and the colon after it.
func (s *Scanner) skipNewKey(i int) int {
	offset, end := s.Offset(i), s.NextSpecialByte(i+1)
	if uint16(s.Word(end)) == '"'|':'<<8 && s.AddKey(s.Text(i+1, end), offset) {
		return end + len(`":`) + int(mem.Bit(s.At(end+2) == ' '))
	}
	text, i := s.String(i)
	return s.Colon(s.NewKey(text, offset, i))
}

func (s *Scanner) closeSkippedKeys() {
	last := len(s.keys.outers) - 1
	s.CloseKeys(s.keys.outers[last])
	s.keys.outers = s.keys.outers[:last]
}

// skipDeeper skips an array or object within as many as one call of Skip may have open.
func (s *Scanner) skipDeeper(i, open int) int {
	if open >= s.Depth {
		return s.Fail(failure.TooDeep, i)
	}
	s.SkippedDeep = true
	s.Depth -= open
	i = s.Skip(i)
	s.Depth += open
	return i
}

// skipString checks the rest of a string and returns the cursor after its quote.
func (s *Scanner) skipString(i int) int {
	for i != Failed {
		i = s.NextSpecialByte(i)
		switch c := s.At(i); {
		case c == '"':
			return i + 1
		case c == '\\' && escapes[s.At(i+1)] != 0:
			i += 2
		case c == '\\' && s.codeUnit(i) >= 0:
			i = s.skipCodeUnits(i)
		case c >= utf8.RuneSelf && !s.RejectInvalidUTF8 && !s.isCut(i):
			i++
		default:
			i = s.refill(i)
		}
	}
	return Failed
}

// skipCodeUnits skips a run of \uXXXX escapes.
func (s *Scanner) skipCodeUnits(i int) int {
	for unit := s.codeUnit(i); unit >= 0; unit = s.codeUnit(i) {
		if s.RejectInvalidUTF8 && utf16.IsSurrogate(unit) {
			if utf16.DecodeRune(unit, s.codeUnit(i+unitLength)) == utf8.RuneError {
				return s.refill(i)
			}
			i += unitLength
		}
		i += unitLength
	}
	return i
}

// Raw checks the value at i and returns its text, which is part of Data.
func (s *Scanner) Raw(i int) (text []byte, next int) {
	start := s.Offset(i)
	i = s.Skip(i)
	if i == Failed {
		return nil, Failed
	}
	end := s.Offset(i)
	return s.Data[start:end:end], i
}
