package controlplane

import (
	"context"
	"encoding/base64"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster/internal/apiserver"
	"github.com/olmspec/olmspec/cluster/local/internal/sandbox"
)

func (p *Plane) startOLMv0(ctx context.Context) error {
	env := []string{"KUBECONFIG=" + p.path(kubeconfigFile(olmUser))}
	err := errors.Join(
		// A plan fails at the first error after this time. Much less, and a busy machine could fail a good one.
		p.launch(sandbox.Program{Path: p.olm.Path("catalog"), Env: env, Args: []string{
			"--namespace=" + p.CatalogNamespace, "--writeStatusName=", "--install-plan-retry-timeout=10s",
		}}),
		// Neither has a flag for its port, but TLS moves it.
		p.launch(sandbox.Program{Path: p.olm.Path("olm"), Env: env, Args: append(p.tlsFlags(), "--namespace="+olmNamespace)}),
	)
	if err != nil {
		return err
	}
	return p.awaitWorkers(ctx, map[string]string{"catalog": "starting workers", "olm": "Starting workers"})
}

func (p *Plane) startOLMv1(ctx context.Context) error {
	const catalogsAddress = "127.0.0.1:8443"
	if len(p.Gates) > 0 {
		if err := apiserver.AllowConfig(ctx, p.REST, true); err != nil {
			return err
		}
	}
	env := []string{"KUBECONFIG=" + p.path(kubeconfigFile(olmUser))}
	// Both read their own service account's name from the token that a pod would have. Nothing verifies it.
	encode := base64.RawURLEncoding.EncodeToString
	files := map[string]string{
		sandbox.Private + "/secrets/kubernetes.io/serviceaccount/token": encode([]byte(`{"alg":"none"}`)) + "." +
			encode([]byte(`{"sub":"system:serviceaccount:`+olmNamespace+`:default"}`)) + ".",
	}
	shared := []string{"--system-namespace=" + olmNamespace, "--pull-cas-dir=" + p.path(authoritiesDir), "--health-probe-bind-address=0"}
	err := errors.Join(
		p.launch(sandbox.Program{Path: p.olm.Path("catalogd"), Env: env, Files: files, Args: slices.Concat(shared, p.tlsFlags(), []string{
			"--cache-dir=" + sandbox.Private + "/catalogd",
			"--catalogs-server-addr=" + catalogsAddress, "--external-address=" + catalogsAddress,
		})}),
		p.launch(sandbox.Program{Path: p.olm.Path("operator-controller"), Env: env, Args: slices.Concat(shared, p.Gates.Flags(), []string{
			"--cache-path=" + sandbox.Private + "/operator-controller", "--catalogd-cas-dir=" + p.path(authoritiesDir),
		})}),
	)
	if err != nil {
		return err
	}
	return p.awaitWorkers(ctx, map[string]string{"catalogd": "Starting workers", "operator-controller": "Starting workers"})
}

func (p *Plane) tlsFlags() []string {
	return []string{"--tls-cert=" + p.path(certificateFile), "--tls-key=" + p.path(keyFile)}
}

// awaitWorkers waits for each program to log that it has begun. They all report healthy before they do any work,
// and a scenario must not take that silence for a settled cluster.
func (p *Plane) awaitWorkers(ctx context.Context, words map[string]string) error {
	words["kube-controller-manager"] = "Proceeding to collect garbage"
	for name, begun := range words {
		logged := func(context.Context) bool {
			text, _ := os.ReadFile(p.log(name))
			return strings.Contains(string(text), begun)
		}
		if err := p.await(ctx, name, logged); err != nil {
			return err
		}
	}
	return nil
}
