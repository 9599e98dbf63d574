// Package gen writes the encoders and decoders of "brisk gen".
//
// It reads packages from source, picks their struct types and those that these
// hold, and resolves their fields with package layout, as the engine does. The
// code that it writes names no field: see [layout.Generated].
package gen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Job says what to generate.
type Job struct {
	Dir      string   // that the patterns start from; empty for the current one
	Patterns []string // of packages; none stands for the one in Dir
	Types    []string // the names of the types to start from; none stands for all
	All      bool     // start from all types, even if comments mark some
	Methods  bool     // add MarshalJSON and UnmarshalJSON
	Tags     string   // build tags, separated by commas
}

// A File is a generated file as it should be.
type File struct {
	Path  string
	Text  []byte // nil if it should not exist
	Stale bool   // it is not so now
}

// Source returns the generated file for the package in dir, with code for the
// named types, or for all if none is named. The file registers its code in an
// init function. Types that only some builds have are left out.
func Source(dir string, types []string) ([]byte, error) {
	job := Job{Dir: dir, Types: types}
	files, _, err := job.Generate(context.Background())
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if filepath.Base(f.Path) == FileName && f.Text != nil {
			return f.Text, nil
		}
	}
	return nil, fmt.Errorf("the package in %s has no struct type to generate code for", dir)
}

// FileName is the name of the file that Source is for.
const FileName = stem + ".go"

// Generate returns the files of the job's packages, and notes for the user. It writes nothing.
func (j *Job) Generate(ctx context.Context) (files []File, notes []string, err error) {
	sources, err := j.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	missing := slices.Clone(j.Types)
	for _, src := range sources {
		u := &unit{
			source: src, job: j, parts: map[condition]*part{},
			marks: map[types.Object]mark{}, read: map[*packages.Package]bool{}, seen: map[types.Type]bool{},
		}
		roots := u.roots()
		for _, obj := range roots {
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == obj.Name() })
		}
		made, err := u.generate(roots)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", src.PkgPath, err)
		}
		files, notes = append(files, made...), append(notes, u.notes...)
	}
	if len(missing) > 0 {
		return nil, nil, fmt.Errorf("found no type named %s", strings.Join(missing, ", "))
	}
	return files, notes, nil
}

func (u *unit) generate(roots []*types.TypeName) ([]File, error) {
	if err := u.choose(roots); err != nil {
		return nil, err
	}
	if u.job.Methods {
		if err := u.chooseMethods(roots); err != nil {
			return nil, err
		}
	}
	texts := map[string][]byte{}
	for path := range u.old {
		if !u.forOtherBuild(path) {
			texts[path] = nil
		}
	}
	for _, p := range u.parts {
		text, err := u.render(p)
		if err != nil {
			return nil, err
		}
		texts[filepath.Join(u.Dir, p.output())] = text
	}
	var files []File
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		old, ours := u.old[path]
		if _, err := os.Lstat(path); err == nil && !ours {
			return nil, fmt.Errorf("%s was not written by brisk gen: rename it", path)
		}
		// Git may have changed the ends of lines.
		same := texts[path] != nil && bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), texts[path])
		files = append(files, File{path, texts[path], !same})
	}
	return files, nil
}

// forOtherBuild reports whether a generated file is for a source file that this build leaves out.
func (u *unit) forOtherBuild(path string) bool {
	return slices.ContainsFunc(u.IgnoredFiles, func(ignored string) bool {
		return condition{file: filepath.Base(ignored)}.output() == filepath.Base(path)
	})
}

// Write brings the file up to date. Readers see either all of the old text or all of the new.
func (f File) Write() error {
	switch {
	case !f.Stale:
		return nil
	case f.Text == nil:
		return os.Remove(f.Path)
	}
	// The go command ignores a name that starts with a dot.
	temp, err := os.CreateTemp(filepath.Dir(f.Path), "."+stem+"*")
	if err != nil {
		return err
	}
	_, err = temp.Write(f.Text)
	if err = errors.Join(err, temp.Sync(), temp.Close(), os.Chmod(temp.Name(), 0o644)); err == nil {
		err = os.Rename(temp.Name(), f.Path)
	}
	if err != nil {
		os.Remove(temp.Name())
		return fmt.Errorf("writing %s: %w", f.Path, err)
	}
	return nil
}
