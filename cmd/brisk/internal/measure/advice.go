package measure

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/measure/harness"
)

// minShare is the least share of the time at which a method is worth naming.
const minShare = 0.05

// methodName matches a method that a JSON library calls, and its receiver's type.
var methodName = regexp.MustCompile(`\.\(?\*?(\w+)\)?\.(?:(?:Unm|M)arshal(?:JSON|Text)|AppendText|MarshalJSONTo|UnmarshalJSONFrom)$`)

// advise names what holds a type back: methods by their share of the CPU
// profiles, and maps and interfaces by what the documents put in them.
func advise(root string, shape harness.Shape, cpu map[harness.Direction][]stack) (advice []string) {
	for i := range shape.Fields {
		if f := &shape.Fields[i]; f.Name == "" {
			f.Name = "the root"
		} else if f.Name[0] == '.' {
			f.Name = root + f.Name
		}
	}
	for _, dir := range directions {
		advice = append(advice, adviseOnMethods(dir, shape, cpu[dir])...)
	}
	for _, f := range shape.Fields {
		if text := cmp.Or(adviseOnMap(f), adviseOnInterface(f)); text != "" {
			advice = append(advice, text)
		}
	}
	return advice
}

func adviseOnMethods(dir harness.Direction, shape harness.Shape, stacks []stack) (advice []string) {
	shares, inStd := map[string]float64{}, map[string]float64{}
	for _, s := range stacks {
		for i, function := range slices.Backward(s.functions) { // the outermost method is the field's own
			if name := shortName(function); methodName.MatchString(name) {
				shares[name] += s.share
				if slices.ContainsFunc(s.functions[:i], func(f string) bool { return strings.HasPrefix(f, "encoding/json") }) {
					inStd[name] += s.share
				}
				break
			}
		}
	}
	for _, name := range largestFirst(shares) {
		if shares[name] < minShare {
			break
		}
		text := fmt.Sprintf("%s takes %.0f%% of the time to %s%s.", name, 100*shares[name], strings.ToLower(string(dir)),
			fieldsOfType(shape, methodName.FindStringSubmatch(name)[1]))
		if inStd[name] > shares[name]/2 {
			text += " It calls encoding/json: change that import too, or do without the method."
		} else {
			text += " brisk cannot speed up a method: tune it, or use a type without one."
		}
		advice = append(advice, text)
	}
	return advice
}

func fieldsOfType(shape harness.Shape, typeName string) string {
	var names []string
	for _, f := range shape.Fields {
		if base, _, _ := strings.Cut(f.Type, "["); f.Methods && strings.HasSuffix(base, "."+typeName) {
			names = append(names, f.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ", for " + abridged(names)
}

// adviseOnMap finds the maps whose values mostly have the same few keys.
func adviseOnMap(f harness.Field) string {
	const minValues = 3 // fewer show no pattern
	if len(f.Keys) == 0 || len(f.Keys) > harness.MaxKeys || f.Values < minValues || 2*f.Entries < f.Values*len(f.Keys) {
		return ""
	}
	keys := make([]string, len(f.Keys))
	for i, key := range f.Keys {
		keys[i] = fmt.Sprintf("%.30q", key)
	}
	return fmt.Sprintf("%s is a %s, but all %d seen use only %s (%s). A struct would do, with no hashing or sorting.",
		f.Name, f.Type, f.Values, count(len(keys), "key"), abridged(keys))
}

func adviseOnInterface(f harness.Field) string {
	if len(f.Held) != 1 {
		return ""
	}
	instead := "A " + f.Held[0] + " would save an allocation each time."
	if strings.HasSuffix(f.Held[0], "any") {
		instead = "Give it a type of its own, or use json.RawMessage if it is only passed on."
	}
	return fmt.Sprintf("%s is an interface that always holds a %s. %s", f.Name, f.Held[0], instead)
}

func abridged(items []string) string {
	const limit = 4
	if len(items) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:limit-1], ", "), len(items)-limit+1)
	}
	return strings.Join(items, ", ")
}

func printAdvice(w io.Writer, title string, advice []string) {
	if len(advice) == 0 {
		fmt.Fprintf(w, "\nNo method, map or interface in %s stands out as holding it back.\n", title)
		return
	}
	fmt.Fprintf(w, "\nWhat holds %s back\n", title)
	for _, text := range advice {
		fmt.Fprintf(w, "  - %s\n", text)
	}
}
