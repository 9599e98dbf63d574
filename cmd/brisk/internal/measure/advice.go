package measure

import (
	"cmp"
	"fmt"
	"io"
	"path"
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

// adviseOnStandardCalls names the modules whose methods hand their work to encoding/json.
func adviseOnStandardCalls(cpu map[harness.Direction][]stack, moduleOf func(pkg string) string, ownModule string) (advice []string) {
	for _, dir := range directions {
		byPackage, byModule := map[string]float64{}, map[string]float64{}
		for _, s := range cpu[dir] {
			if pkg := callerOfStandard(s.functions); pkg != "" {
				byPackage[pkg] += s.share
			}
		}
		for pkg, share := range byPackage {
			byModule[moduleOf(pkg)] += share
		}
		for _, module := range largestFirst(byModule) {
			if module == "" || byModule[module] < minShare {
				continue
			}
			remedy := "Build with \"brisk build\", which gives dependencies the engine too."
			if module == ownModule {
				remedy = "Change that import, or build with \"brisk build\"."
			}
			advice = append(advice, fmt.Sprintf("Module %s calls encoding/json for %.0f%% of the time to %s. %s",
				module, 100*byModule[module], strings.ToLower(string(dir)), remedy))
		}
	}
	return advice
}

// callerOfStandard returns the package by which a stack first enters encoding/json, or "" if
// it does not, or if brisk itself hands over a rare case. jsontext does not count, since
// that stays the standard package.
func callerOfStandard(functions []string) string {
	for i := len(functions) - 1; i > 0; i-- {
		caller, callee := packageOf(functions[i]), packageOf(functions[i-1])
		if callee != "encoding/json" && callee != "encoding/json/v2" {
			continue
		}
		if strings.HasPrefix(caller, briskModule+"/json") || strings.HasPrefix(caller, briskModule+"/internal/") {
			return ""
		}
		return caller
	}
	return ""
}

// packageOf returns "gopkg.in/a.v1" for a function such as "gopkg.in/a%2ev1.(*T[...]).Do".
func packageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	dir, base := path.Split(function)
	name, _, _ := strings.Cut(base, ".")
	return dir + strings.ReplaceAll(name, "%2e", ".")
}

func adviseOnMethods(dir harness.Direction, shape harness.Shape, stacks []stack) (advice []string) {
	shares, inStd := map[string]float64{}, map[string]float64{}
	for _, s := range stacks {
		for i, function := range slices.Backward(s.functions) { // the outermost method is the field's own
			if name := shortName(function); methodName.MatchString(name) {
				shares[name] += s.share
				if callerOfStandard(s.functions[:i+1]) != "" {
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
			text += " Most of that is in encoding/json."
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
