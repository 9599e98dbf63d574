//go:build go1.27 && !go1.28

package behavior

// logRelease is the column for log/slog.
const logRelease = go127

// LogReplacementForInvalidUTF8 is what log/slog writes for each byte of a string that is not part of valid UTF-8.
const LogReplacementForInvalidUTF8 = "\ufffd"
