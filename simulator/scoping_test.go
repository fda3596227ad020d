package simulator_test

import (
	"encoding/base64"
	"fmt"
	"testing"
)

// shippingRole follows a bundle that has a ClusterRole with these fields, which are JSON.
func shippingRole(fields string) string {
	const csv = `{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "ClusterServiceVersion", "metadata": {"name": "kiln.v1.0.0"},
		"spec": {"version": "1.0.0", "installModes": [{"type": "AllNamespaces", "supported": true}], "install": {"strategy": "deployment", "spec": {"deployments": []}}}}`
	role := `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "shipped"}, ` + fields + "}"
	return docString(`catalog "main" is replaced with content:`, fmt.Sprintf(`schema: olm.package
name: kiln
defaultChannel: stable
---
{schema: olm.channel, package: kiln, name: stable, entries: [{name: kiln.v1.0.0}]}
---
{schema: olm.bundle, package: kiln, name: kiln.v1.0.0, image: example.com/kiln, properties: [{type: olm.package, value: {packageName: kiln, version: 1.0.0}},
 {type: olm.bundle.object, value: {data: %s}}, {type: olm.bundle.object, value: {data: %s}}]}`,
		base64.StdEncoding.EncodeToString([]byte(csv)), base64.StdEncoding.EncodeToString([]byte(role)))) + following
}

func TestAnInstallerNeedsEveryRightThatKubernetesAsksFor(t *testing.T) {
	const ordinary = `{apiGroups: ["*"], resources: ["*"], verbs: [create, get, list, patch, update, bind]}`
	const escalating = `, {apiGroups: ["*"], resources: [clusterroles], verbs: [escalate]}`
	const installed = `Then "kiln" is installed at "1.0.0"`
	refused := func(message string) string {
		return "Then the install plan of \"kiln\" has phase \"Installing\"\nAnd its message contains \"" + message + `"`
	}
	aggregating := shippingRole(`"aggregationRule": {"clusterRoleSelectors": [{"matchLabels": {"a": "b"}}]}`)
	granting := shippingRole(`"rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["delete"]}]`)
	reinstalling := func(verbsOnRoles string) string {
		return installerMay(`{apiGroups: ["", apps, admissionregistration.k8s.io], resources: ["*"], verbs: ["*"]},
			{apiGroups: ["*"], resources: [rolebindings, clusterrolebindings], verbs: ["*"]},
			{apiGroups: ["*"], resources: [roles, clusterroles], verbs: [bind, `+verbsOnRoles+`]}`) +
			applying(`{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: kiln.v1.0.0}, spec: {displayName: Kiln, version: 1.0.0,
				installModes: [{type: AllNamespaces, supported: true}],
				webhookdefinitions: [{type: MutatingAdmissionWebhook, generateName: w.example.com, deploymentName: kiln, admissionReviewVersions: [v1], sideEffects: None}],
				install: {strategy: deployment, spec: {deployments: [{name: kiln, spec: {selector: {matchLabels: {a: b}},
					template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}]}}}}`) +
			"Then the CSV of \"kiln\" at \"1.0.0\" has phase \"Succeeded\"\nWhen I delete Deployment \"kiln\"\nThen the CSV of \"kiln\" at \"1.0.0\" has phase "
	}
	for name, steps := range map[string]string{
		"aggregation":                  installerMay(ordinary) + aggregating + refused("must have cluster-admin privileges"),
		"aggregation, with escalate":   installerMay(ordinary+escalating) + aggregating + installed,
		"escalate, for one name":       installerMay(ordinary+`, {apiGroups: ["*"], resources: [clusterroles], resourceNames: [shipped], verbs: [escalate]}`) + granting + refused("not currently held"),
		"escalate, for any name":       installerMay(ordinary+escalating) + granting + installed,
		"a second attempt":             reinstalling("create, get") + "\"Failed\"\nAnd its message contains \"cannot patch\"",
		"a second attempt, with patch": reinstalling("create, get, patch") + `"Succeeded"`,
	} {
		if result := runSteps(t, "", steps); result.Failure != nil {
			t.Errorf("%s: %+v", name, result.Failure)
		}
	}
}
