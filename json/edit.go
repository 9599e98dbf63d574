package json

import (
	"errors"
	"fmt"

	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/text/edit"
	"github.com/briskgo/brisk/internal/text/jsonptr"
	"github.com/briskgo/brisk/internal/wire"
)

// The errors of [Patch] and [MergePatch]. They come wrapped with their details.
var (
	ErrBadPatch   = edit.ErrBadPatch   // the patch is malformed, whatever the document
	ErrTestFailed = edit.ErrTestFailed // the document is not as a test operation expects
)

// Set returns a copy of data with value, encoded as by [Marshal], at a JSON Pointer
// (RFC 6901). It replaces what is there, or adds a member at the end of its object.
// A last step of "-" appends to an array. Every other byte stays as it is.
//
// Set checks all of data, and if that is malformed gives the error that [Unmarshal]
// does. If the object or array is not there, or an index is past its end, the error
// is an [ErrNotFound]. If an object has one of pointer's keys twice, it is an
// [ErrDuplicateKey], since the next reader might take the other one.
func Set(data []byte, pointer string, value any) ([]byte, error) {
	return standard.Set(data, pointer, value)
}

// Delete returns a copy of data without the member or element at a JSON Pointer.
// Its errors are those of [Set]; if there is no such value, it gives an [ErrNotFound].
// To let that pass, use [AppendEdits] with IfPresent.
func Delete(data []byte, pointer string) ([]byte, error) { return standard.Delete(data, pointer) }

// An Edit is one call of [Set] or [Delete], for [AppendEdits].
type Edit struct {
	Pointer   string
	Value     any  // what to set
	Delete    bool // delete instead
	IfPresent bool // do nothing unless there is a value at Pointer
}

// AppendEdits appends data to dst with several edits, each of which sees what
// those before it did. It reads data once and writes the result once, so a
// buffer that is used again spares all allocation for small edits. After an error
// it returns dst as it was.
func AppendEdits(dst, data []byte, edits ...Edit) ([]byte, error) {
	return standard.AppendEdits(dst, data, edits...)
}

// MergePatch returns a copy of data with a JSON Merge Patch (RFC 7396) applied:
// each member of patch is merged into that of data, and a null deletes it. New
// members come last. Every byte outside the changes stays as it is.
//
// A malformed patch gives an [ErrBadPatch]. If an object of data or of patch
// has one of the patch's keys twice, the error is an [ErrDuplicateKey].
func MergePatch(data, patch []byte) ([]byte, error) { return standard.MergePatch(data, patch) }

// Patch returns a copy of data with a JSON Patch (RFC 6902) applied, whole or
// not at all. Every byte outside the changes stays as it is.
//
// Beyond the errors of [Set], a malformed patch gives an [ErrBadPatch], and a
// test that fails an [ErrTestFailed]. What a patch copies and tests may add up to
// eight times the size of data and patch together, and 1 MiB; more is an [ErrTooLarge].
func Patch(data, patch []byte) ([]byte, error) { return standard.Patch(data, patch) }

// Set is the package's [Set] with c's options.
func (c *Codec) Set(data []byte, pointer string, value any) ([]byte, error) {
	return c.AppendEdits(nil, data, Edit{Pointer: pointer, Value: value})
}

// Delete is the package's [Delete] with c's options.
func (c *Codec) Delete(data []byte, pointer string) ([]byte, error) {
	return c.AppendEdits(nil, data, Edit{Pointer: pointer, Delete: true})
}

// AppendEdits is the package's [AppendEdits] with c's options.
func (c *Codec) AppendEdits(dst, data []byte, edits ...Edit) ([]byte, error) {
	const aboutOneEdit = 32 // bytes
	e, err := c.beginEdit(data, aboutOneEdit*len(edits))
	if err != nil {
		return dst, err
	}
	defer e.End()
	e.Narrow(scopeOf(edits))
	for i := range edits {
		if err := c.applyEdit(e, &edits[i]); err != nil {
			return dst, err
		}
	}
	return e.Append(dst)
}

// scopeOf returns the pointer of the innermost value that all edits stay within.
func scopeOf(edits []Edit) (scope string) {
	for i := range edits {
		pointer := edits[i].Pointer
		if edits[i].Delete {
			pointer = jsonptr.Parent(pointer)
		}
		if i > 0 {
			pointer = jsonptr.Common(scope, pointer)
		}
		scope = pointer
		if scope == "" {
			break
		}
	}
	return scope
}

func (c *Codec) applyEdit(e *edit.Editor, change *Edit) (err error) {
	if change.Delete {
		return e.Delete(change.Pointer, change.IfPresent)
	}
	start := len(e.Scratch)
	e.Scratch, err = c.Append(e.Scratch, change.Value)
	if err != nil {
		return err
	}
	return e.Set(change.Pointer, e.Scratch[start:], change.IfPresent)
}

// MergePatch is the package's [MergePatch] with c's options, which hold for the patch too.
func (c *Codec) MergePatch(data, patch []byte) ([]byte, error) {
	return c.patchBy((*edit.Editor).Merge, data, patch)
}

// Patch is the package's [Patch] with c's options, which hold for the patch too.
func (c *Codec) Patch(data, patch []byte) ([]byte, error) {
	return c.patchBy((*edit.Editor).Patch, data, patch)
}

func (c *Codec) patchBy(apply func(*edit.Editor, []byte) error, data, patch []byte) ([]byte, error) {
	e, err := c.beginEdit(data, len(patch))
	if err != nil {
		return nil, err
	}
	defer e.End()

	patch = withoutByteOrderMark(patch)
	if err := c.checkOptions(patch); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadPatch, err)
	}
	err = apply(e, patch)
	if errors.Is(err, edit.ErrMalformed) {
		return nil, fmt.Errorf("%w: %w", ErrBadPatch, c.whyNotIndexed(patch))
	}
	if err != nil {
		return nil, err
	}
	return e.Append(nil)
}

// beginEdit checks and indexes data. extra is about how much text the changes will bring.
func (c *Codec) beginEdit(data []byte, extra int) (*edit.Editor, error) {
	text := withoutByteOrderMark(data)
	if err := c.checkOptions(text); err != nil {
		return nil, err
	}
	escaping := &wire.HTML
	if c.style&encode.NoHTMLEscape != 0 {
		escaping = &wire.Plain
	}
	e, err := edit.Begin(data[:len(data)-len(text)], text, extra, c.decoder.DepthLimit(), escaping)
	if err != nil {
		return nil, c.whyNotIndexed(text)
	}
	return e, nil
}
