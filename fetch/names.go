package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// reservedPrefix starts the name of everything in a folder that is not a
	// finished download.
	reservedPrefix = ".brisk-"

	maxSegment   = 255 // bytes, on common file systems
	maxExtension = 24
	maxName      = 4096
)

// A fileKey identifies what a request asks for: its URL and any name of its own.
// It is a digest, so credentials in URLs never reach the disk.
type fileKey [16]byte

func keyOf(r *Request, name string) fileKey {
	u, _, _ := strings.Cut(r.URL, "#")
	sum := sha256.Sum256([]byte(u + "\x00" + name))
	return fileKey(sum[:])
}

// partName returns the name under which the file is written, beside its target.
func (k fileKey) partName(target string) string {
	return filepath.Join(filepath.Dir(target), reservedPrefix+hex.EncodeToString(k[:])+".part")
}

// alternative returns the nth choice of name; the first, 0, is name itself.
func (k fileKey) alternative(name string, n int) string {
	if n == 0 {
		return name
	}
	suffix := "-" + hex.EncodeToString(k[:4])
	if n > 1 {
		suffix += "-" + strconv.Itoa(n)
	}
	return withSuffix(name, suffix)
}

// withSuffix puts suffix before name's extension, and shortens the stem until
// the whole fits a file system.
func withSuffix(name, suffix string) string {
	ext := filepath.Ext(name)
	if strings.HasSuffix(name, ".tar"+ext) {
		ext = ".tar" + ext
	}
	if len(ext) > maxExtension || ext == name {
		ext = ""
	}
	stem := name[:len(name)-len(ext)]
	if room := maxSegment - len(suffix) - len(ext); len(stem) > room {
		stem = strings.ToValidUTF8(stem[:room], "")
	}
	if isReserved(stem + suffix) { // as .brisk is, once a hyphen follows
		return withSuffix("_"+name, suffix)
	}
	return stem + suffix + ext
}

// nameFromURL returns u's last segment, made safe as the name of a file.
func nameFromURL(u *url.URL) string {
	path := strings.TrimRight(u.EscapedPath(), "/")
	name, _ := url.PathUnescape(path[strings.LastIndexByte(path, '/')+1:]) // EscapedPath is always valid
	name = strings.Map(func(r rune) rune {
		if r == '/' || r == '\\' || r == utf8.RuneError || isControl(r) ||
			runtime.GOOS == "windows" && strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name)
	if len(name) > maxSegment {
		name = withSuffix(name, "")
	}
	if runtime.GOOS == "windows" {
		name = strings.TrimRight(name, ". ")
	}
	switch {
	case name == "" || name == "." || name == "..":
		return "index"
	case isReserved(name) || !filepath.IsLocal(name): // such as NUL on Windows
		return withSuffix("_"+name, "")
	}
	return name
}

// cleanName checks a name that the caller chose.
func cleanName(name string) (string, error) {
	clean := filepath.Clean(name)
	switch {
	case !filepath.IsLocal(name) || clean == ".":
		return "", fmt.Errorf("%w: the name %q is not inside the folder", ErrBadRequest, name)
	case len(name) > maxName || strings.ContainsFunc(name, isControl):
		return "", fmt.Errorf("%w: the name is too long or has a control character", ErrBadRequest)
	}
	for segment := range strings.SplitSeq(clean, string(filepath.Separator)) {
		if isReserved(segment) {
			return "", fmt.Errorf("%w: names that start with %s are reserved", ErrBadRequest, reservedPrefix)
		}
	}
	return clean, nil
}

func isReserved(segment string) bool {
	return len(segment) >= len(reservedPrefix) && strings.EqualFold(segment[:len(reservedPrefix)], reservedPrefix)
}

// foldName returns the same string for names that are usually one file here.
func foldName(name string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(name)
	}
	return name
}
