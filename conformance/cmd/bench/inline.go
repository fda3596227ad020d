package main

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
)

const gigabyte = 1_000_000_000

// inlineCatalog copies real bundles, each as a package of its own, until they make a gigabyte. No two manifests are
// the same, which in a real catalog most CRDs are.
func inlineCatalog(folder string) error {
	published, err := new(catalogs.Library).Load(filepath.Join(*catalogFolder, "community-bundles.tar.gz"), catalogs.ModeSemver)
	if err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(folder, "inline.json"))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for round, size := 0, 0; size < gigabyte; round++ {
		for _, p := range published.Packages() {
			text, err := inlinePackage(fmt.Sprintf("%s-%d", p.Name, round), p.Bundles[len(p.Bundles)-1])
			if err != nil {
				return errors.Join(err, file.Close())
			}
			size += len(text)
			_, _ = out.Write(text) // Flush reports it.
		}
	}
	return errors.Join(out.Flush(), file.Close())
}

func inlinePackage(name string, bundle *catalogs.Bundle) ([]byte, error) {
	manifests, err := bundle.Manifests()
	if err != nil {
		return nil, err
	}
	objects := []metav1.Object{manifests.CSV.DeepCopy()}
	objects[0].SetName(name + ".v" + bundle.Version)
	for _, crd := range manifests.CRDs {
		objects = append(objects, crd.DeepCopy())
	}
	text := fmt.Appendf(nil, `{"schema":"olm.package","name":%q,"defaultChannel":"stable"}
{"schema":"olm.channel","package":%[1]q,"name":"stable","entries":[{"name":%[2]q}]}
{"schema":"olm.bundle","package":%[1]q,"name":%[2]q,"properties":[{"type":"olm.package","value":{"packageName":%[1]q,"version":%[3]q}}`, name, objects[0].GetName(), bundle.Version)
	for _, object := range objects {
		object.SetLabels(map[string]string{"copy": name})
		data, err := json.Marshal(object)
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, `,{"type":"olm.bundle.object","value":{"data":"%s"}}`, base64.StdEncoding.EncodeToString(data))
	}
	return append(text, "]}\n"...), nil
}

// onInlineCatalog asks for what only the true manifests of one copy have.
func onInlineCatalog(folder string) error {
	return os.WriteFile(filepath.Join(folder, "inline.feature"), []byte(`Feature: Inline manifests
  Scenario: A bundle installs from its own manifests
    Given a catalog "inline" from "inline.json"
    When I subscribe to "rabbitmq-cluster-operator-7"
    Then "rabbitmq-cluster-operator-7" is at the head of channel "stable"
    And CustomResourceDefinition "rabbitmqclusters.rabbitmq.com" matches:
      """
      metadata: {labels: {copy: rabbitmq-cluster-operator-7}}
      """
`), 0o600)
}
