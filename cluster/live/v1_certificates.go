package live

import (
	"context"
	"fmt"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/certmanager"
	"github.com/olmspec/olmspec/cluster/internal/shipped"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
)

// standInForCertManager adds the CRDs that OLM v1 needs for a bundle with webhooks. They go with the scenario, so
// that one on OLM v0 in the same cluster does not find them.
func (c *Cluster) standInForCertManager(ctx context.Context, source cluster.Source) error {
	if !c.config.NoCertManager || c.config.API != cluster.V1 || c.issuesCertificates || source.Content == nil || !shipped.Any(source.Content, hasWebhooks) {
		return nil
	}
	for _, kind := range []object.Kind{object.Certificate, object.Issuer} {
		if _, err := c.Apply(ctx, platform.OpenCRD(kind, kind.Version)); err != nil {
			return fmt.Errorf("standing in for cert-manager: %w", err)
		}
	}
	c.issuesCertificates = true
	return nil
}

func hasWebhooks(content *catalogs.Manifests) bool {
	return len(content.CSV.Spec.WebhookDefinitions) > 0
}

func (c *Cluster) issueCertificates(ctx context.Context) error {
	if !c.issuesCertificates {
		return nil
	}
	return certmanager.IssueAll(ctx, c.dynamic)
}
