package olmv1

import (
	"errors"
	"fmt"
	"slices"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/problem"
	resolver "github.com/olmspec/olmspec/resolver/olmv1"
	"github.com/olmspec/olmspec/simulator/internal/helm"
	"github.com/olmspec/olmspec/simulator/internal/olmv1/internal/crdsafety"
	"github.com/olmspec/olmspec/simulator/internal/store"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// pass is one reconcile of one extension: resolve, unpack, dry run and preflight, then apply and write the status.
// The first failure skips all but the status.
type pass struct {
	world  *world.World
	ext    *ocv1.ClusterExtension
	memory *extension

	// resolved is nil if resolution failed with nothing to fall back on.
	resolved *choice
	// deprecations are known only if a catalog gave the bundle.
	deprecations      []catalogs.Deprecation
	deprecationsKnown bool
	// revision is what to apply, or nil if the release has it already.
	revision *helm.Revision
	failure  error
}

// choice is a bundle, and the catalog that it was resolved from.
type choice = resolver.Offer

var errInvalidReleaseName = errors.New("retrying to get installed bundle")

// prepare resolves, unpacks and checks, and writes nothing. OLM's own failures go in p.failure; an error means
// that the case cannot be simulated.
//
// Upstream: internal/operator-controller/controllers/clusterextension_reconcile_steps.go,
// RetrieveRevisionStates and UnpackBundle.
func (p *pass) prepare(offered []cluster.Source) error {
	if p.ext.Spec.Source.Catalog == nil {
		return fmt.Errorf("extension %q has no spec, on which operator-controller would panic", p.ext.Name)
	}
	if len(p.ext.Name) > helm.MaxNameLength {
		p.failure = errInvalidReleaseName
		return nil
	}
	if err := p.resolve(offered); err != nil || p.failure != nil {
		return err
	}
	if p.cannotPull(offered) {
		if !p.resolvedIsInstalled() { // Otherwise the stored release stands in for the image.
			p.failure = fmt.Errorf("error creating image source: reading manifest of %s: manifest unknown", p.resolved.Bundle.Image)
		}
		return nil
	}
	content, err := p.unpack()
	if err != nil {
		return err
	}
	terminal, _ := errors.AsType[terminalError](content.refusal)
	notPulled := terminal.reason == ocv1.ReasonBlocked
	switch {
	case content.refusal == nil:
		p.failure = p.check(content.manifest)
	case notPulled && p.resolvedIsInstalled():
		// The stored release stands in for the image.
	default:
		p.failure = content.refusal
	}
	return nil
}

func (p *pass) cannotPull(offered []cluster.Source) bool {
	return slices.ContainsFunc(offered, func(source cluster.Source) bool {
		return source.Name == p.resolved.Catalog && slices.Contains(source.Unpullable, p.resolved.Bundle.Name)
	})
}

func (p *pass) resolvedIsInstalled() bool {
	installed := p.memory.installed
	return installed != nil && installed.Bundle.Name == p.resolved.Bundle.Name && installed.Bundle.Version == p.resolved.Bundle.Version
}

// Upstream: internal/operator-controller/controllers/clusterextension_reconcile_steps.go,
// ResolveBundle and handleResolutionError.
func (p *pass) resolve(offered []cluster.Source) error {
	problem := problem.V1(*p.ext.Spec.Source.Catalog, nil, offered)
	problem.Variants, problem.Chooser = p.world.Variants, p.world.Chooser
	if installed := p.memory.installed; installed != nil {
		problem.Installed = &ocv1.BundleMetadata{Name: installed.Bundle.Name, Version: installed.Bundle.Version}
	}
	decision, err := resolver.Resolve(problem)
	_, crashed := errors.AsType[*resolver.CrashError](err)
	switch {
	case err == nil:
		p.resolved, p.deprecations, p.deprecationsKnown = &decision.Offer, decision.Deprecations, true
	case crashed:
		return err
	case resolver.FallsBack(problem):
		p.resolved = p.memory.installed
	default:
		p.failure = err
	}
	return nil
}

// check runs Helm's dry run, and then the preflight if there is something to apply.
//
// Upstream: internal/operator-controller/applier/helm.go, getReleaseState.
func (p *pass) check(manifest *helm.Manifest) error {
	release := p.memory.release
	revision, err := release.DryRun(manifest)
	if err != nil {
		return fmt.Errorf("failed to get release state using server-side dry-run: %w", reworded(err))
	}
	if release.Unchanged(revision) {
		return nil
	}
	if enforcesCRDSafety(p.ext) && !manifest.Synthesized && !release.Synthesized() {
		if err := p.checkCRDs(manifest); err != nil {
			return err
		}
	}
	p.revision = revision
	return nil
}

// reworded gives Helm's errors as they reach the status. Only a first install's conflict is put in OLM's own words.
//
// Upstream: internal/operator-controller/action/error/errors.go, helmInstallConflictErr.
func reworded(err error) error {
	if conflict, ok := errors.AsType[*helm.ConflictError](err); ok && !conflict.Upgrading {
		taken := conflict.Object
		return fmt.Errorf("%s '%s' already exists in namespace '%s' and cannot be managed by operator-controller", taken.Kind.Kind, taken.Name, taken.Namespace)
	}
	if _, ok := errors.AsType[*helm.MappingError](err); ok {
		return fmt.Errorf("error while running post render on files: postrenderer[0] (*client.ownerPostRenderer) failed: %w", err)
	}
	return err
}

func enforcesCRDSafety(ext *ocv1.ClusterExtension) bool {
	return ext.Spec.Install == nil || ext.Spec.Install.Preflight.CRDUpgradeSafety.Enforcement != ocv1.CRDUpgradeSafetyEnforcementNone
}

// Upstream: internal/operator-controller/rukpak/preflights/crdupgradesafety/crdupgradesafety.go, runPreflight.
func (p *pass) checkCRDs(manifest *helm.Manifest) error {
	var unsafe []error
	for _, obj := range manifest.Objects {
		if crd, ok := obj.(*definition); ok {
			if live := store.Get[*definition](p.world.Store, "", crd.Name); live != nil {
				unsafe = append(unsafe, crdsafety.Check(live, crd))
			}
		}
	}
	return errors.Join(unsafe...)
}

func (p *pass) competesWith(other *pass) bool {
	return p.revision != nil && other.revision != nil && p.revision.Shares(other.revision)
}

// finish writes the release and the status. A new bundle that renders the same objects writes no release, so the
// status moves on and the next resolution still starts from the old bundle.
//
// Upstream: internal/operator-controller/applier/helm.go, Apply.
func (p *pass) finish() {
	switch {
	case p.failure != nil:
	case p.revision == nil:
		p.failure = p.memory.release.Repair()
	default:
		if p.failure = p.memory.release.Apply(p.revision); p.failure == nil {
			p.memory.installed = p.resolved
		}
	}
	p.writeStatus()
}
