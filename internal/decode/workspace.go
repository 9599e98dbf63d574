package decode

import "sync"

// A workspace is the bulk of a Decoder's memory. What it learns on the way makes
// later calls faster, but never changes a result, so any will do at any time.
type workspace struct {
	hints [hintSlots]*field // the field whose key came next last time
	scratches
	lengths [hintSlots]recentLength // of each type of slice
	needs   needs
}

var workspaces sync.Pool

func getWorkspace() *workspace {
	w, ok := workspaces.Get().(*workspace)
	if !ok {
		w = new(workspace)
		for i := range w.hints {
			w.hints[i] = &noField
		}
	}
	return w
}

// parkWorkspace gives up the workspace for a wait that may be long.
func (d *Decoder) parkWorkspace() {
	if d.workspace != nil {
		workspaces.Put(d.workspace)
		d.workspace = nil
	}
}

func (d *Decoder) resumeWorkspace() { d.workspace = getWorkspace() }
