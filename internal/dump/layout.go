package dump

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

const (
	groupV0 = "operators.coreos.com"
	groupV1 = "olm.operatorframework.io"
	// catalogPodLabel names the CatalogSource that a pod serves.
	catalogPodLabel = "olm.catalogSource"
)

// promise is what a file's path says about its content.
type promise int

const (
	irrelevant promise = iota
	// possible files are read only if they mention OLM.
	possible
	certain
)

// promiseOf judges a slash-separated path. "oc adm inspect", which must-gather runs, writes below any folder:
//
//	namespaces/NAMESPACE/GROUP/PLURAL/NAME.yaml, or a List in GROUP/PLURAL.yaml
//	namespaces/NAMESPACE/pods/NAME/NAME.yaml
//	cluster-scoped-resources/GROUP/PLURAL/NAME.yaml, or a List in GROUP/PLURAL.yaml
func promiseOf(name string) promise {
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) || strings.HasPrefix(path.Base(name), "._") {
		return irrelevant
	}
	switch group := groupFolder(strings.Split(name, "/")); {
	case group == groupV0 || group == groupV1:
		return certain
	case group == "pods" || group == groupOpenShiftConfig && reportsVersion.MatchString(name) || group == "" && !namesSecrets(name):
		return possible
	}
	return irrelevant
}

// groupFolder is empty for a path outside the layout.
func groupFolder(parts []string) string {
	for _, group := range []int{len(parts) - 3, len(parts) - 2} {
		if group >= 2 && parts[group-2] == "namespaces" || group >= 1 && parts[group-1] == "cluster-scoped-resources" {
			return parts[group]
		}
	}
	return ""
}

// namesSecrets is exact, since operators have names such as external-secrets.
func namesSecrets(name string) bool {
	name = strings.ToLower(name)
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem == "secret" || stem == "secrets" || path.Base(path.Dir(name)) == "secrets"
}

func mentionsOLM(text []byte) bool {
	return slices.ContainsFunc([]string{groupV0 + "/", groupV1 + "/", catalogPodLabel, "ClusterVersion", "ClusterOperator"}, func(mark string) bool { return bytes.Contains(text, []byte(mark)) })
}
