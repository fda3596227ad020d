package apiserver

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// mutation is one slip in a manifest.
type mutation struct {
	// path has the keys and indices that lead to the value.
	path []any
	// value replaces it; nil removes it.
	value any
}

func (m mutation) String() string {
	return fmt.Sprintf("%v = %.80s", m.path, fmt.Sprintf("%#v", m.value))
}

func (m mutation) applied(obj manifest) manifest {
	obj = obj.DeepCopy()
	replace(obj.Object, m.path, m.value)
	return obj
}

func replace(node any, path []any, value any) any {
	if len(path) == 0 {
		return value
	}
	if list, ok := node.([]any); ok {
		i := path[0].(int)
		if list[i] = replace(list[i], path[1:], value); list[i] == nil {
			return slices.Delete(list, i, i+1)
		}
		return list
	}
	fields, key := node.(map[string]any), path[0].(string)
	if fields[key] = replace(fields[key], path[1:], value); fields[key] == nil {
		delete(fields, key)
	}
	return fields
}

// someMutations draws count of all the mutations of obj, by -seed.
func someMutations(e edition, count int) []mutation {
	var all []mutation
	for _, key := range slices.Sorted(maps.Keys(e.Object)) {
		if key != "apiVersion" && key != "kind" && key != "status" {
			all = collect(all, []any{key}, e.Object[key])
		}
	}
	dice := rand.New(rand.NewPCG(*seed, uint64(e.digest[0])<<8|uint64(e.digest[1])))
	dice.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(count, len(all))]
}

func collect(all []mutation, path []any, node any) []mutation {
	// OLM sets the namespace, and free text has no rules.
	if last := path[len(path)-1]; last == "description" || len(path) == 2 && last == "namespace" {
		return all
	}
	if len(path) > 1 || path[0] != "metadata" {
		for _, value := range slips(node) {
			all = append(all, mutation{path, value})
		}
	}
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			all = collect(all, append(slices.Clip(path), key), node[key])
		}
	case []any:
		for i, item := range node {
			all = collect(all, append(slices.Clip(path), i), item)
		}
	}
	return all
}

// slips are what an author may write in place of a value: nothing, a typo, a template's leftovers, the wrong
// type, a line pasted twice.
func slips(node any) []any {
	switch node := node.(type) {
	case string:
		otherCase := strings.ToLower(node)
		if otherCase == node {
			otherCase = strings.ToUpper(node)
		}
		return []any{nil, "", otherCase, node + "s", node + " ", node + "_x", "../" + node, "{{ .Values.x }}", node + strings.Repeat("-long", 13), int64(8080)}
	case int64:
		return []any{nil, int64(0), int64(-1), node + 1, int64(644), int64(70000), fmt.Sprint(node), "150%"}
	case bool:
		return []any{nil, !node, fmt.Sprint(node)}
	case []any:
		if len(node) > 0 {
			return []any{nil, []any{}, node[0], append(slices.Clone(node), node[0])}
		}
	case map[string]any:
		values := []any{nil, map[string]any{}}
		for _, key := range slices.Sorted(maps.Keys(node)) {
			misspelt := maps.Clone(node)
			delete(misspelt, key)
			misspelt[key+" x"] = node[key]
			values = append(values, misspelt)
		}
		return values
	}
	return []any{nil}
}
