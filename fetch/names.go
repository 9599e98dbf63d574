package fetch

import (
	"encoding/hex"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// reservedPrefix starts the name of everything in a folder that is not a
	// finished download.
	reservedPrefix = ".brisk-"

	// indexName is for a URL that names a folder.
	indexName = "index"

	maxSegment   = 255 // bytes, on common file systems
	maxExtension = 24
	maxName      = 4096
)

// alternative returns the nth choice of name; the first, 0, is name itself.
func (k fileKey) alternative(name string, n int) string {
	if n == 0 {
		return name
	}
	suffix := k.suffix()
	if n > 1 {
		suffix += "-" + strconv.Itoa(n)
	}
	dir, base := filepath.Split(name)
	return dir + withSuffix(base, suffix)
}

func (k fileKey) suffix() string { return "-" + hex.EncodeToString(k[:4]) }

// mayHaveRenamed reports whether name could be an alternative, or have been
// shortened. Such a name is looked up in the journal and never worked out again,
// so files stay where they are when the rules for naming change.
func (k fileKey) mayHaveRenamed(name string) bool {
	return len(filepath.Base(name)) > maxSegment-utf8.UTFMax || strings.Contains(name, k.suffix())
}

// withSuffix puts suffix before name's extensions, and shortens the stem until
// the whole fits a file system.
func withSuffix(name, suffix string) string {
	ext := extensions(name)
	stem := strings.TrimSuffix(name, ext)
	if room := maxSegment - len(suffix) - len(ext); len(stem) > room {
		stem = strings.ToValidUTF8(stem[:room], "")
	}
	if isReserved(stem + suffix) { // as .brisk is, once a hyphen follows
		return withSuffix("_"+name, suffix)
	}
	return stem + suffix + ext
}

// extensions returns the end of name that a pattern such as *.jsonl.gz would
// look for: the last extension, and those before it that are words. Of
// "app-1.2.tar.gz" that is ".tar.gz".
func extensions(name string) string {
	isWord := func(ext string) bool {
		isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		return strings.ContainsFunc(ext, unicode.IsLetter) && !strings.ContainsFunc(ext[len("."):], isOther)
	}
	all := ""
	for {
		stem := strings.TrimSuffix(name, all)
		ext := filepath.Ext(stem)
		if ext == "" || ext == stem || len(ext)+len(all) > maxExtension || all != "" && !isWord(ext) {
			return all
		}
		all = ext + all
	}
}

// nameFromURL returns u's last segment, made safe as the name of a file.
func nameFromURL(u *url.URL) string {
	path := strings.TrimRight(u.EscapedPath(), "/")
	return safeSegment(unescape(path[strings.LastIndexByte(path, '/')+1:]))
}

// pathFromURL returns u's path, made safe as a path inside a folder.
func pathFromURL(u *url.URL) string {
	var names []string
	isFolder := true
	for escaped := range strings.SplitSeq(u.EscapedPath(), "/") {
		segment := unescape(escaped)
		isFolder = segment == "" || segment == "." || segment == ".."
		if !isFolder {
			names = append(names, safeSegment(segment))
		} else if segment == ".." && len(names) > 0 {
			names = names[:len(names)-1]
		}
	}
	if isFolder {
		names = append(names, indexName)
	}
	return filepath.Join(names...)
}

// unescape decodes a part of what [url.URL.EscapedPath] returned, which is valid.
func unescape(segment string) string {
	text, _ := url.PathUnescape(segment)
	return text
}

// safeSegment returns the nearest thing to name that is an ordinary file's name.
func safeSegment(name string) string {
	name = strings.Map(func(r rune) rune {
		forbiddenHere := runtime.GOOS == "windows" && strings.ContainsRune(`<>:"|?*`, r)
		if r == '/' || r == '\\' || r == utf8.RuneError || isControl(r) || forbiddenHere {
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
		return indexName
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
