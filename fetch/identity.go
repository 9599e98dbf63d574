package fetch

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// An identity says which file a request stands for. It holds digests, so that
// the credentials in URLs and headers never reach the disk.
type identity struct {
	key  fileKey // zero for a download to memory
	name string  // the name that the file should have

	// place is the same for requests that have one given name or kept path, and
	// one URL but for its query. They may or may not be for the same file. It is
	// zero for a file that is named after its URL's last segment.
	place uint64
}

// A fileKey is the same for requests that are known to be for the same file.
type fileKey [16]byte

// identify returns the identity of r, whose parsed URL is u.
func identify(r *Request, u *url.URL, opts *Options) (identity, error) {
	address, _, _ := strings.Cut(r.URL, "#")
	header := choosingHeader(opts.Header, r.Header)
	if r.Name == "" && !opts.KeepPaths {
		return identity{key: keyOf(address, "", header), name: nameFromURL(u)}, nil
	}

	name := r.Name
	if name == "" {
		name = pathFromURL(u)
	}
	name, err := cleanName(name)
	if err != nil {
		return identity{}, err
	}
	keyName := name
	if r.Name == "" && filepath.Dir(name) == "." {
		keyName = "" // it is the same file with and without KeepPaths
	}

	base, query, _ := strings.Cut(address, "?")
	unsigned := withoutSignature(query, r.Name != "" || looksLikeFile(name))
	if unsigned != query {
		address = strings.TrimSuffix(base+"?"+unsigned, "?")
	}
	place := keyOf(base, name, nil)
	return identity{
		key:   keyOf(address, keyName, header),
		name:  name,
		place: binary.BigEndian.Uint64(place[:]) | 1,
	}, nil
}

// choosingHeader returns the fields that may choose which file a URL gives: all of
// a request's own, and those of the run's that HTTP has for that purpose. The run's
// others are mostly credentials, which change while the files stay the same.
func choosingHeader(run, own http.Header) http.Header {
	if len(run) == 0 && len(own) == 0 {
		return nil
	}
	header := http.Header{}
	mergeHeader(header, run)
	maps.DeleteFunc(header, func(field string, _ []string) bool {
		return field != "Host" && !strings.HasPrefix(field, "Accept")
	})
	mergeHeader(header, own)
	return header
}

func keyOf(address, name string, header http.Header) fileKey {
	text := make([]byte, 0, 256)
	text = append(text, address...)
	text = append(text, 0)
	text = append(text, name...)
	if len(header) > 0 {
		for _, field := range slices.Sorted(maps.Keys(header)) {
			for _, value := range header[field] {
				text = append(text, "\n"+field+":"+value...)
			}
		}
	}
	sum := sha256.Sum256(text)
	return fileKey(sum[:])
}

// formatOneKey returns the key that a journal of format 1 has for j. That format
// counts a signature as part of the URL, and leaves out the header.
func (j *job) formatOneKey() fileKey {
	address, _, _ := strings.Cut(j.URL, "#")
	if j.Name == "" {
		return keyOf(address, "", nil)
	}
	return keyOf(address, j.name, nil)
}

// A relation is what a job has to do with a file in the folder.
type relation uint8

const (
	unrelated relation = iota
	related            // it may be the job's file, and only the bytes can tell
	own
)

func (j *job) relationTo(rec record) relation {
	switch {
	case rec.key == j.key:
		return own
	case j.place != 0 && rec.place == j.place:
		return related
	case !rec.formatOne:
		return unrelated
	}
	sameURL := rec.key == j.formatOneKey()
	switch {
	case sameURL && len(j.Header) == 0:
		return own
	case sameURL || j.Name != "": // under another header, or another signature
		return related
	}
	return unrelated
}

// partName returns the name under which the file is written, beside its target.
func (id identity) partName() string {
	dir, _ := filepath.Split(id.name)
	return dir + reservedPrefix + hex.EncodeToString(id.key[:]) + ".part"
}
