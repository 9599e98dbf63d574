package pool

import "testing"

func TestClassesAreDenseAndOrdered(t *testing.T) {
	if first, last := classSize(0), classSize(len(classes)-1); first != minSize || last != maxSize {
		t.Fatalf("classes run from %d to %d", first, last)
	}
	for class := 1; class < len(classes); class++ {
		below, size := classSize(class-1), classSize(class)
		if size <= below || size-below > below/8 {
			t.Errorf("%d follows %d", size, below)
		}
		if classAbove(below+1) != class || classAbove(size) != class {
			t.Errorf("requests for %d to %d bytes miss class %d", below+1, size, class)
		}
		if classBelow(size) != class || classBelow(size-1) != class-1 {
			t.Errorf("slices of about %d bytes are filed in the wrong class", size)
		}
	}
}
