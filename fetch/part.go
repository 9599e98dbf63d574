package fetch

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"
)

// syncInterval is how often a partial file is flushed under [Options.Sync], and
// so about the most work that a power cut loses.
const syncInterval = 5 * time.Second

// A part is a partial file. It is created or reopened, written, and then
// completed, kept for later, or discarded.
type part struct {
	folder  *folder
	job     *job
	name    string
	file    *os.File
	version version // of which it is the start
	length  int64
	sums    checksums

	recordEnd int64     // in the journal; zero if the part cannot be resumed
	synced    time.Time // when it was last flushed, or opened
}

// createPart starts an empty partial file for the version v of j's file.
func (d *folder) createPart(j *job, v version) (*part, error) {
	p := d.newPart(j, j.partName(), v)
	var err error
	p.file, err = d.create(p.name)
	if err != nil {
		return nil, err
	}
	// An earlier record must not be left to describe this file.
	_, hasRecord := d.journal.partial(j.key)
	if v.validator != "" || hasRecord {
		err = p.addRecord()
	}
	if err != nil {
		p.discard()
		return nil, err
	}
	return p, nil
}

// createScratch starts a partial file that will never be resumed, under a scratch
// name if it can. The caller calls done once the file is named or discarded.
func (d *folder) createScratch(j *job) (p *part, done func(), err error) {
	// A file for a subfolder is written there, since that may be another file
	// system or pass on another group. And an earlier partial file has to go.
	_, hasRecord := d.journal.partial(j.key)
	if filepath.Dir(j.name) == "." && !hasRecord {
		select {
		case name := <-d.scratch:
			p = d.newPart(j, name, version{})
			p.file, err = d.create(name)
			return p, func() { d.scratch <- name }, err
		default:
		}
	}
	p, err = d.createPart(j, version{})
	return p, func() {}, err
}

func (d *folder) newPart(j *job, name string, v version) *part {
	return &part{folder: d, job: j, name: name, version: v, sums: newChecksums(&j.Request)}
}

func (p *part) addRecord() error {
	end, err := p.folder.journal.add(record{kind: partialFile, key: p.job.key, version: p.version, checkpoint: p.checkpoint()})
	if p.version.validator != "" {
		p.recordEnd = end
		p.synced = time.Now()
	}
	return err
}

func (p *part) checkpoint() checkpoint { return checkpoint{p.length, p.sums.crc} }

// reopenPart returns the partial file of an earlier attempt, cut back to its
// checkpoint. If there is none that can be resumed, it returns nil.
func (d *folder) reopenPart(j *job) (*part, error) {
	rec, ok := d.journal.partial(j.key)
	if !ok {
		return nil, nil
	}
	p := d.newPart(j, j.partName(), rec.version)
	info, err := d.root.Lstat(p.name)
	if err != nil {
		return nil, nil // there is none, or creating one will say what is wrong
	}
	p.length = rec.checkpoint.length
	if rec.version.validator == "" || !info.Mode().IsRegular() || p.length <= 0 || p.length > info.Size() {
		return nil, d.root.Remove(p.name)
	}
	p.file, err = d.root.OpenFile(p.name, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}

	if j.retry != nil && j.retry.kept == p.length {
		p.sums = j.retry.sums // reading the file again for every cut would be quadratic
		_, err = p.file.Seek(p.length, io.SeekStart)
	} else {
		_, err = io.CopyN(&p.sums, p.file, p.length)
	}
	if err == nil && p.checkpoint() != rec.checkpoint {
		p.discard()
		return nil, nil
	}
	if err == nil {
		err = errors.Join(p.file.Truncate(p.length), p.addRecord())
	}
	if err != nil {
		p.file.Close()
		return nil, err
	}
	return p, nil
}

// migratePart takes over a partial file that format 1 has for j. That format has
// no checkpoints, and vouches for all that the file holds. After a failure here
// the download starts again.
func (d *folder) migratePart(j *job) {
	oldKey := j.formatOneKey()
	rec, ok := d.journal.partial(oldKey)
	if !ok || !rec.formatOne {
		return
	}
	oldName := identity{key: oldKey, name: j.name}.partName()
	info, err := d.root.Lstat(oldName)
	size := rec.version.size
	if err != nil || !info.Mode().IsRegular() || size >= 0 && info.Size() > size {
		return
	}
	p := d.newPart(j, j.partName(), rec.version)
	p.length = info.Size()
	if p.length == size {
		p.length-- // complete, but the server has yet to prove it current
	}
	f, err := d.root.Open(oldName)
	if err != nil {
		return
	}
	_, err = io.CopyN(&p.sums, f, p.length)
	f.Close()
	if err == nil && p.name != oldName {
		err = d.root.Rename(oldName, p.name)
	}
	if err == nil {
		j.doubtsPart = len(j.Header) > 0
		_ = p.addRecord()
	}
}

// resumePoint returns the place from which the rest of the file is needed.
func (p *part) resumePoint() (resumePoint, error) {
	from := resumePoint{version: p.version, offset: p.length}
	if !p.version.isDated() && !p.job.doubtsPart {
		return from, nil
	}
	from.overlap = make([]byte, min(p.length, overlapSize))
	_, err := p.file.ReadAt(from.overlap, from.start())
	return from, err
}

// Write appends to the file.
func (p *part) Write(b []byte) (int, error) {
	n, err := p.file.Write(b)
	p.sums.add(b[:n])
	p.length += int64(n)
	if err != nil || p.folder.opts.Sync && time.Since(p.synced) < syncInterval {
		return n, err
	}
	return n, p.saveCheckpoint()
}

// saveCheckpoint lets a later attempt resume from the file's present end. The end
// of the whole body is no such place, since nothing would be left to ask for.
func (p *part) saveCheckpoint() error {
	if p.recordEnd == 0 || p.length == p.version.size {
		return nil
	}
	journal := p.folder.journal
	if !p.folder.opts.Sync {
		return journal.setCheckpoint(p.recordEnd, p.checkpoint())
	}
	if err := p.file.Sync(); err != nil {
		p.recordEnd = 0 // a second try could succeed although the bytes are lost
		return err
	}
	p.synced = time.Now()
	return errors.Join(p.folder.syncName(p.name), journal.setCheckpoint(p.recordEnd, p.checkpoint()), journal.file.Sync())
}

// complete closes the whole file, and returns its modification time.
func (p *part) complete(sync bool) (modified int64, err error) {
	if sync {
		if err := p.file.Sync(); err != nil {
			return 0, err
		}
	}
	info, err := p.file.Stat()
	if err != nil {
		return 0, err
	}
	// Some file systems report write errors only on close. Some also set the time
	// then, and the next run has to recognise the file by its bytes.
	return info.ModTime().UnixNano(), p.file.Close()
}

// keep closes the file after a failure, and reports whether it can be resumed.
func (p *part) keep() bool {
	_ = p.saveCheckpoint() // on a full disk, the checkpoint before it still holds
	if p.recordEnd == 0 || p.length == 0 || p.file.Close() != nil {
		return false
	}
	state := p.job.retryState(p.folder.opts)
	state.kept, state.sums = p.length, p.sums
	state.reach(p.length)
	return true
}

func (p *part) discard() {
	p.file.Close()
	_ = p.folder.root.Remove(p.name) // createPart tries again, and reports a failure
	if p.job.retry != nil {
		p.job.retry.kept = 0
	}
}
