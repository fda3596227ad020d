package contract

import (
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

const kilnAPI = "kiln.example.com/v1/Firing"

func kiln(version, replaces string) catalogs.Row {
	return catalogs.Row{Package: "kiln", Version: version, Replaces: replaces, Provides: kilnAPI}
}

func (s *scenario) installKiln() {
	s.Helper()
	s.publish(s.source("main", kiln("1.0.0", "")))
	s.request("kiln")
	s.settle()
	s.wantInstalled("main/kiln.v1.0.0")
}

func upgrades(s *scenario) {
	s.installKiln()
	s.publish(s.twoUpgrades())
	s.wantTwoUpgrades()
	expect(s, "changes when nothing was done", len(s.settle()), 0)
}

func upgradesUnderEdits(s *scenario) {
	s.installKiln()
	s.must(s.cluster.Publish(s.Context(), s.twoUpgrades()))
	for i := range 300 {
		_, err := s.cluster.Patch(s.Context(), object.ClusterExtension.Ref("", "kiln"), fmt.Appendf(nil, `{"metadata": {"labels": {"edit": "%d"}}}`, i))
		s.must(err)
	}
	s.settle()
	s.wantTwoUpgrades()
}

func (s *scenario) twoUpgrades() cluster.Source {
	return s.source("main", kiln("1.0.0", ""), kiln("1.1.0", "1.0.0"), kiln("1.2.0", "1.1.0"))
}

func (s *scenario) wantTwoUpgrades() {
	s.Helper()
	s.wantInstalled("main/kiln.v1.2.0")
	var way []string
	for _, bundle := range s.history.Installs {
		way = append(way, bundle.Catalog+"/"+bundle.Package+"/"+bundle.Version)
	}
	expect(s, "history", way, []string{"main/kiln/1.0.0", "main/kiln/1.1.0", "main/kiln/1.2.0"})
}

// priorities lets OLM read the catalogs before their priorities change.
func priorities(s *scenario) {
	main := s.source("main", catalogs.Row{Package: "first", Version: "1.0.0"}, catalogs.Row{Package: "potter", Version: "1.0.0", Requires: kilnAPI})
	early, late := s.source("early", kiln("1.0.0", "")), s.source("late", kiln("2.0.0", ""))
	early.Priority = 1
	s.publish(main, early, late)
	s.request("first")
	s.settle()

	late.Priority = 2
	s.publish(late)
	if s.api == cluster.V0 {
		s.request("potter")
		s.settle()
		s.wantInstalled("late/kiln.v2.0.0", "main/first.v1.0.0", "main/potter.v1.0.0")
		return
	}
	s.request("kiln")
	s.settle()
	s.wantInstalled("late/kiln.v2.0.0", "main/first.v1.0.0")
}

func outages(s *scenario) {
	main := s.source("main", kiln("1.0.0", ""), catalogs.Row{Package: "first", Version: "1.0.0"})
	s.publish(main)
	s.request("first")
	s.settle()

	main.Reach = cluster.Unreachable
	s.publish(main)
	s.request("kiln")
	s.settle()
	s.wantInstalled("main/first.v1.0.0")

	main.Reach = cluster.Reachable
	s.publish(main)
	s.wantInstalled("main/first.v1.0.0", "main/kiln.v1.0.0")
}

func dependents(s *scenario) {
	s.installKiln()
	expect(s, "Deployments at first", len(s.list(object.Deployment, s.namespace)), 1)
	s.must(s.cluster.Delete(s.Context(), s.api.RequestKind().Ref(s.namespace, "kiln")))
	if s.api == cluster.V0 {
		s.must(s.cluster.Delete(s.Context(), object.ClusterServiceVersion.Ref(s.namespace, "kiln.v1.0.0")))
	}
	changes := s.settle()
	expect(s, "Deployments at last", s.names(object.Deployment, s.namespace), nil)
	expect(s, "the deletion is among the changes", slices.ContainsFunc(changes, func(change cluster.Change) bool {
		return change.After == nil && object.KindOf(change.Before) == object.Deployment
	}), true)
}

func isolation(s *scenario) {
	s.installKiln()
	s.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: left-behind}}`)
	s.close()

	next := open(s.T, s.backend, s.api)
	for _, kind := range []object.Kind{s.api.RequestKind(), s.api.InstallKind(), cluster.Source{}.Ref(s.api).Kind, object.CustomResourceDefinition} {
		expect(next, kind.Plural, next.names(kind, ""), nil)
	}
	expect(next, "the ClusterRole is left", slices.Contains(next.names(object.ClusterRole, ""), "left-behind"), false)
	// A copy of the old catalog would give the old version, and the old CRD would stop this one.
	next.publish(next.source("main", catalogs.Row{Package: "kiln", Version: "0.1.0", Provides: "kiln.example.com/v1alpha1/Firing"}))
	next.request("kiln")
	next.settle()
	next.wantInstalled("main/kiln.v0.1.0")
}

func (s *scenario) wantFailed(name string, reason v1alpha1.ConditionReason) {
	s.Helper()
	obj, found, err := cluster.Find(s.Context(), s.cluster, object.ClusterServiceVersion.Ref(s.namespace, name))
	s.must(err)
	expect(s, name+" exists", found, true)
	status := obj.(*v1alpha1.ClusterServiceVersion).Status
	expect(s, "phase and reason", string(status.Phase)+"/"+string(status.Reason), "Failed/"+string(reason))
}

func neverReady(s *scenario) {
	main := s.source("main", kiln("1.0.0", ""))
	var err error
	main.Content, err = main.Content.WithNeverReady("kiln", "1.0.0")
	s.must(err)
	s.publish(main)
	s.request("kiln")
	s.settle()
	s.wantFailed("kiln.v1.0.0", v1alpha1.CSVReasonInstallCheckFailed)
}

func retriedForEver(s *scenario) {
	s.installKiln()
	s.apply(`{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: rival.v1.0.0, namespace: %s},
		spec: {displayName: Rival, version: 1.0.0, installModes: [{type: AllNamespaces, supported: true}],
		install: {strategy: deployment, spec: {deployments: [{name: rival, spec: {selector: {matchLabels: {app: rival}},
		template: {metadata: {labels: {app: rival}}, spec: {containers: [{name: rival, image: %q}]}}}}]}},
		customresourcedefinitions: {owned: [{name: firings.kiln.example.com, version: v1, kind: Firing}]}}}`, s.namespace, catalogs.OperatorImage)
	for range 2 {
		s.settle()
		s.wantFailed("rival.v1.0.0", v1alpha1.CSVReasonOwnerConflict)
	}
}

func upgradeLoop(s *scenario) {
	back := kiln("1.0.0", "")
	back.SkipRange = "3.0.0"
	s.publish(s.source("main", back, kiln("2.0.0", "1.0.0"), kiln("3.0.0", "2.0.0")))
	s.request("kiln")
	changes, err := s.cluster.Settle(s.Context())
	loop, ok := errors.AsType[*cluster.LoopError](err)
	if !ok {
		s.Fatalf("settling gave %v, not a loop", err)
	}
	expect(s, "bundles in the loop", len(loop.Bundles), 3)
	expect(s, "changes come with the error", len(changes) > 0, true)
}
