package olmv0

import (
	"fmt"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
)

// Adopt takes over objects that were found on another cluster.
func (o *OLM) Adopt(seeded []object.Ref) error {
	var plans []*v1alpha1.InstallPlan
	for _, ref := range seeded {
		var err error
		switch obj := o.Store.Find(ref).(type) {
		case *v1alpha1.Subscription:
			if obj.Spec == nil {
				err = fmt.Errorf("%s has no spec", ref)
			}
		case *serviceVersion:
			err = o.adoptCSV(obj)
		case *v1alpha1.InstallPlan:
			plans = append(plans, obj)
		}
		if err != nil {
			return err
		}
	}
	for _, plan := range plans {
		if err := o.adoptPlan(plan); err != nil {
			return err
		}
	}
	return nil
}

// adoptCSV makes up what a CSV's plan and OLM would have made for it, except what its status says is missing.
func (o *OLM) adoptCSV(csv *serviceVersion) error {
	missing := sets.New[string]()
	for _, found := range csv.Status.RequirementStatus {
		if found.Status == notPresent {
			missing.Insert(found.Name)
		}
	}
	phase := csv.Status.Phase
	worked := phase == v1alpha1.CSVPhaseSucceeded || phase == v1alpha1.CSVPhaseReplacing
	if status, _ := o.checkKubeVersion(csv.Spec.MinKubeVersion); worked && status != present {
		csv = object.ShallowCopy(csv)
		csv.Spec.MinKubeVersion = "" // Its own cluster was new enough.
		o.Store.Put(csv)
	}
	apis := csv.GetAllCRDDescriptions()
	for _, api := range csv.Spec.NativeAPIs {
		if worked && !o.Server.Serves(schema.GroupVersionKind(api)) {
			apis = append(apis, v1alpha1.CRDDescription{Name: strings.ToLower(api.Kind) + "s." + api.Group, Version: api.Version, Kind: api.Kind})
		}
	}
	for _, crd := range catalogs.StandInCRDs(apis) {
		if !missing.Has(crd.Name) {
			o.adoptCRD(crd)
		}
	}
	for _, template := range rbacFor(csv, sets.New(defaultAccount)) {
		obj, err := o.instantiate(step{&unpackedBundle{csv: csv}, template})
		if err == nil {
			err = o.tieToCSV(obj, csv.Namespace)
		}
		if err != nil {
			return err
		}
		if o.Store.Find(object.RefTo(obj)) == nil && !missing.Has(obj.GetName()) {
			o.Store.Put(obj)
		}
	}
	if stuck := csv.Status.Reason == v1alpha1.CSVReasonInstallCheckFailed || phase == v1alpha1.CSVPhaseInstalling; worked || stuck {
		o.adoptDeployments(csv, stuck)
	}
	return nil
}

// adoptCRD adds a stand-in, or adds its versions to another CSV's stand-in.
func (o *OLM) adoptCRD(crd *definition) {
	if old := o.Server.Definition(crd.Name); old != nil {
		if !o.madeUp[old.UID] {
			return
		}
		keepVersions(crd, old)
	}
	o.Store.Put(crd)
	o.madeUp[crd.UID] = true
}

func (o *OLM) adoptDeployments(csv *serviceVersion, stuck bool) {
	specs := csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs
	o.foundAtWork.Insert(csv.UID)
	for i := range specs {
		if ports := o.portsOf(csv, specs[i].Name); len(ports) > 0 {
			o.Store.Put(o.serviceFor(csv, &specs[i], ports)) // Its CRDs may convert through this.
		}
		deployment := deploymentFor(csv, &specs[i], nil)
		if stuck {
			metav1.SetMetaDataAnnotation(&deployment.Spec.Template.ObjectMeta, catalogs.NeverReadyAnnotation, "true")
		}
		// A successor has taken over its predecessor's Deployment of the same name.
		if o.Store.Find(object.RefTo(deployment)) == nil || csv.Status.Phase != v1alpha1.CSVPhaseReplacing {
			o.Store.Put(deployment)
		}
	}
	o.Server.RollOut()
}
