package toolexec

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// The go command files a compiled package under a hash of its sources, its flags and
// the content of the packages that it imports. It does not see an edited import
// configuration, so switched packages need something else to set them apart.
//
// They all import encoding/json. That one package is given a flag with the plan's ID,
// which files it apart, and the ID is then written into its archive, which does the same
// for all that import it. The mark is a line of the archive's header, which compilers
// skip, so the engine and the rest of the standard library fit both archives alike.

// MarkFlag returns the compiler flag that asks for the mark. The compiler itself does
// not know it, so a build without this package cannot succeed with it.
func MarkFlag(id string) string { return "-brisk=" + id }

func (p *Plan) markLine() []byte { return []byte("brisk " + p.ID + "\n") }

func (c *call) compileAndMark() error {
	c.args = slices.DeleteFunc(c.args, func(arg string) bool { return arg == MarkFlag(c.ID) })
	file, err := c.flag("-o")
	if err != nil {
		return err
	}
	cmd := c.command()
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	archive, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	marked, ok := addHeaderLine(archive, c.markLine())
	if !ok {
		return fmt.Errorf("the compiler wrote %s in a format that brisk does not know", c.unit.path)
	}
	return os.WriteFile(file, marked, 0o666)
}

// checkMark refuses to switch a package that go would take for a plain one later.
func (c *call) checkMark(path, file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	const longestHeader = 4 << 10
	header, err := io.ReadAll(io.LimitReader(f, longestHeader))
	if err != nil {
		return err
	}
	if !bytes.Contains(header, c.markLine()) {
		return fmt.Errorf("%s was not compiled for this build, so the build cache could not tell it from a plain one", path)
	}
	return nil
}

// A Go archive is in the format of ar. Its first member is the export data, which
// starts with the lines "go object ..." and "build id ...".
const (
	archiveStart = "!<arch>\n__.PKGDEF "
	sizeStart    = 56 // the member's size is ten characters of decimal
	sizeEnd      = 66
	memberStart  = 68
)

// exportData returns the first member of an archive, or nil if it is not one.
func exportData(archive []byte) []byte {
	if len(archive) < memberStart || !bytes.HasPrefix(archive, []byte(archiveStart)) {
		return nil
	}
	size, err := strconv.Atoi(strings.TrimSpace(string(archive[sizeStart:sizeEnd])))
	if err != nil || size < 0 || size > len(archive)-memberStart {
		return nil
	}
	return archive[memberStart : memberStart+size]
}

// addHeaderLine returns the archive with a third line in the header of its export data.
func addHeaderLine(archive, line []byte) (marked []byte, ok bool) {
	old := exportData(archive)
	parts := bytes.SplitAfterN(old, []byte("\n"), 3)
	if len(parts) < 3 || !bytes.HasPrefix(parts[1], []byte("build id ")) {
		return nil, false
	}
	member := slices.Concat(parts[0], parts[1], line, parts[2])
	size := fmt.Appendf(nil, "%-*d", sizeEnd-sizeStart, len(member))

	// Members are padded to an even size.
	padding := make([]byte, len(member)%2)
	next := min(memberStart+len(old)+len(old)%2, len(archive))
	return slices.Concat(archive[:sizeStart], size, archive[sizeEnd:memberStart], member, padding, archive[next:]), true
}
