package olm2023

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/variant"
	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// resolution puts the cluster's problem to the resolver. Every reconcile poses it, so the last answer is kept.
type resolution struct {
	setting

	problem  resolver.Problem
	solution resolver.Solution
	err      error
}

func (r *resolution) solve() (resolver.Solution, error) {
	problem := r.currentProblem()
	if !slices.Equal(problem.Catalogs, r.problem.Catalogs) || !slices.Equal(problem.Requests, r.problem.Requests) ||
		!slices.Equal(problem.DeployedImages, r.problem.DeployedImages) {
		r.problem = problem
		r.solution, r.err = r.solveWithTies(problem)
	}
	return r.solution, r.err
}

func (r *resolution) currentProblem() resolver.Problem {
	problem := resolver.Problem{Profile: r.profile, Catalogs: r.catalogs.served()}
	for _, op := range store.List[*operator](r.world.Store, "") {
		request := resolver.Request{Package: op.Spec.PackageName, Version: op.Spec.Version, Channel: op.Spec.Channel}
		if own := ownDeployment(r.world.Store, op); own != nil && r.world.Variants.Has(variant.KeepInstalledVersion) {
			request.PreferImage = imageOf(own)
		}
		problem.Requests = append(problem.Requests, request)
	}
	for _, deployment := range store.List[*bundleDeployment](r.world.Store, "") {
		problem.DeployedImages = append(problem.DeployedImages, imageOf(deployment))
	}
	return problem
}

// solveWithTies lets the chooser stand in for the map order that settles a tie between catalogs.
func (r *resolution) solveWithTies(problem resolver.Problem) (resolver.Solution, error) {
	problem.Requests = slices.Clone(problem.Requests)
	solution, err := resolver.Resolve(problem)
	for i, request := range problem.Requests {
		rivals := solution.Rivals(request.Package)
		selected, _ := solution.Of(request.Package)
		if len(rivals) > 0 && selected.Bundle.Image == request.PreferImage {
			rivals = slices.DeleteFunc(rivals, func(rival resolver.Selection) bool { return rival.Bundle.Image != request.PreferImage })
		}
		if len(rivals) == 0 {
			continue
		}
		if winner := r.favorite(append([]resolver.Selection{selected}, rivals...)); winner != selected {
			problem.Requests[i].PreferImage, problem.Requests[i].PreferCatalog = winner.Bundle.Image, winner.Catalog
			solution, err = resolver.Resolve(problem)
		}
	}
	return solution, err
}

func (r *resolution) favorite(tied []resolver.Selection) resolver.Selection {
	question := "the catalog that " + tied[0].Bundle.Name + " comes from"
	options := make([]string, len(tied))
	for i, selection := range tied {
		options[i] = selection.Catalog
	}
	return tied[r.world.Chooser.ChooseOnce(question, options)]
}

func imageOf(deployment *bundleDeployment) string {
	return deployment.Spec.Template.Spec.Source.Image.Ref
}

// provisionerFor names the provisioner that unpacks a bundle. April takes every bundle for registry+v1.
//
// Upstream: internal/controllers/operator_controller.go, mapBundleMediaTypeToBundleProvisioner.
func provisionerFor(profile resolver.Profile, bundle *catalogs.Bundle) (string, error) {
	if profile == resolver.April {
		return registryProvisioner, nil
	}
	mediaType, err := mediaTypeOf(bundle)
	switch {
	case err != nil:
		return "", fmt.Errorf("error determining bundle mediatype for bundle %q: %w", bundle.Name, err)
	case mediaType == "" || mediaType == "registry+v1":
		return registryProvisioner, nil
	case mediaType == "plain+v0":
		return plainProvisioner, nil
	default:
		return "", fmt.Errorf("unknown bundle mediatype: %s", mediaType)
	}
}

func mediaTypeOf(bundle *catalogs.Bundle) (string, error) {
	const propertyType = "olm.bundle.mediatype"
	mediaType, count := "", 0
	for _, property := range bundle.Properties {
		if property.Type != propertyType {
			continue
		}
		count++
		if err := json.Unmarshal(property.Value, &mediaType); err != nil {
			return "", fmt.Errorf("property %q with value %q could not be parsed: %w", propertyType, property.Value, err)
		}
	}
	if count > 1 {
		return "", fmt.Errorf("expected 1 instance of property with type %q, got %d", propertyType, count)
	}
	return mediaType, nil
}
