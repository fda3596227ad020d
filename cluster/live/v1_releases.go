package live

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// release is one revision of the Helm release by which OLM v1 installs an extension.
type release struct {
	Version int
	Labels  struct {
		Name    string `json:"olm.operatorframework.io/bundle-name"`
		Version string `json:"olm.operatorframework.io/bundle-version"`
		Image   string `json:"olm.operatorframework.io/bundle-reference"`
	}
}

// unreported returns the extension as it was at each upgrade that its status skipped. When a status write meets a
// conflict, OLM goes on to the next upgrade, and only the release's history tells of the one before.
func (o *olmV1) unreported(ctx context.Context, before, after object.Object) ([]object.Object, error) {
	from, wasInstalled := cluster.InstalledBy(before)
	to, isInstalled := cluster.InstalledBy(after)
	if !isInstalled || from.Name == to.Name {
		return nil, nil
	}
	releases, err := o.releasesOf(ctx, after)
	if err != nil {
		return nil, fmt.Errorf("reading the Helm releases of %s: %w", object.RefTo(after), err)
	}
	releases = slices.DeleteFunc(releases, func(r release) bool { return r.Version <= o.reported[after.GetUID()] })
	reached := slices.IndexFunc(releases, func(r release) bool { return r.Labels.Name == to.Name })
	if reached < 0 {
		return nil, nil // a bundle with the same manifests as the last one gets no release
	}
	o.reported[after.GetUID()] = releases[reached].Version
	var states []object.Object
	for _, r := range releases[:reached] {
		if wasInstalled && r.Labels.Name != from.Name {
			extension := after.(*ocv1.ClusterExtension).DeepCopy()
			extension.Status.Install.Bundle = ocv1.BundleMetadata{Name: r.Labels.Name, Version: r.Labels.Version}
			if installed := meta.FindStatusCondition(extension.Status.Conditions, ocv1.TypeInstalled); installed != nil {
				installed.Message = fmt.Sprintf("Installed bundle %s successfully", r.Labels.Image)
			}
			o.annotate(extension)
			states = append(states, extension)
		}
	}
	return states, nil
}

// releasesOf lists the revisions that were deployed, oldest first.
func (o *olmV1) releasesOf(ctx context.Context, extension object.Object) ([]release, error) {
	secrets := &corev1.SecretList{}
	err := o.client.List(ctx, secrets, client.MatchingLabels{"owner": "operator-controller", "type": "index", "name": extension.GetName()})
	if err != nil {
		return nil, err
	}
	var releases []release
	for _, index := range secrets.Items {
		owned := slices.ContainsFunc(index.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == extension.GetUID() })
		if status := index.Labels["status"]; !owned || (status != "deployed" && status != "superseded") {
			continue
		}
		r, err := o.readRelease(ctx, &index)
		if client.IgnoreNotFound(err) != nil {
			return nil, err
		} else if err == nil {
			releases = append(releases, r)
		}
	}
	slices.SortFunc(releases, func(a, b release) int { return cmp.Compare(a.Version, b.Version) })
	return releases, nil
}

// readRelease puts together a release, which is gzipped JSON cut into as many Secrets as it needs.
func (o *olmV1) readRelease(ctx context.Context, index *corev1.Secret) (r release, _ error) {
	var further []string
	if err := json.Unmarshal(index.Data["extraChunks"], &further); err != nil {
		return r, err
	}
	packed := index.Data["chunk"]
	for _, name := range further {
		chunk := &corev1.Secret{}
		if err := o.client.Get(ctx, client.ObjectKey{Namespace: index.Namespace, Name: name}, chunk); err != nil {
			return r, err
		}
		packed = append(packed, chunk.Data["chunk"]...)
	}
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return r, err
	}
	err = json.NewDecoder(text).Decode(&r)
	return r, err
}
