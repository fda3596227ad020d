package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/versions"
)

func fleetRows() []row {
	return []row{
		{work: "a fleet of 100 clusters, from 4.21 to 4.22", ours: upgradeFleet(100), within: 10 * time.Second, withinBytes: 500e6},
		{work: "ten times the fleet", peer: "ours, on a tenth", ours: upgradeFleet(1000), theirs: upgradeFleet(100), goal: 1.0 / 12},
	}
}

func releaseCatalog(release string) string {
	return filepath.Join(*catalogFolder, "community-v"+release+".tar.gz")
}

// upgradeFleet expects that some clusters cannot move, for the newer catalog drops four packages.
func upgradeFleet(clusters int) side {
	return program([]input{fleet(clusters)}, func(folder string) *exec.Cmd {
		return exec.Command(*olmspecPath, "resolve", "--cluster", filepath.Join(folder, "*"), "--catalog", releaseCatalog("4.21"),
			"--platform", "openshift:4.21", "--to-platform", "openshift:4.22", "--to-catalog", releaseCatalog("4.22"))
	}, 1)
}

const (
	operatorsInCluster = 30
	// mostBehind is how many versions an operator may lag behind the newest of its channel.
	mostBehind = 9
)

// fleet writes a file for each cluster. Each draws its own operators, and for each a channel, a version, its approval
// and whether it shares openshift-operators.
func fleet(clusters int) input {
	return func(folder string) error {
		catalog, err := new(catalogs.Library).Load(releaseCatalog("4.21"), "")
		if err != nil {
			return err
		}
		random := rand.New(rand.NewPCG(1, 2))
		for i := range clusters {
			var text strings.Builder
			for _, at := range random.Perm(len(catalog.Packages()))[:operatorsInCluster] {
				if err := writeOperator(&text, catalog.Packages()[at], random); err != nil {
					return err
				}
			}
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("cluster-%04d.yaml", i)), []byte(text.String()), 0o600); err != nil {
				return err
			}
		}
		return nil
	}
}

func writeOperator(text *strings.Builder, p *catalogs.Package, random *rand.Rand) error {
	channel := p.Channels[random.IntN(len(p.Channels))]
	var bundles []*catalogs.Bundle
	for _, entry := range channel.Entries {
		bundles = append(bundles, p.Bundle(entry.Name))
	}
	slices.SortFunc(bundles, func(a, b *catalogs.Bundle) int { return versions.Compare(b.Version, a.Version) })
	installed := bundles[random.IntN(min(len(bundles), mostBehind+1))]
	manifests, err := installed.Manifests()
	if err != nil {
		return err
	}
	watchesAll := slices.Contains(manifests.CSV.Spec.InstallModes, v1alpha1.InstallMode{Type: v1alpha1.InstallModeTypeAllNamespaces, Supported: true})
	namespace, approval, targets := p.Name, v1alpha1.ApprovalAutomatic, ""
	if !watchesAll {
		targets = namespace
	}
	if random.IntN(2) == 0 {
		approval = v1alpha1.ApprovalManual
	}
	if watchesAll && random.IntN(4) == 0 {
		namespace = "openshift-operators"
	} else {
		fmt.Fprintf(text, groupManifest, namespace, targets)
	}
	fmt.Fprintf(text, subscriptionManifest, p.Name, namespace, channel.Name, approval, installed.Name)
	return nil
}

const (
	groupManifest = `---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: %s
  namespace: %[1]s
spec:
  targetNamespaces: [%s]
`
	subscriptionManifest = `---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: %s
  namespace: %s
spec:
  name: %[1]s
  channel: %[3]q
  installPlanApproval: %s
  source: community-operators
  sourceNamespace: openshift-marketplace
status:
  installedCSV: %s
`
)
