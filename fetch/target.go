package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
)

// This file decides which name each job's file has.

// A target is the name that a job's file has or will have.
type target struct {
	name     string
	relation relation // of the job to the file that is there; unrelated if none is
	file     record   // unless unrelated

	// cutShort tells that the file has its recorded time and has lost bytes, as after
	// a power cut. An editor that keeps times does that too, so the file is replaced
	// only by one that starts with its bytes.
	cutShort bool
}

// A claim promises a name to a job of this run.
type claim struct {
	key      fileKey
	replaces uint64 // the place whose file the job may replace, or zero
}

// mayReplaceRelated reports whether j may replace a file that came from its URL
// under another query or header. The caller must have given the name, and asked
// for a current file.
func (d *folder) mayReplaceRelated(j *job) bool {
	return j.Name != "" && (d.opts.Refresh || j.SHA256 != "")
}

// claim promises name to j, unless another job has it. It returns the claim that
// then holds.
func (d *folder) claim(name string, j *job) claim {
	hash := d.journal.hash(name)
	d.mu.Lock()
	defer d.mu.Unlock()
	c, taken := d.claims[hash]
	if !taken {
		c.key = j.key
		if d.mayReplaceRelated(j) {
			c.replaces = j.place
		}
		d.claims[hash] = c
	}
	return c
}

func (d *folder) unclaim(name string, j *job) {
	hash := d.journal.hash(name)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.claims[hash].key == j.key {
		delete(d.claims, hash)
	}
}

// unclaimAlternative gives up a second choice. The first is held until the job
// has its result.
func (d *folder) unclaimAlternative(name string, j *job) {
	if name != j.name {
		d.unclaim(name, j)
	}
}

// findTarget returns a file that has at least the relation least to j, or else
// the first of j's possible names that is free. The caller unclaims it.
func (d *folder) findTarget(j *job, least relation) (target, error) {
	// The first choice may have come free since j had to take another.
	if name, ok := d.earlierAlternative(j); ok {
		if t, ok := d.claimExisting(j, name, least); ok {
			return t, nil
		}
	}
	for n := 0; ; n++ {
		name := j.key.alternative(j.name, n)
		if t, ok := d.claimExisting(j, name, least); ok {
			return t, nil
		}
		if d.claim(name, j).key == j.key {
			// Looking a name up contends with the workers that are adding theirs. In
			// the rare case that a stranger has it, publish will find out.
			_, isRecorded := d.journal.lastOf(name)
			if j.Name == "" && n == 0 && !isRecorded {
				return target{name: name}, nil
			}
			_, err := d.root.Lstat(name)
			if errors.Is(err, fs.ErrNotExist) {
				return target{name: name}, nil
			}
			d.unclaimAlternative(name, j)
			if err != nil {
				return target{}, err
			}
		}
		if j.Name != "" {
			return target{}, fmt.Errorf("%s: %w", name, ErrNameTaken)
		}
	}
}

// earlierAlternative returns the name that j's file got, if that was not its
// first choice.
func (d *folder) earlierAlternative(j *job) (string, bool) {
	if j.Name != "" {
		return "", false
	}
	rec, ok := d.journal.renamedFile(j.key)
	if !ok && d.journal.hasFormatOne {
		rec, ok = d.journal.renamedFile(j.formatOneKey())
	}
	return rec.name, ok && filepath.Dir(rec.name) == filepath.Dir(j.name)
}

// claimExisting returns the file called name, if it has at least the relation
// least to j and no other job comes first.
func (d *folder) claimExisting(j *job, name string, least relation) (target, bool) {
	t := d.inspect(j, name)
	if t.relation < least {
		return target{}, false
	}
	c := d.claim(name, j)
	if c.key == j.key {
		return t, true
	}
	// The other job will find the name taken, unless it may replace this file.
	return t, t.relation == own && (c.replaces == 0 || c.replaces != j.place)
}

// inspect returns what the file called name is to j. One that has been edited
// since it was downloaded is nobody's.
func (d *folder) inspect(j *job, name string) target {
	t := target{name: name}
	last, ok := d.journal.lastOf(name)
	if !ok {
		return t
	}
	info, err := d.root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return t
	}
	untouched := info.ModTime().UnixNano() == last.modified
	switch {
	case untouched && info.Size() == last.version.size:
		t.file = last
	case untouched && info.Size() < last.version.size && name != j.editedName:
		t.file, t.cutShort = last, true
	default:
		t.file, ok = d.recognise(j, info, last)
	}
	if ok {
		t.relation = j.relationTo(t.file)
	}
	return t
}

// recognise finds a file's record by its bytes, if it could be j's. Its time is
// another if the folder was copied. Its record is not the last if a run was killed
// while replacing it.
func (d *folder) recognise(j *job, info fs.FileInfo, last record) (record, bool) {
	candidates := []record{last}
	if previous, ok := d.journal.previousOf(last.name); ok {
		candidates = append(candidates, previous)
	}
	// Another job's file is left alone: that job may be replacing it just now.
	concernsJob := func(rec record) bool { return j.relationTo(rec) != unrelated }
	if !slices.ContainsFunc(candidates, concernsJob) {
		return record{}, false
	}
	for _, rec := range candidates {
		if rec.version.size != info.Size() {
			continue
		}
		var sums checksums
		err := sums.addFile(d.root, rec.name)
		if err == nil && sums.crc == rec.crc {
			rec.modified = info.ModTime().UnixNano()
			_, _ = d.journal.add(rec) // it only spares the next run this search
			return rec, true
		}
	}
	return record{}, false
}

// adopt records that t's file, which stays as it is, is j's and is the version v.
func (d *folder) adopt(j *job, t target, v version) error {
	rec := t.file
	if rec.key == j.key && rec.version == v {
		return nil
	}
	rec.key, rec.place, rec.version, rec.formatOne = j.key, j.place, v, false
	_, err := d.journal.add(rec)
	return err
}
