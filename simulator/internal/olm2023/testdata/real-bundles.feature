Feature: The founding reports, on real bundles

  Paths are those of the community bundles, beside which the test puts this file.

  @olm:2023-04 @catches:keep-installed-version
  Scenario: Pin, move, unpin, ask for the impossible, delete
    Given a catalog "community" from "bundles/prometheus"

    When I install extension "prometheus" at version "0.32.0"
    Then BundleDeployment "prometheus" matches:
      """
      spec: {template: {spec: {source: {image: {ref: "${IMAGE:community/prometheus/0.32.0}"}}}}}
      """
    And extension "prometheus" has condition "Ready" "False" with reason "InstallationFailed"
    And its message contains "AllNamespace install mode must be enabled"

    When I set the version of extension "prometheus" to "0.37.0"
    Then BundleDeployment "prometheus" matches:
      """
      spec: {template: {spec: {source: {image: {ref: "${IMAGE:community/prometheus/0.37.0}"}}}}}
      """
    And extension "prometheus" has condition "Ready" "False" with reason "InstallationFailed"
    And its message contains "required resource not found: unable to build kubernetes objects from release manifest"
    And its message contains:
      """
      no matches for kind "CustomResourceDefinition" in version "apiextensions.k8s.io/v1beta1"
      """

    When I unset the version of extension "prometheus"
    Then BundleDeployment "prometheus" matches:
      """
      spec: {template: {spec: {source: {image: {ref: "${IMAGE:community/prometheus/0.47.0}"}}}}}
      """
    And extension "prometheus" has condition "Ready" "False" with reason "InstallationFailed"
    And its message contains "AllNamespace install mode must be enabled"

    When I set the version of extension "prometheus" to "3.0.0"
    Then extension "prometheus" has condition "Ready" "False" with reason "ResolutionFailed"
    And its message contains "package 'prometheus' at version '3.0.0' not found"
    And BundleDeployment "prometheus" matches:
      """
      spec: {template: {spec: {source: {image: {ref: "${IMAGE:community/prometheus/0.47.0}"}}}}}
      """
    And nothing is installed

    When I delete extension "prometheus"
    Then BundleDeployment "prometheus" does not exist

  @olm:2023-10
  Scenario: An Operator resolves to a bundle that a BundleDeployment already deploys
    Given a catalog "community" from "bundles/argocd-operator"
    And I apply:
      """
      apiVersion: core.rukpak.io/v1alpha1
      kind: BundleDeployment
      metadata: {name: manual}
      spec:
        provisionerClassName: core-rukpak-io-plain
        template:
          spec:
            provisionerClassName: core-rukpak-io-registry
            source: {type: image, image: {ref: "${IMAGE:community/argocd-operator/0.7.0}"}}
      """
    And "argocd-operator" is installed at "0.7.0"

    When I install extension "argocd-operator" as "argocd" at version "0.7.0"
    Then extension "argocd" has condition "Resolved" "True" with reason "Success"
    And extension "argocd" has condition "Installed" "False" with reason "InstallationFailed"
    And its message contains:
      """
      bundledeployment not ready: rendered manifests contain a resource that already exists.
      Unable to continue with install: Namespace "argocd-operator-system" in namespace "" exists
      and cannot be imported into the current release: invalid ownership metadata;
      annotation validation error: key "meta.helm.sh/release-name" must equal "argocd": current value is "manual"
      """
    And BundleDeployment "manual" has condition "Installed" "True"
    And ConfigMap "argocd-operator-manager-config" matches:
      """
      metadata: {namespace: rukpak-system, annotations: {meta.helm.sh/release-name: manual}}
      """
