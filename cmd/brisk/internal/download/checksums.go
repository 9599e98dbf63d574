package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/briskgo/brisk/fetch"
)

// checksums holds the digests of SHA256SUMS files, in lower case.
type checksums struct {
	byPath map[string]string
	byBase map[string]string // "" where files in several folders have that name
	sole   string            // from a file that is one digest and no name
}

// The forms of a line: that of sha256sum, where a star means binary mode, and
// that of BSD, OpenSSL and sha256sum --tag. A backslash in front says that the
// name has escapes.
var (
	plainSum  = lazyRegexp(`^\\?([[:xdigit:]]{32,})(?:[\s\p{Zs}]+\*?(.+))?$`)
	taggedSum = lazyRegexp(`^\\?([\w-]+) ?\((.+)\) ?= ?([[:xdigit:]]+)$`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// loadChecksums reads checksum files, each a path or a URL. It returns nil if
// there are none.
func loadChecksums(ctx context.Context, sources []string, opts fetch.Options) (*checksums, error) {
	if len(sources) == 0 {
		return nil, nil
	}
	c := newChecksums()
	for _, source := range sources {
		var r io.ReadCloser
		var err error
		if _, isURL := cutLabel(source, "http://", "https://"); isURL {
			r, err = fetch.Open(ctx, fetch.Request{URL: source}, opts)
			source = fetch.Redact(source)
		} else {
			r, err = os.Open(source)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the checksums: %w", err)
		}
		err = c.read(r)
		r.Close()
		if err != nil {
			return nil, fmt.Errorf("checksums in %s: %w", source, err)
		}
	}
	return c, nil
}

func newChecksums() *checksums {
	return &checksums{byPath: map[string]string{}, byBase: map[string]string{}}
}

// read adds the digests of one file. It passes over the frame of a signed message
// and the tagged lines of other algorithms, and refuses any other line.
func (c *checksums) read(r io.Reader) error {
	found := false
	var bad error
	err := readLines(r, func(line textLine) bool {
		if line.text == "-----BEGIN PGP SIGNATURE-----" {
			return false
		}
		if line.text == "-----BEGIN PGP SIGNED MESSAGE-----" || strings.HasPrefix(line.text, "Hash: ") {
			return true
		}
		name, digest, err := parseSum(line)
		if err == nil && digest != "" {
			found = true
			err = c.add(name, digest)
		}
		if err != nil {
			bad = fmt.Errorf("line %d: %w", line.number, err)
		}
		return err == nil
	})
	if err == nil && bad == nil && !found {
		return errors.New("the file has no SHA-256")
	}
	return errors.Join(err, bad)
}

// parseSum reads a line. The digest is "" if it is tagged as of another kind.
func parseSum(line textLine) (name, digest string, err error) {
	if line.err != nil {
		return "", "", line.err
	}
	if !isUTF8(line.text) {
		return "", "", errNotUTF8
	}
	if m := plainSum().FindStringSubmatch(line.text); m != nil {
		digest, name = m[1], m[2]
	} else if m := taggedSum().FindStringSubmatch(line.text); m != nil {
		kind := strings.ToUpper(m[1])
		if kind != "SHA256" && kind != "SHA2-256" && kind != "SHA-256" {
			return "", "", nil
		}
		name, digest = m[2], m[3]
	} else {
		return "", "", errors.New(`want "DIGEST  NAME", as sha256sum writes it`)
	}
	if len(digest) != digestLength {
		return "", "", fmt.Errorf("the digest has %d digits, and a SHA-256 has %d", len(digest), digestLength)
	}
	if line.text[0] == '\\' {
		name = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r").Replace(name)
	}
	return name, strings.ToLower(digest), nil
}

func (c *checksums) add(name, digest string) error {
	if name == "" || name == "-" { // sha256sum calls standard input "-"
		if c.sole != "" && c.sole != digest {
			return errors.New("a second digest without a name")
		}
		c.sole = digest
		return nil
	}
	name = cleanPath(strings.ReplaceAll(name, `\`, "/")) // as written on Windows
	if earlier, ok := c.byPath[name]; ok && earlier != digest {
		return fmt.Errorf("%q has two different digests", name)
	}
	c.byPath[name] = digest

	base := path.Base(name)
	if earlier, ok := c.byBase[base]; ok && earlier != digest {
		digest = ""
	}
	c.byBase[base] = digest
	return nil
}

// cleanPath gives one spelling to "./a/b", "/a/b" and "a/b".
func cleanPath(name string) string { return path.Clean("/" + name)[1:] }

// apply gives req its digest. A file that has none fails, rather than pass
// unchecked. With a nil c, nothing is asked for.
func (c *checksums) apply(req *fetch.Request) error {
	if c == nil {
		return nil
	}
	digest := c.find(req)
	switch {
	case digest == "" && req.SHA256 == "":
		return errors.New("the checksums have no digest for this file, or several")
	case digest == "":
		return nil
	case req.SHA256 != "" && !strings.EqualFold(req.SHA256, digest):
		return errors.New("the line and the checksums give different digests")
	}
	req.SHA256 = digest
	return nil
}

// find returns the digest of the longest listed path that req's URL ends in, or
// else that of its given name, or else that of the only file with its last segment.
func (c *checksums) find(req *fetch.Request) string {
	urlPath := cleanPath(pathOf(req.URL))
	for rest := urlPath; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		if digest, ok := c.byPath[rest]; ok {
			return digest
		}
	}
	if digest, ok := c.byPath[cleanPath(filepath.ToSlash(req.Name))]; ok {
		return digest
	}
	if digest, ok := c.byBase[path.Base(urlPath)]; ok {
		return digest
	}
	return c.sole
}

// pathOf returns the decoded path of a URL, which need not be valid.
func pathOf(rawURL string) string {
	_, hostAndPath, _ := strings.Cut(fetch.Redact(rawURL), "://")
	_, escaped, _ := strings.Cut(hostAndPath, "/")
	decoded, err := url.PathUnescape(escaped)
	if err != nil {
		return escaped
	}
	return decoded
}
