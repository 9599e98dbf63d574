//go:build !go1.27

package behavior

// logRelease is the column for log/slog.
const logRelease = go126

// LogReplacementForInvalidUTF8 is what log/slog writes for each byte of a string
// that is not part of valid UTF-8. Later releases write U+FFFD itself.
const LogReplacementForInvalidUTF8 = `\ufffd`
